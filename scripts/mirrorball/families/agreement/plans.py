"""The attacks to run on a goal. Whether one works is decided only by running it."""

from collections.abc import Collection, Iterator

from mirrorball.model.steps import Step
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role

from .decision import Solution
from .goals import P1, P2, Goal, Property
from .moves import (
    APP1,
    APP2,
    CANCEL,
    COPIES,
    REPEATED,
    STOLEN,
    deliver,
    forge,
    leak,
    learn,
    send,
    start,
)
from .obligations import cases_with, settings_of
from .pairs.plans import shared_key_plans
from .pairs.scheme import PARTIES, SESSIONS
from .scenarios import KEYS, Case

_SENDERS = {1: P1, 2: P2, APP1: P1, APP2: P2}


def plans(variant: Variant, goal: Goal) -> Iterator[list[Step]]:
    """Those that the algebra gives; then those that should fail unless the algebra is wrong."""
    yield from synthesised_plans(variant, goal)
    if not (goal.property.is_secrecy or goal.property is Property.AGREEMENT):
        yield _replay(goal.victim)
    elif goal.threat.is_passive:
        yield _eavesdropping(goal, goal.threat.early | goal.threat.late, is_own_peer=False)
    else:
        yield impersonation(variant, goal, CANCEL)


def synthesised_plans(variant: Variant, goal: Goal) -> Iterator[list[Step]]:
    for case, solution in cases_with(Solution, variant.description, goal):
        yield _plan_for(variant, goal, case, solution)
    for setting in settings_of(variant.description, goal):
        yield from shared_key_plans(variant.description, goal, setting)


def _plan_for(variant: Variant, goal: Goal, case: Case, solution: Solution) -> list[Step]:
    # A key stays secret if it equals one that must.
    secret = {case.canonical(key) for key in case.secret_keys}
    withheld = {key for key in KEYS if case.canonical(key) in secret}
    if case.scenario.is_honest and case.copy_of == "re":
        leaks = (goal.threat.early | goal.threat.late) - withheld
        if variant.description.exponent_label and "re" in leaks and "rs" not in leaks:
            # The peer's exponent stays secret, but the ephemeral may be any honest party's.
            theft = [start("C1", goal.victim.peer, "Carol", PARTIES[goal.victim])]
            theft += [leak("static", party="Carol"), leak("ephemeral", "C1")]
            return theft + impersonation(variant, goal, STOLEN, withheld, case.is_own_peer)
        return _eavesdropping(goal, leaks, case.is_own_peer)
    detail = COPIES.get(case.copy_of, CANCEL if solution.multiples else None)
    return impersonation(variant, goal, detail, withheld, case.is_own_peer)


def _start(role: Role, session: str, peer: str | None = None, detail: str | None = None) -> Step:
    return start(session, role, PARTIES[role], peer or PARTIES[role.peer], detail)


def _leaks(victim: Role, session: str, keys: Collection[str], is_own_peer: bool) -> list[Step]:
    peer = PARTIES[victim if is_own_peer else victim.peer]
    steps = {
        "s": leak("static", party=PARTIES[victim]),
        "rs": leak("static", party=peer),
        "e": leak("ephemeral", session),
        "exposed": leak("public-ephemeral", session),
        "re": leak("ephemeral", SESSIONS[victim.peer]),
    }
    return list(dict.fromkeys(step for key, step in steps.items() if key in keys))


def _exchange(first: int, last: int) -> list[Step]:
    steps = []
    for number in range(first, last + 1):
        sender, recipient = SESSIONS[_SENDERS[number]], SESSIONS[_SENDERS[number].peer]
        steps += [send(sender, number), deliver(recipient, sender, number)]
    return steps


def _honest_run(last: int) -> list[Step]:
    return [*(_start(role, session) for role, session in SESSIONS.items()), *_exchange(1, last)]


def _eavesdropping(goal: Goal, leaks: Collection[str], is_own_peer: bool) -> list[Step]:
    steps, session = _honest_run(APP1), SESSIONS[goal.victim]
    if is_own_peer:
        party = PARTIES[goal.victim]
        steps[:2] = [start(name, role, party, party) for role, name in SESSIONS.items()]
    return [*steps, *_leaks(goal.victim, session, leaks, is_own_peer), learn(goal, session)]


def _replay(victim: Role) -> list[Step]:
    """A second session of the victim is given all that the first one was."""
    again = f"{SESSIONS[victim][0]}2"
    turns = (
        send(again, number) if sender is victim else deliver(again, SESSIONS[sender], number)
        for number, sender in _SENDERS.items()
    )
    return [*_honest_run(APP2), _start(victim, again), *turns]


def impersonation(
    variant: Variant,
    goal: Goal,
    detail: str | None,
    withheld: Collection[str] = (),
    is_own_peer: bool = False,
) -> list[Step]:
    """Mallory plays the victim's peer, and makes her ephemeral as `detail` says."""
    victim, session = goal.victim, SESSIONS[goal.victim]
    peer = PARTIES[victim] if is_own_peer else None
    repeats = "repeated" in goal.threat.early
    if repeats:
        session = f"{session[0]}2"
        steps = [*_honest_run(APP1), _start(victim, session, peer, REPEATED)]
    else:
        steps = [_start(victim, session, peer)]

    def leaks(keys: frozenset[str]) -> list[Step]:
        return _leaks(victim, session, keys - {*withheld, "re"}, is_own_peer)

    steps += leaks(goal.threat.early)
    if victim is P2:
        steps += [forge(session, 1, detail), send(session, 2), forge(session, APP1)]
    else:
        steps.append(send(session, 1))
        if not repeats and variant.description.handed:
            steps += honest_reply()
        steps += [forge(session, 2, detail), send(session, APP1)]
    steps += [*leaks(goal.threat.late), learn(goal, session)]
    if victim is P1 and goal.property.is_acceptance:
        steps.append(forge(session, APP2))
    return steps


def honest_reply() -> list[Step]:
    """Bob answers A1, and so shows an honest E2."""
    return [_start(P2, "B1"), deliver("B1", "A1", 1), send("B1", 2)]
