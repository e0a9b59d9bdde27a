"""core/benchmarks.json: the figures of the simulated targets, which no change may worsen."""

from typing import Literal

from pydantic import BaseModel

from mirrorball.support.files import write_atomically
from mirrorball.support.paths import CORE
from mirrorball.targets.machine import TimingRules

PATH = CORE / "benchmarks.json"


class Figures(BaseModel, frozen=True):
    cycles: int
    flash: int
    ram: int


class _Record(BaseModel):
    generated_by: str = "mirrorball bench --record"
    format_version: Literal[1] = 1
    targets: dict[str, dict[str, Figures]]
    # The cycles under other rules, where they differ: by rules, then target, then row.
    timings: dict[TimingRules, dict[str, dict[str, int]]] = {}


def _read() -> _Record:
    return _Record.model_validate_json(PATH.read_bytes())


def recorded(rules: TimingRules = TimingRules.USUAL) -> dict[str, dict[str, Figures]]:
    whole = _read()
    for target, rows in whole.timings.get(rules, {}).items():
        for name, cycles in rows.items():
            usual = whole.targets[target][name]
            whole.targets[target][name] = usual.model_copy(update={"cycles": cycles})
    return whole.targets


def record(target: str, rows: dict[str, Figures], rules: TimingRules = TimingRules.USUAL) -> None:
    whole = _read()
    if rules is TimingRules.USUAL:
        whole.targets.setdefault(target, {}).update(rows)
    else:
        cycles = whole.timings.setdefault(rules, {}).setdefault(target, {})
        cycles.update({name: figures.cycles for name, figures in rows.items()})
    write_atomically(PATH, f"{whole.model_dump_json(indent=1)}\n".encode())
