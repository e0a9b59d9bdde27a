"""Decides, from what the honest parties really saw, whether a run breaks a goal."""

from collections.abc import Iterator
from typing import assert_never

from mirrorball.model.steps import Execution

from .goals import (
    P1,
    SAME_NAMES,
    SAME_STATIC_KEYS,
    SAME_VIEW,
    Goal,
    Likeness,
    Premise,
    Property,
    Until,
)
from .moves import APP1, APP2
from .network import JkaNetwork, Session
from .sentences import SECRETS, fresh_word, premise_words


def judged(network: JkaNetwork, goal: Goal) -> Execution:
    number = APP2 if goal.property.is_acceptance and goal.victim is P1 else APP1
    is_symmetric = goal.property is Property.NO_UNKNOWN_KEY_SHARE
    has_event = goal.property.is_secrecy or goal.property.is_acceptance
    excuse = None
    for victim in network.sessions.values():
        if not (is_symmetric or victim.role is goal.victim):
            continue
        is_ready = number in victim.times if has_event else victim.key
        if is_ready and (harm := _harm(network, goal.property, victim, number)):
            now = victim.times[number] if has_event else len(network.events)
            unmet = next(_unmet_premises(network, goal, victim, now), None)
            if not unmet:
                return Execution(tuple(network.events), harm)
            excuse = excuse or f"{harm}, but the goal assumes of {victim.name} that {unmet}"
    return Execution(tuple(network.events), None, excuse)


def _unmet_premises(network: JkaNetwork, goal: Goal, victim: Session, now: int) -> Iterator[str]:
    """`now` is the time of the victim's event."""
    ends = {Until.EVENT: now, Until.FOREVER: len(network.events)}
    keys = {
        "s": victim.seen.statics[victim.role],
        "rs": victim.seen.statics[victim.role.peer],
        "e": victim.ephemeral,
        "re": victim.received or b"",
    }
    for name, until in goal.kept().items():
        if network.leak_times.get(keys[name], ends[until]) < ends[until]:
            yield f"{SECRETS[name]} does not leak{' so early' if until is Until.EVENT else ''}"
    end = ends[Until.EVENT if goal.property.is_acceptance else Until.FOREVER]
    for premise in goal.premises():
        if not _meets(network, goal, premise, victim, end):
            yield premise_words(premise, goal, fresh_word(network.variant.has_ephemerals))


def _meets(network: JkaNetwork, goal: Goal, premise: Premise, victim: Session, end: int) -> bool:
    """Only what happened before `end` counts."""
    ephemeral = victim.ephemeral
    sessions = [each for each in network.sessions.values() if each.started < end]
    ephemerals = [each.ephemeral for each in sessions]
    revealed = [each for each in sessions if network.reveal_times.get(each.name, end) < end]
    match premise:
        case Premise.HONEST_PEER:
            return victim.has_honest_peer
        case Premise.HONEST_EPHEMERAL:
            return victim.received in ephemerals
        case Premise.NOT_EXPOSED:
            return network.exposure_times.get(ephemeral, end) >= end
        case Premise.NOT_REPEATED:
            return ephemerals.count(ephemeral) == 1
        case Premise.NO_KEY_REVEALED:
            return not revealed
        case Premise.NO_MATCHING_KEY_REVEALED:
            partner = goal.threat.reveals or SAME_VIEW
            return not any(partner.holds(victim.view, each.view) for each in revealed)
        case Premise.POSSESSION:
            return network.is_possessed
        case _:
            assert_never(premise)


def _as_far_as(victim: Session, number: int, sessions: list[Session]) -> list[Session]:
    """Those that sent or accepted the victim's payload before the victim did."""
    now = victim.times[number]
    earlier = [each for each in sessions if each.times.get(number, now) < now]
    return [each for each in earlier if each.payloads[number] == victim.payloads[number]]


def _harm(network: JkaNetwork, property: Property, victim: Session, number: int) -> str | None:
    key = victim.key
    others = [session for session in network.sessions.values() if session is not victim]
    # Secrecy is about no other run, and deriving a key that nobody has confirmed takes time.
    alike = [] if property.is_secrecy else [each for each in others if each.key == key]
    twins = [session for session in alike if session.role is victim.role]
    app = f"app{number - 2}"

    def unmatched() -> str | None:
        senders = [
            each for each in _as_far_as(victim, number, alike) if each.role is not victim.role
        ]
        is_sent = any(SAME_VIEW.holds(victim.view, each.view) for each in senders)
        return None if is_sent else f"{victim.name} accepted an {app} that no matching run sent"

    def accepted_twice() -> str | None:
        again = _as_far_as(victim, number, twins)
        return f"{victim.name} and {again[0].name} accepted the same {app}" if again else None

    def stranger(likeness: Likeness, what: str) -> str | None:
        unlike = [each.name for each in alike if not likeness.holds(victim.view, each.view)]
        return (
            f"{victim.name} shares its key with {unlike[0]}, which has other {what}"
            if unlike
            else None
        )

    has_key = network.learned_keys.get(victim.name) == key
    match property:
        case Property.KEY_SECRECY:
            return f"Mallory has {victim.name}'s session key" if has_key else None
        case Property.APP1_SECRECY:
            return f"Mallory has the key that seals {victim.name}'s app1" if has_key else None
        case Property.AGREEMENT:
            return unmatched()
        case Property.NO_REPLAY:
            return unmatched() or accepted_twice()
        case Property.KEY_UNIQUENESS:
            return f"{victim.name} and {twins[0].name} share a key" if twins else None
        case Property.NO_UNKNOWN_KEY_SHARE:
            return stranger(SAME_STATIC_KEYS, "static keys")
        case Property.NO_MISBINDING:
            return stranger(SAME_NAMES, "names")
        case _:
            assert_never(property)
