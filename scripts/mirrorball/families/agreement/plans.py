"""The attacks worth trying on a goal. Whether one works is decided only by running it."""

from collections.abc import Iterator

from mirrorball.model.steps import Step
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role

from .claims import P1, P2, Goal, Property
from .network import APP1, APP2

_PARTIES = {P1: "Alice", P2: "Bob"}
_SESSIONS = {P1: "A1", P2: "B1"}
_SENDERS = {1: P1, 2: P2, APP1: P1, APP2: P2}


def plans(variant: Variant, goal: Goal) -> Iterator[list[Step]]:
    victim = goal.victim
    if goal.property in (Property.KEY_SECRECY, Property.APP1_SECRECY):
        leaks = _leaks(victim, _SESSIONS[victim], goal.threat.early | goal.threat.late)
        yield [*_honest_run(APP1), *leaks, _learn(goal, _SESSIONS[victim])]
    if goal.property in (Property.NO_REPLAY, Property.KEY_UNIQUENESS):
        yield _replay(victim, _PARTIES[victim.peer])
    if goal.property is Property.NO_UNKNOWN_KEY_SHARE:
        yield _replay(P2, "Carol")
    elif not goal.threat.is_passive:
        yield impersonation(variant, goal, cancel=False)
        if variant.coefficients:
            yield impersonation(variant, goal, cancel=True)


def _start(role: Role, session: str, peer: str | None = None, detail: str | None = None) -> Step:
    peer = peer or _PARTIES[role.peer]
    party = _PARTIES[role]
    return Step(action="start", session=session, party=party, role=role, peer=peer, detail=detail)


def _send(session: str, number: int) -> Step:
    return Step(action="send", session=session, message=number)


def _deliver(session: str, source: str, number: int) -> Step:
    return Step(action="deliver", session=session, source=source, message=number)


def _learn(goal: Goal, session: str) -> Step:
    detail = "payload" if goal.property is Property.APP1_SECRECY else "session-key"
    return Step(action="learn", session=session, message=APP1, detail=detail)


def _leaks(victim: Role, session: str, keys: frozenset[str]) -> list[Step]:
    steps = {
        "s": Step(action="leak", detail="static", party=_PARTIES[victim]),
        "rs": Step(action="leak", detail="static", party=_PARTIES[victim.peer]),
        "e": Step(action="leak", detail="ephemeral", session=session),
        "exposed": Step(action="leak", detail="public-ephemeral", session=session),
    }
    return [step for key, step in steps.items() if key in keys]


def _honest_run(last: int) -> list[Step]:
    steps = [_start(role, session) for role, session in _SESSIONS.items()]
    for number in range(1, last + 1):
        sender, recipient = _SESSIONS[_SENDERS[number]], _SESSIONS[_SENDERS[number].peer]
        steps += [_send(sender, number), _deliver(recipient, sender, number)]
    return steps


def _replay(victim: Role, believed_peer: str) -> list[Step]:
    """A second session of the victim is given all that the first one was."""
    again = f"{_SESSIONS[victim][0]}2"
    turns = (
        _send(again, number) if sender is victim else _deliver(again, _SESSIONS[sender], number)
        for number, sender in _SENDERS.items()
    )
    return [*_honest_run(APP2), _start(victim, again, believed_peer), *turns]


def impersonation(variant: Variant, goal: Goal, *, cancel: bool) -> list[Step]:
    """Mallory plays the victim's peer. With `cancel` this is the paper's section 4.1."""
    victim, session = goal.victim, _SESSIONS[goal.victim]
    repeats = "repeated" in goal.threat.early
    if repeats:
        session = f"{session[0]}2"
        steps = [*_honest_run(APP1), _start(victim, session, detail="repeated-randomness")]
    else:
        steps = [_start(victim, session)]
    steps += _leaks(victim, session, goal.threat.early)

    def forge(number: int) -> Step:
        detail = "cancel" if cancel and number < APP1 else None
        return Step(action="forge", session=session, message=number, detail=detail)

    if victim is P2:
        steps += [forge(1), _send(session, 2), forge(APP1)]
    else:
        steps.append(_send(session, 1))
        if not repeats and (cancel or variant.t2_is_handed):
            steps += [_start(P2, "B1"), _deliver("B1", session, 1), _send("B1", 2)]
        steps += [forge(2), _send(session, APP1)]
    steps += [*_leaks(victim, session, goal.threat.late), _learn(goal, session)]
    if victim is P1 and goal.property in (Property.AGREEMENT, Property.NO_REPLAY):
        steps.append(forge(APP2))
    return steps
