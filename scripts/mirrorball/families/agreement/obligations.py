"""The scenarios that a goal comes down to. Coq's `check` asks for the same ones."""

from collections.abc import Iterator
from typing import TypeVar, assert_never

from mirrorball_ref.jka.description import Description

from .decision import Certificate, Solution, decide
from .goals import P2, Goal, Property
from .scenarios import KEYS, Case, Scenario, cases_of

T = TypeVar("T", Solution, Certificate)


def scenarios_of(description: Description, goal: Goal) -> list[Scenario]:
    """The goal fails if the attacker can know the secrets in any of them."""
    threat = goal.threat
    is_unsent = description.is_committed or goal.victim is P2
    is_hidden = is_unsent and not threat.early & {"e", "exposed", "repeated"}

    def scenario(leaked: frozenset[str], is_honest: bool) -> Scenario:
        kept = frozenset(KEYS if is_honest else KEYS[:3]) - leaked
        return Scenario(goal.victim, kept, is_hidden, is_honest)

    beforehand, in_the_end = threat.early, threat.early | threat.late
    match goal.property:
        case Property.KEY_UNIQUENESS | Property.NO_UNKNOWN_KEY_SHARE:
            return []
        case Property.AGREEMENT | Property.NO_REPLAY:
            return [scenario(beforehand, threat.is_passive)]
        case Property.KEY_SECRECY | Property.APP1_SECRECY:
            if goal.victim is P2 and threat.late and not threat.is_passive:
                # P2 has a key only once it accepts app1: a forged one, or else an honest one.
                return [scenario(beforehand, False), scenario(in_the_end, True)]
            return [scenario(in_the_end, threat.is_passive)]
        case _:
            assert_never(goal.property)


def cases_with(kind: type[T], description: Description, goal: Goal) -> Iterator[tuple[Case, T]]:
    """The goal's cases that have a solution, or those that have a certificate."""
    for scenario in scenarios_of(description, goal):
        for case in cases_of(scenario):
            if isinstance(found := decide(description, case), kind):
                yield case, found
