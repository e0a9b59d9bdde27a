"""The attacks worth trying on a goal. Whether one works is decided only by running it."""

from collections.abc import Iterator
from functools import cache
from typing import assert_never

from mirrorball.model.script import Content, Field, Script
from mirrorball.model.steps import Step
from mirrorball_ref.pattern import Role

from .goals import Goal, Property, When
from .network import CONTENTS

_PARTIES = {Role.INITIATOR: "Alice", Role.RESPONDER: "Bob"}
_SESSIONS = {Role.INITIATOR: "A1", Role.RESPONDER: "B1"}
_DETAILS = {content: name for name, content in CONTENTS.items()}
_step = cache(Step)  # plans repeat their steps, and validating one is slow


def plans(script: Script, goal: Goal) -> Iterator[list[Step]]:
    last = goal.field.message
    match goal.property:
        case Property.SECRECY:
            yield from _disclosures(script, goal)
        case Property.AUTHENTICATION:
            yield from _deceptions(script, goal)
        case Property.NO_REPLAY:
            yield [*relay(script, last), *_replay(script, goal.victim(), last)]
            yield from _deceptions(script, goal)
        case Property.NO_REFLECTION:
            yield _reflection(script, last)
            yield from _deceptions(script, goal)
        case _:
            assert_never(goal.property)


def _disclosures(script: Script, goal: Goal) -> Iterator[list[Step]]:
    last, detail = goal.field.message, _DETAILS[goal.field.content]
    learn = _step(action="learn", session=_SESSIONS[goal.victim()], message=last, detail=detail)
    until_sent = relay(script, last)[:-1]
    yield [*until_sent, *_leaks(goal, When.LATE, When.EARLY, has_peer=True), learn]
    if not goal.is_passive:
        for impersonation in _impersonations(script, goal):
            yield [*impersonation, *_leaks(goal, When.LATE), learn]


def _deceptions(script: Script, goal: Goal) -> Iterator[list[Step]]:
    yield from _impersonations(script, goal)
    last = goal.field.message
    for number in range(1, last + 1):
        for field in script.fields(number):
            if field.content is not Content.E and not field.is_encrypted:
                yield relay(script, last, altered=field)


def start(role: Role, session: str | None = None, party: str | None = None) -> Step:
    return _step(
        action="start",
        session=session or _SESSIONS[role],
        party=party or _PARTIES[role],
        role=role,
        peer=party or _PARTIES[role.peer],
    )


def _leaks(goal: Goal, *times: When, has_peer: bool = False) -> list[Step]:
    victim = goal.victim()
    steps = {
        "own_static": _step(action="leak", detail="static", party=_PARTIES[victim]),
        "own_ephemeral": _step(action="leak", detail="ephemeral", session=_SESSIONS[victim]),
        "peer_static": _step(action="leak", detail="static", party=_PARTIES[victim.peer]),
        "psk": _step(action="leak", detail="psk"),
    }
    if has_peer:
        session = _SESSIONS[victim.peer]
        steps["peer_ephemeral"] = _step(action="leak", detail="ephemeral", session=session)
    return [step for key, step in steps.items() if getattr(goal.leaks, key) in times]


def _exchange(
    script: Script, last: int, sessions: dict[Role, str], altered: Field | None = None
) -> Iterator[Step]:
    for number in range(1, last + 1):
        sender = script.sender(number)
        yield _step(action="send", session=sessions[sender], message=number)
        yield _step(
            action="deliver",
            session=sessions[sender.peer],
            source=sessions[sender],
            message=number,
            detail=_DETAILS[altered.content] if altered and altered.message == number else None,
        )


def relay(script: Script, last: int, altered: Field | None = None) -> list[Step]:
    return [*map(start, Role), *_exchange(script, last, _SESSIONS, altered)]


def _reflection(script: Script, last: int) -> list[Step]:
    sessions = {Role.INITIATOR: "A1", Role.RESPONDER: "A2"}
    starts = [start(role, name, _PARTIES[Role.INITIATOR]) for role, name in sessions.items()]
    return [*starts, *_exchange(script, last, sessions)]


def _alone(
    script: Script, role: Role, session: str, last: int, **given: str | None
) -> Iterator[Step]:
    """A session whose every input comes from a step with the `given` members."""
    for number in range(1, last + 1):
        if script.sender(number) is role:
            yield _step(action="send", session=session, message=number)
        else:
            yield _step(session=session, message=number, **given)


def _replay(script: Script, victim: Role, last: int) -> list[Step]:
    again = f"{_SESSIONS[victim][0]}2"
    inputs = _alone(script, victim, again, last, action="deliver", source=_SESSIONS[victim.peer])
    return [start(victim, again), *inputs]


def _impersonations(script: Script, goal: Goal) -> Iterator[list[Step]]:
    victim, last = goal.victim(), goal.field.message
    sends_ephemeral = script.key_field(victim.peer, Content.E) in script.before(goal.field)
    for detail in (None, "low-order") if sends_ephemeral else (None,):
        inputs = _alone(script, victim, _SESSIONS[victim], last, action="forge", detail=detail)
        yield [start(victim), *_leaks(goal, When.EARLY), *inputs]
