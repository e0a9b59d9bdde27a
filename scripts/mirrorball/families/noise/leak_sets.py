"""Every set of leaks for a payload, and the smallest that are not proved harmless."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product

from mirrorball.model.script import Content, Script

from .goals import Goal, Leaks, Property, When, keys_in_play

PROPERTIES = (Property.SECRECY, Property.AUTHENTICATION, Property.NO_REPLAY)


def leak_times(property: Property) -> tuple[When, ...]:
    """A leak after a payload is accepted cannot change who sent it."""
    return tuple(When) if property is Property.SECRECY else (When.NEVER, When.EARLY)


def every_leak_goal(script: Script) -> Iterator[Goal]:
    for number, property in product(script.message_numbers, PROPERTIES):
        field = script.field(number, Content.PAYLOAD)
        keys = list(keys_in_play(script, field, Goal(field, property, Leaks()).victim()))
        for times in product(leak_times(property), repeat=len(keys)):
            yield Goal(field, property, Leaks(**dict(zip(keys, times, strict=True))))


def _slightly_fewer_leaks(goal: Goal) -> Iterator[Goal]:
    times = leak_times(goal.property)
    for key, when in goal.leaks._asdict().items():
        if when:
            leaks = goal.leaks._replace(**{key: times[times.index(when) - 1]})
            yield Goal(goal.field, goal.property, leaks)


def leak_families(goals: Iterable[Goal]) -> list[Goal]:
    """The goal with no leak, of each run that `every_leak_goal` gives for a payload's property."""
    return [goal for goal in goals if not any(goal.leaks)]


def minimal_unproved(goals: Collection[Goal], proved: Collection[Goal]) -> list[Goal]:
    return [
        goal
        for goal in goals
        if goal not in proved and all(fewer in proved for fewer in _slightly_fewer_leaks(goal))
    ]
