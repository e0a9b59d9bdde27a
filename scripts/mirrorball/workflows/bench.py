"""Measures rows on a simulated target."""

from collections.abc import Sequence

from mirrorball.bench.record import record
from mirrorball.bench.simulated import Measurement, measure
from mirrorball.support.progress import progress
from mirrorball.targets import SIMULATED


def measure_rows(target: str, names: Sequence[str], records: bool) -> dict[str, Measurement]:
    rows = progress(names, len(names), f"Measuring on {target}")
    measured = {name: measure(SIMULATED[target], name) for name in rows}
    if records:
        record(target, {name: each.figures for name, each in measured.items()})
    return measured
