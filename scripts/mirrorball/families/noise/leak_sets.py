"""Every set of leaks for a payload, and the smallest that are not proved harmless."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from .goals import Goal, Leaks, Property, When, keys_in_play
from .script import Script

PROPERTIES = (Property.SECRECY, Property.AUTHENTICATION, Property.NO_REPLAY)


def leakless_goals(script: Script) -> Iterator[Goal]:
    """One for each cell of the table of leaks."""
    for number, property in product(script.message_numbers, PROPERTIES):
        yield Goal(script.field(number), property, Leaks())


def _leak_sets(script: Script, goal: Goal) -> Iterator[Leaks]:
    """A set comes after every set that it contains."""
    keys = set(keys_in_play(script, goal.field, goal.victim()))
    times = tuple(When) if goal.property is Property.SECRECY else (When.NEVER, When.EARLY)
    choices = (times if key in keys else [When.NEVER] for key in Leaks._fields)
    return map(Leaks._make, product(*choices))


def every_leak_goal(script: Script) -> Iterator[Goal]:
    for goal in leakless_goals(script):
        yield from (replace(goal, leaks=leaks) for leaks in _leak_sets(script, goal))


def least_unproved(script: Script, cells: Iterable[Goal], proved: Iterable[Goal]) -> Iterator[Goal]:
    """Each leakless goal, under each smallest set of leaks that no proved goal covers."""
    harmless = defaultdict(list)
    for goal in proved:
        harmless[replace(goal, leaks=Leaks())].append(goal.leaks)
    for cell in cells:
        least: list[Leaks] = []
        for leaks in _leak_sets(script, cell):
            is_covered = any(map(leaks.within, harmless[cell]))
            if not is_covered and not any(each.within(leaks) for each in least):
                least.append(leaks)
                yield replace(cell, leaks=leaks)
