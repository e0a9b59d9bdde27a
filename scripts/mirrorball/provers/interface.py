"""What the runner needs from a prover."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Protocol

from pydantic import BaseModel

from mirrorball.model.steps import Step
from mirrorball.support.programs import Program

OUTPUT = "output.txt"


class LemmaStatus(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


Finding = LemmaStatus  # its name in the first release, which outside provers use


class LemmaResult(BaseModel):
    finding: LemmaStatus
    trace: list[Step] = []


class UnusableOutputError(Exception):
    """Nothing in this output may be believed."""


class Prover(Protocol):
    name: str
    title: str
    suffix: str
    program: Program

    def version(self) -> str: ...

    def command(self, model: str) -> list[str]:
        """Run in a folder of its own, with its output sent to the file OUTPUT."""

    def parse(self, lemmas: Sequence[str], files: Mapping[str, str]) -> dict[str, LemmaResult]:
        """One result for each lemma, from the files left by a run that exited with 0."""
