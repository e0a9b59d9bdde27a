"""`bench --json`."""

from collections.abc import Mapping
from dataclasses import asdict

from mirrorball.bench.host import Time
from mirrorball.bench.record import Counts
from mirrorball.bench.simulated import Measurement
from mirrorball.targets.chip import Chip


def host_json(times: Mapping[str, Time]) -> dict[str, object]:
    return {name: asdict(time) | {"flash": None, "ram": None} for name, time in times.items()}


def simulated_json(
    chip: Chip, measured: Mapping[str, Measurement], with_profile: bool
) -> dict[str, object]:
    rows: dict[str, object] = {}
    for name, measurement in measured.items():
        profile = {"profile": measurement.profile} if with_profile else {}
        figures = measurement.figures.model_dump()
        if chip.counts_instructions:
            figures = {"cycles": None} | Counts.of(measurement.figures).model_dump()
        rows[name] = figures | profile
    return rows
