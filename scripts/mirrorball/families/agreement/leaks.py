"""A goal for every set of secrets that may leak beforehand, and the least sets that break each."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import combinations

from mirrorball_ref.pattern import Role

from .goals import Goal, Property, Threat, active, goal_name
from .scenarios import KEYS, Case, Scenario


@dataclass(frozen=True)
class LeastLeaks:
    victim: Role
    is_passive: bool  # then the property is the key's secrecy, and otherwise authentication
    breaking: list[Goal]
    is_exact: bool  # every set that contains none of those is proved harmless


def _varied(is_passive: bool) -> tuple[str, ...]:
    """An active attacker always has re."""
    return KEYS if is_passive else KEYS[:3]


def leaked_names(goal: Goal) -> list[str]:
    """In the paper's notation."""
    apart = Case(Scenario(goal.victim, frozenset(), is_hidden=False, is_honest=True))
    return sorted(
        apart.scalar(key) for key in _varied(goal.threat.is_passive) if key in goal.threat.early
    )


def leak_goals(victim: Role, is_passive: bool, has_ephemerals: bool) -> list[Goal]:
    """The smaller sets first."""
    keys = [key for key in _varied(is_passive) if has_ephemerals or "s" in key]
    goals = []
    for size in range(len(keys) + 1):
        for leaked in combinations(keys, size):
            name = "_".join(["given", *(leaked or ["nothing"])])
            early = [*leaked, "exposed"] if "e" in leaked else leaked
            if is_passive:
                threat = Threat(name, frozenset(early), is_passive=True)
                goals.append(Goal(victim, Property.KEY_SECRECY, threat))
            else:
                goals.append(Goal(victim, Property.AGREEMENT, active(name, *early)))
    return goals


def least_leaks(
    has_ephemerals: bool, proved: Collection[str], is_broken: Callable[[Goal], bool]
) -> list[LeastLeaks]:
    results = []
    for is_passive in (False, True):
        for victim in Role:
            breaking, is_exact = list[Goal](), True
            for goal in leak_goals(victim, is_passive, has_ephemerals):
                is_least = not any(each.threat.early <= goal.threat.early for each in breaking)
                if is_least and goal_name(goal) not in proved:
                    if is_broken(goal):
                        breaking.append(goal)
                    else:
                        is_exact = False
            results.append(LeastLeaks(victim, is_passive, breaking, is_exact))
    return results
