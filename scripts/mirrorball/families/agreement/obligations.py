"""What a goal comes down to. Coq's `check` asks for the same scenarios and settings."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar, assert_never

from mirrorball_ref.jka.description import Description
from mirrorball_ref.pattern import Role

from .decision import Certificate, Solution, decide
from .goals import P1, P2, SAME_NAMES, SAME_STATIC_KEYS, SAME_VIEW, Goal, Likeness, Property
from .pairs.facts import Setting
from .scenarios import KEYS, Case, Scenario, cases_of

T = TypeVar("T", Solution, Certificate)


def _scenario(
    description: Description, goal: Goal, leaked: frozenset[str], is_honest: bool
) -> Scenario:
    is_unsent = description.is_committed or goal.victim is P2
    is_hidden = is_unsent and not goal.threat.early & {"e", "exposed", "repeated"}
    if description.exponent_label and "s" not in leaked:
        leaked -= {"e"}
    return Scenario(
        goal.victim, frozenset(KEYS if is_honest else KEYS[:3]) - leaked, is_hidden, is_honest
    )


def _waits_for_app1(goal: Goal) -> bool:
    """P2 has a key only once it accepts app1: a forged one, or else an honest one."""
    return goal.victim is P2 and bool(goal.threat.late) and not goal.threat.is_passive


def scenarios_of(description: Description, goal: Goal) -> list[Scenario]:
    """The goal fails if the attacker can know the secrets in any of them."""
    threat, scenario = goal.threat, partial(_scenario, description, goal)
    beforehand, in_the_end = threat.early, threat.early | threat.late
    match goal.property:
        case Property.KEY_UNIQUENESS | Property.NO_UNKNOWN_KEY_SHARE | Property.NO_MISBINDING:
            return []
        case Property.AGREEMENT | Property.NO_REPLAY:
            return [scenario(beforehand, threat.is_passive)]
        case Property.KEY_SECRECY | Property.APP1_SECRECY:
            if _waits_for_app1(goal):
                return [scenario(beforehand, False), scenario(in_the_end, True)]
            return [scenario(in_the_end, threat.is_passive)]
        case _:
            assert_never(goal.property)


def settings_of(description: Description, goal: Goal) -> list[Setting]:
    """The goal also fails if two runs can have one key in any of these."""
    victim, threat = goal.victim, goal.threat
    setting = partial(Setting, is_apart="repeated" not in threat.early)
    first = _scenario(description, goal, threat.early, threat.is_passive)
    roles, leaky = (victim.peer, victim), Scenario(victim, frozenset(), False, False)
    revealed = [
        setting(scenario, other, threat.reveals)
        for scenario in scenarios_of(description, goal)
        for other in (roles if threat.reveals else ())
    ]
    match goal.property:
        case Property.KEY_UNIQUENESS:
            return [Setting(leaky, victim, None, has_honest_peer=False)]
        case Property.NO_UNKNOWN_KEY_SHARE:
            sides: list[tuple[Role, Role]] = [(P1, P2), (P1, P1), (P2, P2)]
            return [
                Setting(replace(leaky, victim=own), other, SAME_STATIC_KEYS, False, is_apart=False)
                for own, other in sides
            ]
        case Property.NO_MISBINDING:
            possession = threat.has_possession
            return [setting(first, other, SAME_NAMES, has_possession=possession) for other in roles]
        case Property.AGREEMENT:
            return [*revealed, setting(first, victim.peer, SAME_VIEW)]
        case Property.NO_REPLAY:
            paired = _scenario(description, goal, threat.early, is_honest=True)
            twin = Setting(paired, victim, None, is_paired=True)
            return [*revealed, setting(first, victim.peer, SAME_VIEW), twin]
        case Property.KEY_SECRECY | Property.APP1_SECRECY:
            sender = [setting(first, P1, Likeness(("E1",)))] if _waits_for_app1(goal) else []
            return [*revealed, *sender]
        case _:
            assert_never(goal.property)


def cases_with(kind: type[T], description: Description, goal: Goal) -> Iterator[tuple[Case, T]]:
    """The goal's cases that have a solution, or those that have a certificate."""
    for scenario in scenarios_of(description, goal):
        for case in cases_of(scenario):
            if isinstance(found := decide(description, case), kind):
                yield case, found
