"""A pattern's model for a checker: its instance of the theorems in Coq."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from mirrorball.model.script import Script
from mirrorball.provers.templates import render_model

from .coq_terms import coq_goal, coq_header, coq_script, coq_under_every_leak
from .goals import Goal, describe_goal
from .leak_sets import leak_families


@dataclass(frozen=True)
class Instance:
    """One pattern in a checker's model. `prefix` starts the names of all that is its own."""

    script: Script
    goals: Mapping[str, Goal]
    leak_goals: Mapping[str, Goal]  # all of `every_leak_goal`, which may repeat some of `goals`
    prefix: str = ""

    # What the library calls its checker, its test of validity and its type of goals.
    checker: ClassVar[str] = "check"
    validity: ClassVar[str] = "valid"
    goal_type: ClassVar[str] = "goal"

    @property
    def lemmas(self) -> list[str]:
        return [self.prefix + name for name in (*self.goals, *self.leak_goals)]

    @property
    def header(self) -> str:
        return coq_header(self.script.dialect)

    @property
    def term(self) -> str:
        return coq_script(self.script)

    def stated(self, goal: Goal) -> tuple[str, str]:
        """In words, and in Coq."""
        return describe_goal(goal), coq_goal(self.script, goal)

    def under_every_leak(self, goal: Goal) -> str:
        return coq_under_every_leak(self.script, goal)


def _stated(instance: Instance, selected: set[str]) -> dict[str, object]:
    """Reading a goal takes Coq longer than checking it, so it lists the sets of leaks itself."""
    prefix = instance.prefix
    is_whole = selected.issuperset(instance.lemmas)
    listed = [*instance.goals.items(), *(() if is_whole else instance.leak_goals.items())]
    families = leak_families(instance.leak_goals.values()) if is_whole else []
    return {
        "script": instance.script,
        "prefix": prefix,
        "term": instance.term,
        "goals": [
            (prefix + name, *instance.stated(goal))
            for name, goal in listed
            if prefix + name in selected
        ],
        "families": list(map(instance.under_every_leak, families)),
    }


def checker_model(
    name: str, instances: Sequence[Instance], prover: str, selected: Collection[str]
) -> str:
    stated = [_stated(instance, set(selected)) for instance in instances]
    return render_model(prover, "disco.j2", name=name, library=instances[0], instances=stated)
