"""core/benchmarks.json: the figures of the simulated targets, which no change may worsen."""

from typing import Literal

from pydantic import BaseModel

from mirrorball.support.files import write_atomically
from mirrorball.support.paths import CORE

PATH = CORE / "benchmarks.json"


class Figures(BaseModel, frozen=True):
    cycles: int
    flash: int
    ram: int


class _Record(BaseModel):
    generated_by: str = "mirrorball bench --record"
    format_version: Literal[1] = 1
    targets: dict[str, dict[str, Figures]]


def recorded() -> dict[str, dict[str, Figures]]:
    return _Record.model_validate_json(PATH.read_bytes()).targets


def record(target: str, rows: dict[str, Figures]) -> None:
    targets = recorded()
    targets[target] = targets.get(target, {}) | rows
    write_atomically(PATH, f"{_Record(targets=targets).model_dump_json(indent=1)}\n".encode())
