"""Measures rows on a simulated target."""

from collections.abc import Sequence

from mirrorball.bench.record import record
from mirrorball.bench.simulated import Measurement, measure, portable_row
from mirrorball.support.progress import progress
from mirrorball.targets.chip import Chip, TimingRules


def measure_rows(chip: Chip, names: Sequence[str], rules: TimingRules) -> dict[str, Measurement]:
    """Instructions cannot be compared with a peer's cycles, so they get the portable C's."""
    priced, measured = chip.under(rules), {}
    for name in progress(names, len(names), f"Measuring on {chip.name}"):
        measured[name] = measure(priced, name)
        if chip.counts_instructions:
            measured[portable_row(name)] = measure(priced.portable, name)
    return measured


def record_rows(chip: Chip, names: Sequence[str], rules: TimingRules) -> dict[str, Measurement]:
    """Records them under all of the chip's rules, and returns them under these."""
    measured = {}
    for each in chip.timings:
        measured[each] = measure_rows(chip, names, each)
        record(chip.name, {name: row.figures for name, row in measured[each].items()}, each)
    return measured[rules]
