"""`vectors check --json` and `conform --json`."""

from dataclasses import asdict

from mirrorball.conformance.check import STATUSES, with_status
from mirrorball.workflows.vectors import Checked


def checked_json(checked: Checked) -> dict[str, object]:
    return {
        **{status: len(with_status(checked.results, status)) for status in STATUSES},
        "failures": list(map(asdict, with_status(checked.results, "failed"))),
        "policies": checked.policies,
        "hints": checked.hints,
        "skips": list(map(asdict, checked.skips)),
        "not_excluded": list(map(asdict, checked.gaps)),
        "unchecked": checked.unchecked,
    }
