"""The attacks to run on a goal. Whether one works is decided only by running it."""

from collections.abc import Collection, Iterator

from mirrorball.model.steps import Step
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role

from .attacker import CANCEL, COPIES, SAME_SECRET
from .decision import Solution
from .goals import P1, P2, Goal, Property
from .key_share import key_share
from .network import APP1, APP2, REGISTERED_KEY
from .obligations import cases_with
from .scenarios import KEYS, Case

_PARTIES = {P1: "Alice", P2: "Bob"}
_SESSIONS = {P1: "A1", P2: "B1"}
_SENDERS = {1: P1, 2: P2, APP1: P1, APP2: P2}
_ABOUT_SHARED_KEYS = (Property.NO_REPLAY, Property.KEY_UNIQUENESS, Property.NO_UNKNOWN_KEY_SHARE)


def plans(variant: Variant, goal: Goal) -> Iterator[list[Step]]:
    """Those that the algebra gives; then those that should fail unless the algebra is wrong."""
    yield from synthesised_plans(variant, goal)
    if goal.property in _ABOUT_SHARED_KEYS:
        yield _replay(goal.victim, _PARTIES[goal.victim.peer])
    elif goal.threat.is_passive:
        yield _eavesdropping(goal, goal.threat.early | goal.threat.late, is_own_peer=False)
    else:
        yield impersonation(variant, goal, CANCEL)


def synthesised_plans(variant: Variant, goal: Goal) -> Iterator[list[Step]]:
    for case, solution in cases_with(Solution, variant.description, goal):
        yield _plan_for(variant, goal, case, solution)
    if not variant.description.binds_everything:
        yield from _shared_keys(variant, goal)


def _plan_for(variant: Variant, goal: Goal, case: Case, solution: Solution) -> list[Step]:
    # A key stays secret if it equals one that must.
    secret = {case.canonical(key) for key in case.secret_keys}
    withheld = {key for key in KEYS if case.canonical(key) in secret}
    if case.scenario.is_honest and case.copy_of == "re":
        leaks = (goal.threat.early | goal.threat.late) - withheld
        return _eavesdropping(goal, leaks, case.is_own_peer)
    detail = COPIES.get(case.copy_of, CANCEL if solution.multiples else None)
    return impersonation(variant, goal, detail, withheld, case.is_own_peer)


def _shared_keys(variant: Variant, goal: Goal) -> Iterator[list[Step]]:
    """Runs in which two sessions with different views may derive one key."""
    runs = [
        (_replay(role, peer), f"{_SESSIONS[role][0]}2")
        for role in Role
        for peer in (_PARTIES[role.peer], "Carol")
    ]
    if key_share(variant.description):
        runs.append((_unknown_key_share(), "B1"))
    target = _SESSIONS[goal.victim]
    for steps, other in runs:
        if not goal.property.is_secrecy:
            yield steps
        elif goal.threat.reveals and other != target:
            reveal = Step(action="leak", detail="session-key", session=other)
            yield [*steps, reveal, _learn(goal, target).model_copy(update={"source": other})]


def _start(role: Role, session: str, peer: str | None = None, **more: str) -> Step:
    members = {"party": _PARTIES[role], "peer": peer or _PARTIES[role.peer], **more}
    return Step.model_validate({"action": "start", "session": session, "role": role, **members})


def _send(session: str, number: int) -> Step:
    return Step(action="send", session=session, message=number)


def _deliver(session: str, source: str, number: int) -> Step:
    return Step(action="deliver", session=session, source=source, message=number)


def _learn(goal: Goal, session: str) -> Step:
    detail = "payload" if goal.property is Property.APP1_SECRECY else "session-key"
    return Step(action="learn", session=session, message=APP1, detail=detail)


