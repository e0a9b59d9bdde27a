"""What the runner needs from a prover."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Protocol, runtime_checkable

from mirrorball.model.results import LemmaResult
from mirrorball.support.programs import Program

OUTPUT = "output.txt"


class UnusableOutputError(Exception):
    """Nothing in this output may be believed, and the prover counts as having crashed."""


class ProverWarningError(UnusableOutputError):
    """The prover ran to its end, but doubts the model. That decides nothing, and is no crash."""


class AttackSearch(Enum):
    """Which attacks a prover finds only in a second model, one with a weaker attacker."""

    NONE = auto()
    LATE_LEAKS = auto()
    ALL = auto()


@dataclass(frozen=True)
class Language:
    """How a prover's models are written."""

    templates: Path  # a folder with a template for each family that it covers: pattern.j2, jka.j2
    comment: re.Pattern[str]
    lemma: re.Pattern[str]  # matches the text of one lemma, with its name as group 1
    attack_search: AttackSearch = AttackSearch.NONE
    # A model only runs a checker that is proved sound. That is fast enough for every goal and
    # every set of leaks, and it refutes nothing.
    runs_a_checker: bool = False
    # The arguments with which the prover finds the libraries that a model's text imports.
    load_path: Callable[[str], list[str]] = lambda _text: []
    libraries: Sequence[Path] = ()  # the sources of those libraries
    # The names of the lemmas in a user's text, in order. ValueError says why they cannot be told.
    lemma_names: Callable[[str], list[str]] = lambda _text: []

    def has_template(self, name: str) -> bool:
        return (self.templates / name).is_file()


class Prover(Protocol):
    """To add a prover, write a class with these members and list it in PROVERS."""

    name: str
    title: str
    suffix: str
    program: Program
    language: Language

    def version(self) -> str:
        """Raises MissingProgramError if what is installed is too old to use."""

    def command(self, model: str) -> list[str]:
        """Run in a folder of its own, with its output sent to the file OUTPUT."""

    def parse(self, lemmas: Sequence[str], files: Mapping[str, str]) -> dict[str, LemmaResult]:
        """One result for each lemma, from the files left by a run that exited with 0."""


@runtime_checkable
class DescribesItsBuild(Protocol):
    """A prover that says, in every run, enough to tell whether the ledger may have its results."""

    def description(self) -> str:
        """What the installed program says about itself."""

    def objection(self, output: str, patches: str | None) -> str | None:
        """Why the build that printed `output` must not be recorded, if there is a reason."""
