"""core/benchmarks.json: the figures of the simulated targets, which no change may worsen."""

from typing import Literal

from pydantic import BaseModel

from mirrorball.support.files import write_atomically
from mirrorball.support.paths import CORE
from mirrorball.targets import CHIPS
from mirrorball.targets.chip import TimingRules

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
    format_version: Literal[1, 2] = 2
    targets: dict[str, dict[str, Figures]]
    # The cycles under other rules, where they differ: by rules, then target, then row.
    timings: dict[str, dict[str, dict[str, int]]] = {}
    # Apart from the rest, so that nothing takes them for cycles.
    counts: dict[str, dict[str, Counts]] = {}


def _with_cycles(rows: dict[str, Figures], cycles: dict[str, int]) -> dict[str, Figures]:
    return rows | {name: rows[name].model_copy(update={"cycles": n}) for name, n in cycles.items()}


def _migrate(whole: _Record) -> None:
    """Version 1 has Cortex-M4's strict cycles apart, and more lenient ones among its figures."""
    for target, cycles in whole.timings.pop(TimingRules.STRICT, {}).items():
        rows = whole.targets[target]
        whole.timings.setdefault("lenient", {})[target] = {n: rows[n].cycles for n in cycles}
        whole.targets[target] = _with_cycles(rows, cycles)
    whole.format_version = 2


def _read() -> _Record:
    whole = _Record.model_validate_json(PATH.read_bytes())
    if whole.format_version == 1:
        _migrate(whole)
    return whole


def recorded(rules: TimingRules = TimingRules.STRICT) -> dict[str, dict[str, Figures]]:
    whole = _read()
    for target, cycles in whole.timings.get(rules, {}).items():
        whole.targets[target] = _with_cycles(whole.targets[target], cycles)
    return whole.targets


def recorded_counts() -> dict[str, dict[str, Counts]]:
    return _read().counts


def record(target: str, rows: dict[str, Figures], rules: TimingRules = TimingRules.STRICT) -> None:
    whole = _read()
    if CHIPS[target].counts_instructions:
        counts = whole.counts.setdefault(target, {})
        counts.update({name: Counts.of(figures) for name, figures in rows.items()})
    elif rules is TimingRules.STRICT:
        whole.targets.setdefault(target, {}).update(rows)
    else:
        cycles = whole.timings.setdefault(rules, {}).setdefault(target, {})
        cycles.update({name: figures.cycles for name, figures in rows.items()})
    write_atomically(PATH, f"{whole.model_dump_json(indent=1)}\n".encode())
