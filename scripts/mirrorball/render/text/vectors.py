"""The results of checking vectors, for a reader."""

from collections import Counter

from mirrorball.conformance.check import STATUSES, with_status
from mirrorball.workflows.vectors import Checked

from .console import say

_FAILURES_SHOWN = 20


def show_checked(checked: Checked) -> None:
    failed = with_status(checked.results, "failed")
    for failure in failed[:_FAILURES_SHOWN]:
        say(str(failure))
    if len(failed) > _FAILURES_SHOWN:
        say("... and more, which --json lists")
        diagnoses = Counter(failure.diagnosis for failure in failed if failure.diagnosis)
        for diagnosis, count in diagnoses.most_common():
            say(f"{count} of the failures: {diagnosis}")
    for hint in checked.hints:
        say(hint)
    skips = Counter(result.reason for result in with_status(checked.results, "skipped"))
    for reason, count in skips.items():
        say(f"{count} skipped as {reason}")
    for policy in checked.policies:
        say(f"Policy: {policy}")
    say(", ".join(f"{len(with_status(checked.results, each))} {each}" for each in STATUSES))