def _leaks(victim: Role, session: str, keys: Collection[str], is_own_peer: bool) -> list[Step]:
    peer = _PARTIES[victim if is_own_peer else victim.peer]
    steps = {
        "s": Step(action="leak", detail="static", party=_PARTIES[victim]),
        "rs": Step(action="leak", detail="static", party=peer),
        "e": Step(action="leak", detail="ephemeral", session=session),
        "exposed": Step(action="leak", detail="public-ephemeral", session=session),
        "re": Step(action="leak", detail="ephemeral", session=_SESSIONS[victim.peer]),
    }
    return list(dict.fromkeys(step for key, step in steps.items() if key in keys))


def _exchange(first: int, last: int) -> list[Step]:
    steps = []
    for number in range(first, last + 1):
        sender, recipient = _SESSIONS[_SENDERS[number]], _SESSIONS[_SENDERS[number].peer]
        steps += [_send(sender, number), _deliver(recipient, sender, number)]
    return steps


def _honest_run(last: int) -> list[Step]:
    return [*(_start(role, session) for role, session in _SESSIONS.items()), *_exchange(1, last)]


def _eavesdropping(goal: Goal, leaks: Collection[str], is_own_peer: bool) -> list[Step]:
    steps, session = _honest_run(APP1), _SESSIONS[goal.victim]
    if is_own_peer:
        party = _PARTIES[goal.victim]
        steps[:2] = [_start(role, name, party, party=party) for role, name in _SESSIONS.items()]
    return [*steps, *_leaks(goal.victim, session, leaks, is_own_peer), _learn(goal, session)]


def _replay(victim: Role, believed_peer: str) -> list[Step]:
    """A second session of the victim is given all that the first one was."""
    again = f"{_SESSIONS[victim][0]}2"
    turns = (
        _send(again, number) if sender is victim else _deliver(again, _SESSIONS[sender], number)
        for number, sender in _SENDERS.items()
    )
    return [*_honest_run(APP2), _start(victim, again, believed_peer), *turns]


def _unknown_key_share() -> list[Step]:
    """Bob believes that Alice's messages come from Mallory."""
    return [
        _start(P1, "A1"),
        _send("A1", 1),
        _start(P2, "B1", "Mallory", detail=REGISTERED_KEY, source="A1"),
        Step(action="forge", session="B1", message=1, detail=SAME_SECRET),
        *_exchange(2, APP2),
    ]


def impersonation(
    variant: Variant,
    goal: Goal,
    detail: str | None,
    withheld: Collection[str] = (),
    is_own_peer: bool = False,
) -> list[Step]:
    """Mallory plays the victim's peer, and makes her ephemeral as `detail` says."""
    victim, session = goal.victim, _SESSIONS[goal.victim]
    peer = _PARTIES[victim] if is_own_peer else None
    repeats = "repeated" in goal.threat.early
    if repeats:
        session = f"{session[0]}2"
        steps = [*_honest_run(APP1), _start(victim, session, peer, detail="repeated-randomness")]
    else:
        steps = [_start(victim, session, peer)]

    def leaks(keys: frozenset[str]) -> list[Step]:
        return _leaks(victim, session, keys - {*withheld, "re"}, is_own_peer)

    def forge(number: int) -> Step:
        how = detail if number < APP1 else None
        return Step(action="forge", session=session, message=number, detail=how)

    steps += leaks(goal.threat.early)
    if victim is P2:
        steps += [forge(1), _send(session, 2), forge(APP1)]
    else:
        steps.append(_send(session, 1))
        if not repeats and variant.description.handed:
            steps += honest_reply()
        steps += [forge(2), _send(session, APP1)]
    steps += [*leaks(goal.threat.late), _learn(goal, session)]
    if victim is P1 and goal.property.is_acceptance:
        steps.append(forge(APP2))
    return steps


def honest_reply() -> list[Step]:
    """Bob answers A1, and so shows an honest E2."""
    return [_start(P2, "B1"), _deliver("B1", "A1", 1), _send("B1", 2)]
