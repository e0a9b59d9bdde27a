"""Drives someone else's implementation through the vectors."""

from collections.abc import Sequence
from contextlib import closing

from mirrorball.conformance.check import check_vectors
from mirrorball.conformance.format import AnyVector, load_vectors
from mirrorball.conformance.generate import generate_vectors
from mirrorball.conformance.must_fail import must_fail_sample
from mirrorball.families.lookup import patterns_from
from mirrorball.support.paths import VECTORS
from mirrorball.support.progress import progress
from mirrorball.targets.adapter import Adapter
from mirrorball_ref.dialects import Dialect

from .vectors import Checked


def conform(
    command: Sequence[str], dialect: Dialect, names: Sequence[str], seconds: float
) -> Checked:
    cases: list[AnyVector | None] = []
    for name in ("primitives", "curves"):
        cases += load_vectors(VECTORS / f"{name}.json").vectors
    for pattern in patterns_from(names, dialect):
        cases += generate_vectors(pattern, dialect)
    cases += must_fail_sample(dialect)
    with closing(Adapter(command, seconds)) as adapter:
        checks = check_vectors("", dict(enumerate(cases, start=1)), dialect, adapter, workers=1)
        return Checked(list(progress(checks, len(cases), "Checking")))
