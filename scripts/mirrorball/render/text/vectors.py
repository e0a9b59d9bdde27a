"""The results of checking vectors, for a reader."""

from collections import Counter
from collections.abc import Sequence

from mirrorball.conformance.check import STATUSES, with_status
from mirrorball.workflows.vectors import Checked

from .console import say

_FAILURES_SHOWN, _SCOPES_SHOWN = 20, 6


def _where(scopes: Sequence[str]) -> str:
    hidden = len(scopes) - _SCOPES_SHOWN
    more = f" and {hidden} more" if hidden > 0 else ""
    return f" (in {', '.join(scopes[:_SCOPES_SHOWN])}{more})" if scopes else ""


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
    for skip in checked.skips:
        say(f"{skip.count} skipped as {skip.reason}{_where(skip.scopes)}")
    if checked.gaps:
        say("So a pass does not exclude an implementation that:")
    for gap in checked.gaps:
        say(f"  {gap.fault}{_where(gap.scopes)}")
    for policy in checked.policies:
        say(f"Policy: {policy}")
    say(", ".join(f"{len(with_status(checked.results, each))} {each}" for each in STATUSES))
