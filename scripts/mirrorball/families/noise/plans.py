"""The attacks worth trying on a goal. Whether one works is decided only by running it."""

from collections.abc import Iterator
from functools import cache, partial
from typing import assert_never

from mirrorball.model.steps import PSK_NAMES, Execution, Step
from mirrorball_ref.pattern import Role

from .goals import BREAKS, Goal, Property, When
from .names import is_stand_in
from .network import CONTENTS
from .script import Content, Field, Script

DETAILS = {content: name for name, content in CONTENTS.items()}
_step = cache(Step)  # plans repeat their steps, and validating one is slow


def plans(script: Script, goal: Goal) -> Iterator[list[Step]]:
    last = goal.field.message
    match goal.property:
        case Property.SECRECY:
            yield from _disclosures(script, goal)
        case Property.AUTHENTICATION:
            yield from _deceptions(script, goal)
        case Property.NO_REPLAY:
            yield [*relay(script, last), *replay(script, goal.victim(), last)]
            yield from _deceptions(script, goal)
        case Property.NO_REFLECTION:
            yield _reflection(script, last)
            yield from _deceptions(script, goal)
        case _:
            assert_never(goal.property)


def _disclosures(script: Script, goal: Goal) -> Iterator[list[Step]]:
    last, detail = goal.field.message, DETAILS[goal.field.content]
    learn = _step(
        action="learn", session=session_of(script, goal.victim()), message=last, detail=detail
    )
    *until_sent, _ = relay(script, last, after_receiving=goal.after_receiving)
    yield [*until_sent, *_leaks(script, goal, When.LATE, When.EARLY, has_peer=True), learn]
    if not goal.is_passive:
        for impersonation in _impersonations(script, goal):
            yield [*impersonation, *_leaks(script, goal, When.LATE), learn]


def _deceptions(script: Script, goal: Goal) -> Iterator[list[Step]]:
    yield from _impersonations(script, goal)
    last = goal.field.message
    for number in range(1, last + 1):
        for field in script.fields(number):
            if not field.is_ephemeral and not field.is_encrypted:
                yield relay(script, last, altered=field)


def is_replay(execution: Execution) -> bool:
    """Whether its last step gives a session a message that another has already been given."""
    given = [(step.source, step.message) for step in execution.steps if step.action == "deliver"]
    return execution.steps[-1].action == "deliver" and given.count(given[-1]) > 1


def party_of(script: Script, role: Role) -> str:
    """Alice speaks first, so after a fallback it is Bob who initiates."""
    has_spoken = [script.is_known_beforehand(each, Content.E) for each in Role]
    alice = Role.RESPONDER if has_spoken == [False, True] else Role.INITIATOR
    return "Alice" if role is alice else "Bob"


def session_of(script: Script, role: Role, serial: int = 1) -> str:
    return f"{party_of(script, role)[0]}{serial}"


def start(script: Script, role: Role, **changes: str | None) -> Step:
    """Unless `changes` says otherwise, an ephemeral in the peer's pre-message is the peer's own."""
    members = {
        "session": session_of(script, role),
        "party": party_of(script, role),
        "peer": party_of(script, role.peer),
        "source": None if changes.get("detail") else session_of(script, role.peer),
        **changes,
    }
    if not script.is_known_beforehand(role.peer, Content.E):
        members |= {"source": None, "detail": None}
    return _step(action="start", role=role, **members)


def _leaks(script: Script, goal: Goal, *times: When, has_peer: bool = False) -> list[Step]:
    own, peer = goal.victim(), goal.victim().peer
    leak = partial(_step, action="leak")
    steps = {
        "own_static": leak(detail="static", party=party_of(script, own)),
        "own_ephemeral": leak(detail="ephemeral", session=session_of(script, own)),
        "peer_static": leak(detail="static", party=party_of(script, peer)),
        **{key: leak(detail=key.replace("_", "-")) for key in BREAKS},
        **{name: leak(detail=name) for name in ("psk", *PSK_NAMES[: len(goal.psks)])},
    }
    if has_peer:
        steps["peer_ephemeral"] = leak(detail="ephemeral", session=session_of(script, peer))
    leaked = goal.leaked()
    return [step for key, step in steps.items() if leaked.get(key) in times]


def _numbers(script: Script, last: int, after_receiving: bool = False) -> list[int]:
    """The messages of a run that ends with `last`, which is sent as early as it may be."""
    handshake = [number for number in script.handshake_numbers if number < last]
    awaited = [number for number in script.transport_numbers if number != last and after_receiving]
    return [*handshake, *awaited, last]


def _exchange(
    script: Script, numbers: list[int], sessions: dict[Role, str], altered: Field | None = None
) -> Iterator[Step]:
    for number in numbers:
        sender = script.sender(number)
        yield _step(action="send", session=sessions[sender], message=number)
        yield _step(
            action="deliver",
            session=sessions[sender.peer],
            source=sessions[sender],
            message=number,
            detail=DETAILS[altered.content] if altered and altered.message == number else None,
        )


def _in_order(script: Script) -> list[Role]:
    return sorted(Role, key=partial(party_of, script))


def relay(
    script: Script, last: int, altered: Field | None = None, after_receiving: bool = False
) -> list[Step]:
    sessions = {role: session_of(script, role) for role in _in_order(script)}
    starts = [start(script, role) for role in sessions]
    return [*starts, *_exchange(script, _numbers(script, last, after_receiving), sessions, altered)]


def _reflection(script: Script, last: int) -> list[Step]:
    sessions = dict(zip(_in_order(script), ("A1", "A2"), strict=True))
    starts = [
        start(script, role, session=name, party="Alice", peer="Alice", source=sessions[role.peer])
        for role, name in sessions.items()
    ]
    return [*starts, *_exchange(script, _numbers(script, last), sessions)]


def _alone(
    script: Script, role: Role, session: str, numbers: list[int], **given: str | None
) -> Iterator[Step]:
    """A session whose every input comes from a step with the `given` members."""
    for number in numbers:
        if script.sender(number) is role:
            yield _step(action="send", session=session, message=number)
        else:
            yield _step(session=session, message=number, **given)


def replay(
    script: Script, victim: Role, last: int, session: str = "", **changes: str
) -> list[Step]:
    """A second session of the victim, given the messages that `relay` gave the first."""
    again, source = session or session_of(script, victim, 2), session_of(script, victim.peer)
    inputs = _alone(script, victim, again, _numbers(script, last), action="deliver", source=source)
    return [start(script, victim, session=again, **changes), *inputs]


def _impersonations(script: Script, goal: Goal) -> Iterator[list[Step]]:
    victim, numbers = goal.victim(), _numbers(script, goal.field.message, goal.after_receiving)
    key = script.key_field(victim.peer, Content.E)
    sends_ephemeral = key and key.place < goal.field.place and not key.is_of_kem
    # Another DH function need have no point of low order.
    tries_low_order = sends_ephemeral and not is_stand_in(script.dialect)
    for detail in (None, "low-order") if tries_low_order else (None,):
        session = session_of(script, victim)
        inputs = _alone(script, victim, session, numbers, action="forge", detail=detail)
        begin = start(script, victim, detail=detail or "forged")
        yield [begin, *_leaks(script, goal, When.EARLY), *inputs]
