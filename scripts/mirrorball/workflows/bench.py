"""Measures rows on a simulated target."""

from collections.abc import Sequence

from mirrorball.bench.record import record
from mirrorball.bench.simulated import Measurement, measure, portable_row
from mirrorball.support.progress import progress
from mirrorball.targets import SIMULATED
from mirrorball.targets.machine import TimingRules


def measure_rows(target: str, names: Sequence[str], rules: TimingRules) -> dict[str, Measurement]:
    """Instructions cannot be compared with a peer's cycles, so they get the portable C's."""
    priced, measured = SIMULATED[target].under(rules), {}
    for name in progress(names, len(names), f"Measuring on {target}"):
        measured[name] = measure(priced, name)
        if priced.counts_instructions:
            measured[portable_row(name)] = measure(priced.portable, name)
    return measured


def record_rows(target: str, names: Sequence[str], rules: TimingRules) -> dict[str, Measurement]:
    """Records them under all of the target's rules, and returns them under these."""
    SIMULATED[target].under(rules)  # refuses rules that it does not have
    measured = {}
    for each in (TimingRules.STRICT, *SIMULATED[target].other_rules):
        measured[each] = measure_rows(target, names, each)
        record(target, {name: row.figures for name, row in measured[each].items()}, each)
    return measured[rules]
