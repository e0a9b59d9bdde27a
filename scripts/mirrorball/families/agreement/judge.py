"""Decides, from what the honest parties really saw, whether a run breaks a goal."""

from collections.abc import Iterator
from typing import assert_never

from mirrorball.model.steps import Execution

from .goals import P1, Goal, Premise, Property, Until
from .network import APP1, APP2, JkaNetwork, Session
from .sentences import SECRETS, fresh_word, premise_words


def judged(network: JkaNetwork, goal: Goal) -> Execution:
    number = APP2 if goal.property.is_acceptance and goal.victim is P1 else APP1
    is_symmetric = goal.property is Property.NO_UNKNOWN_KEY_SHARE
    excuse = None
    for victim in network.sessions.values():
        is_concerned = (is_symmetric or victim.role is goal.victim) and number in victim.times
        if is_concerned and (harm := _harm(network, goal.property, victim, number)):
            unmet = next(_unmet_premises(network, goal, victim, victim.times[number]), None)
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
        "e": victim.ephemeral.public,
        "re": _received(network, victim),
    }
    for name, until in goal.kept().items():
        if network.leak_times.get(keys[name], ends[until]) < ends[until]:
            yield f"{SECRETS[name]} does not leak{' so early' if until is Until.EVENT else ''}"
    end = ends[Until.EVENT if goal.property.is_acceptance else Until.FOREVER]
    for premise in goal.premises():
        if not _meets(network, premise, victim, end):
            yield premise_words(premise, fresh_word(network.variant.has_ephemerals))


def _received(network: JkaNetwork, victim: Session) -> bytes:
    """E2 is message 2. E1 is message 1 or, if committed to, the start of message 3."""
    e1_index = 2 if network.variant.is_committed else 0
    return victim.messages[1 if victim.role is P1 else e1_index][: len(victim.ephemeral.public)]


def _meets(network: JkaNetwork, premise: Premise, victim: Session, end: int) -> bool:
    """Only what happened before `end` counts."""
    ephemeral = victim.ephemeral.public
    sessions = [each for each in network.sessions.values() if each.started < end]
    ephemerals = [each.ephemeral.public for each in sessions]
    revealed = [each for each in sessions if network.reveal_times.get(each.name, end) < end]
    match premise:
        case Premise.HONEST_PEER:
            return victim.has_honest_peer
        case Premise.HONEST_EPHEMERAL:
            return _received(network, victim) in ephemerals
        case Premise.NOT_EXPOSED:
            return network.exposure_times.get(ephemeral, end) >= end
        case Premise.NOT_REPEATED:
            return ephemerals.count(ephemeral) == 1
        case Premise.NO_KEY_REVEALED:
            return not revealed
        case Premise.NO_MATCHING_KEY_REVEALED:
            return all(each.view != victim.view for each in revealed)
        case _:
            assert_never(premise)


def _harm(network: JkaNetwork, property: Property, victim: Session, number: int) -> str | None:
    key = victim.party.session_key
    alike = [
        session
        for session in network.sessions.values()
        if session is not victim and number in session.times and session.party.session_key == key
    ]
    twins = [session for session in alike if session.role is victim.role]
    peers = [session for session in alike if session.seen.statics == victim.seen.statics]
    app = f"app{number - 2}"

    def unmatched() -> str | None:
        senders = [
            each for each in alike if each.view == victim.view and each.role is not victim.role
        ]
        is_sent = any(each.payloads[number] == victim.payloads[number] for each in senders)
        return None if is_sent else f"{victim.name} accepted an {app} that no matching run sent"

    def accepted_twice() -> str | None:
        again = [each for each in twins if each.payloads[number] == victim.payloads[number]]
        return f"{victim.name} and {again[0].name} accepted the same {app}" if again else None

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
            harm = f"{victim.name} shares its key with a run between other parties"
            return harm if len(peers) < len(alike) else None
        case _:
            assert_never(property)
