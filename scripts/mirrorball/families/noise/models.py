"""A pattern's model for a checker: its instance of the theorems in Coq."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from mirrorball.model.prover_model import SANITY, Model
from mirrorball.provers import language_of
from mirrorball.provers.templates import render_model

from .coq_terms import coq_goal, coq_header, coq_script
from .goals import Goal
from .script import Script
from .sentences import sentence_of


@dataclass(frozen=True)
class Instance:
    """One pattern in a checker's model. `prefix` starts the names of all that is its own."""

    script: Script
    goals: Mapping[str, Goal]
    leakless_goals: Sequence[Goal]  # for each, Coq finds the largest harmless sets of leaks
    prefix: str = ""

    # What the library calls its checker, its test of validity, its goals and their names.
    checker: ClassVar[str] = "check"
    validity: ClassVar[str] = "valid"
    goal_type: ClassVar[str] = "goal"
    namer: ClassVar[str] = "name_of"

    @property
    def lemmas(self) -> list[str]:
        return [self.prefix + name for name in self.goals]

    @property
    def header(self) -> str:
        return coq_header(self.script)

    @property
    def term(self) -> str:
        return coq_script(self.script)

    def stated(self, goal: Goal) -> tuple[str, str]:
        """In words, and in Coq."""
        return str(sentence_of(self.script, goal)), coq_goal(self.script, goal)

    def with_most_leaks(self, goal: Goal) -> str:
        return f"with_most_leaks (check {self.prefix}protocol) ({coq_goal(self.script, goal)})"


def _stated(instance: Instance, selected: set[str]) -> dict[str, object]:
    prefix, is_whole = instance.prefix, selected.issuperset(instance.lemmas)
    return {
        "script": instance.script,
        "prefix": prefix,
        "term": instance.term,
        "goals": [
            (prefix + name, *instance.stated(goal))
            for name, goal in instance.goals.items()
            if prefix + name in selected
        ],
        "leak_searches": [instance.with_most_leaks(g) for g in instance.leakless_goals if is_whole],
    }


def checker_models(name: str, instances: Sequence[Instance], prover: str) -> list[Model]:
    language = language_of(prover)

    def render(selected: Collection[str]) -> str:
        stated = [_stated(instance, set(selected)) for instance in instances]
        return render_model(prover, "pattern.j2", name=name, library=instances[0], instances=stated)

    lemmas = (SANITY, *(lemma for each in instances for lemma in each.lemmas))
    is_covered = language.runs_a_checker and language.has_template("pattern.j2")
    return [Model(prover, lemmas, render, comment=language.comment)] if is_covered else []
