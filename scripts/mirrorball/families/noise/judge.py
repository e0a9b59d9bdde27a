"""Decides, from what the honest parties really saw, whether a run breaks a goal.

The judge knows nothing of how the attack was planned. It follows proofs/handshake/Claims.v.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mirrorball.model.steps import Execution
from mirrorball.roles.keyring import canonical
from mirrorball_ref.pattern import Token

from .attacker import CHOSEN_PAYLOAD
from .goals import BREAKS, Goal, Property, When
from .network import PatternNetwork, Session
from .script import Content, Field
from .sentences import key_in_words


class Harm(NamedTuple):
    what: str
    unmet_premise: str | None  # then the goal promised that victim nothing


def judged(network: PatternNetwork, harms: Iterable[Harm]) -> Execution:
    excuse = None
    for what, unmet_premise in harms:
        if not unmet_premise:
            return Execution(tuple(network.events), what)
        excuse = excuse or f"{what}, but {unmet_premise}"
    return Execution(tuple(network.events), None, excuse)


def harms(network: PatternNetwork, goal: Goal) -> Iterator[Harm]:
    harm = disclosure if goal.property is Property.SECRECY else _deception
    for victim in network.sessions.values():
        now = victim.times.get(goal.field.message)
        if victim.role is goal.victim() and now and (what := harm(network, goal, victim)):
            yield Harm(what, next(unmet_premises(network, goal, victim, now), None))


def unmet_premises(network: PatternNetwork, goal: Goal, victim: Session, now: int) -> Iterator[str]:
    script = network.script
    if goal.after_receiving:
        awaited = script.transport_from(victim.role.peer) or 0
        if victim.times.get(awaited, now) >= now:
            yield f"{victim.name} had not received a transport message"
    guarded = [("psk", f"psk {i}", goal.psk_leak(i)) for i in range(goal.field.psks)]
    guarded += [(key, key.replace("_", "-"), getattr(goal.leaks, key)) for key in BREAKS]
    for field in (each for each in victim.view if each.place < goal.field.place):
        if field.content is Content.PAYLOAD:
            continue
        side = "own" if field.sender is victim.role else "peer"
        kind = "ephemeral" if field.is_ephemeral else "static"
        makers = _makers(network, victim, field)
        when = getattr(goal.leaks, f"{side}_{kind}")
        guarded += [(f"{side}_{kind}", f"{kind} {maker}", when) for maker in makers]
        if kind == "static" and not makers:
            yield f"{victim.name}'s peer is no honest party"
        is_watched = goal.is_passive and (side, kind) == ("peer", "ephemeral")
        if is_watched and not any(_is_relayed(network, victim, field, each) for each in makers):
            yield "the attacker was not passive"
    for name, secret, when in guarded:
        time = network.leak_times.get(secret)
        if time is not None and when < (When.EARLY if time < now else When.LATE):
            yield f"{key_in_words(name, victim.role)} leaked{' too early' if when else ''}"


def _makers(network: PatternNetwork, victim: Session, field: Field) -> list[str]:
    """The honest party or sessions whose key or ciphertext the victim has there."""
    value = canonical(victim.view[field])
    if not field.is_ephemeral:
        return [network.owners[value]] if value in network.owners else []
    return [
        session.name
        for session in network.sessions.values()
        if value in (pair.public for pair in session.ephemerals)
        or (session.role is field.sender and not field.is_key and session.view.get(field) == value)
    ]


def _is_relayed(network: PatternNetwork, victim: Session, field: Field, maker: str) -> bool:
    """Whether a passive attacker could have given it to the victim."""
    script, session = network.script, network.sessions[maker]
    if field.is_key:
        # One from the victim's own role can make a key repeat (proofs/noise/Symmetric.v).
        return session.role is not victim.role or script.construction.key_covers_transcript
    target = script.key_field(victim.role, Content(Token(field.content).target))
    return target is not None and session.view[target] == victim.view[target]


def disclosure(network: PatternNetwork, goal: Goal, victim: Session) -> str | None:
    if goal.field.content is Content.PAYLOAD and victim.view[goal.field] == CHOSEN_PAYLOAD:
        return None
    if network.learned.get((victim.name, goal.field)) != victim.view[goal.field]:
        return None
    what = "static key" if goal.field.content is Content.S else "payload"
    return f"Mallory has the {what} that {victim.name} sent in message {goal.field.message}"


def _transcript(
    network: PatternNetwork, session: Session, last: Field
) -> list[tuple[Field, bytes]]:
    """The handshake so far, and `last`. The other direction's transport has its own state."""
    return [
        (field, value)
        for field, value in session.view.items()
        if field == last
        or (field.message <= last.message and not network.script.is_transport(field.message))
    ]


def _first_taker(network: PatternNetwork, victim: Session, number: int) -> Session | None:
    """Another session in the victim's role that was given the same bytes first."""
    for session in network.sessions.values():
        is_earlier = session.times.get(number, len(network.events)) < victim.times[number]
        is_twin = is_earlier and session.role is victim.role
        if is_twin and session.message(number) == victim.message(number):
            return session
    return None


def _deception(network: PatternNetwork, goal: Goal, victim: Session) -> str | None:
    number = goal.field.message
    transcript = _transcript(network, victim, goal.field)
    alike = [
        session
        for session in network.sessions.values()
        if session.times.get(number, len(network.events)) < victim.times[number]
        and _transcript(network, session, goal.field) == transcript
    ]
    senders = [session for session in alike if session.role is not victim.role]
    accepted = f"{victim.name} accepted payload {number}"
    if not senders:
        if goal.property is Property.NO_REPLAY and (first := _first_taker(network, victim, number)):
            return f"{accepted}, in a message that {first.name} had already accepted"
        return forgery(goal, victim)
    if goal.property is Property.NO_REPLAY and len(senders) < len(alike):
        earlier = next(session for session in alike if session.role is victim.role)
        return f"{accepted}, which {earlier.name} had already accepted"
    return reflection(network, goal, victim, senders)


def forgery(goal: Goal, victim: Session) -> str:
    harm = (
        f"{victim.name} accepted payload {goal.field.message}, "
        "which no honest session sent with that transcript"
    )
    if goal.property is Property.AUTHENTICATION:
        return harm
    moved = "replayed" if goal.property is Property.NO_REPLAY else "reflected"
    return f"{harm}. Nothing is {moved}: the claim falls because it includes source-1"


def reflection(
    network: PatternNetwork, goal: Goal, victim: Session, senders: Sequence[Session]
) -> str | None:
    number = goal.field.message
    so_far = (field for field in victim.view if field.message <= number)
    named_keys = [victim.view[field] for field in so_far if field.content is Content.S]
    is_named = victim.owner in map(network.owners.get, named_keys)  # by a key of either kind
    is_own = all(sender.owner == victim.owner for sender in senders)
    if goal.property is Property.NO_REFLECTION and is_own and not is_named:
        accepted = f"{victim.name} accepted payload {number}"
        return f"{accepted} as another party's, but it is {victim.owner}'s own"
    return None
