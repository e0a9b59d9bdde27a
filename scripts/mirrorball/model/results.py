"""What a prover found: for one lemma, in one run on a model, and about a whole protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from mirrorball_ref.modes import Mode

from .steps import Step


class LemmaStatus(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class LemmaResult(BaseModel):
    finding: LemmaStatus
    trace: list[Step] = []


class Entry(BaseModel):
    """One run of a prover on one model, as the ledger holds it."""

    generated_by: str = "mirrorball prove"
    format_version: Literal[1] = 1
    protocol: str
    dialect: str | None
    mode: Mode | None = None
    prover: str
    version: str
    patches: str | None
    machine: str
    model_sha256: str
    is_attack_search: bool
    has_ephemeral_leaks: bool = False
    cpu_seconds: float
    peak_megabytes: int
    failure: str | None = None
    lemmas: dict[str, LemmaResult]

    @property
    def stem(self) -> str:
        parts = [
            self.protocol,
            None if self.dialect == "spec" else self.dialect,
            self.mode,
            "ephemeral" if self.has_ephemeral_leaks else None,
            "attacks" if self.is_attack_search else None,
        ]
        return ".".join(filter(None, parts))

    def to_json(self) -> str:
        """One lemma a line."""
        head = self.model_dump_json(exclude={"lemmas"})[:-1]
        lemmas = ",\n".join(
            f'"{name}":{result.model_dump_json(exclude_defaults=True)}'
            for name, result in self.lemmas.items()
        )
        return f'{head},"lemmas":{{\n{lemmas}\n}}}}\n'


@dataclass(frozen=True)
class ProverRun:
    entry: Entry
    archive: Path | None = None  # the prover's raw output, if it was kept
    has_crashed: bool = False
    shared_by: int = 1  # how many models the run checked; the entry's time is that of them all

    @property
    def trouble(self) -> str:
        """Why a failed run decided nothing."""
        entry, where = self.entry, f"; see {self.archive}" if self.archive else ""
        return f"{entry.prover} on {entry.stem}: {entry.failure}{where}"


class Origin(Enum):
    FRESH = "run just now"
    CACHED = "run on this machine, some from the cache"
    RECORDED = "recorded in the ledger, not run"


@dataclass(frozen=True)
class ProverResults:
    """All that one prover says about one protocol."""

    prover: str
    title: str
    runs: Sequence[ProverRun]
    origin: Origin
    can_refute: bool = True  # or else it only proves, and leaves the rest to the attack search

    @property
    def version(self) -> str:
        return self.runs[0].entry.version

    def lemmas(self, status: LemmaStatus) -> dict[str, ProverRun]:
        """A failed run says nothing, and an attack search proves nothing."""
        found: dict[str, ProverRun] = {}
        for run in self.runs:
            if run.entry.failure or (run.entry.is_attack_search and status is LemmaStatus.PROVED):
                continue
            found |= {name: run for name, its in run.entry.lemmas.items() if its.finding is status}
        return found
