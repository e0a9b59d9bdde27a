"""core/benchmarks.json: the figures of the simulated targets, which no change may worsen."""

from typing import Literal

from pydantic import BaseModel

from mirrorball.support.files import write_atomically
from mirrorball.support.paths import CORE
from mirrorball.targets import SIMULATED
from mirrorball.targets.machine import TimingRules

PATH = CORE / "benchmarks.json"


class Figures(BaseModel, frozen=True):
    cycles: int
    flash: int
    ram: int


class Counts(BaseModel, frozen=True):
    """The figures of a target that has no timing rules."""

    instructions: int
    flash: int
    ram: int

    @classmethod
    def of(cls, figures: Figures) -> "Counts":
        return cls(instructions=figures.cycles, flash=figures.flash, ram=figures.ram)


class _Record(BaseModel):
    generated_by: str = "mirrorball bench --record"
    format_version: Literal[1] = 1
    targets: dict[str, dict[str, Figures]]
    # The cycles under other rules, where they differ: by rules, then target, then row.
    timings: dict[TimingRules, dict[str, dict[str, int]]] = {}
    # Apart from the rest, so that nothing takes them for cycles.
    counts: dict[str, dict[str, Counts]] = {}


def _read() -> _Record:
    return _Record.model_validate_json(PATH.read_bytes())


def recorded(rules: TimingRules = TimingRules.USUAL) -> dict[str, dict[str, Figures]]:
    whole = _read()
    for target, rows in whole.timings.get(rules, {}).items():
        for name, cycles in rows.items():
            usual = whole.targets[target][name]
            whole.targets[target][name] = usual.model_copy(update={"cycles": cycles})
    return whole.targets


def recorded_counts() -> dict[str, dict[str, Counts]]:
    return _read().counts


def record(target: str, rows: dict[str, Figures], rules: TimingRules = TimingRules.USUAL) -> None:
    whole = _read()
    if SIMULATED[target].counts_instructions:
        counts = whole.counts.setdefault(target, {})
        counts.update({name: Counts.of(figures) for name, figures in rows.items()})
    elif rules is TimingRules.USUAL:
        whole.targets.setdefault(target, {}).update(rows)
    else:
        cycles = whole.timings.setdefault(rules, {}).setdefault(target, {})
        cycles.update({name: figures.cycles for name, figures in rows.items()})
    write_atomically(PATH, f"{whole.model_dump_json(indent=1)}\n".encode())
