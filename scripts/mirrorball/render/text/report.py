"""What `report` and `summary` print."""

from pathlib import Path

from mirrorball.render.html.site import evidence_lines
from mirrorball.workflows.report.contents import Contents
from mirrorball.workflows.report.findings import findings

from .attacks import show_attempts
from .console import new_table, say, show


def show_report(contents: Contents, front_page: Path) -> None:
    count = len(contents.reports)
    others = sum(
        d.protocol.dialect_name not in (None, contents.dialect.name) for d in contents.reports
    )
    samples = f", and of {others} patterns in other dialects" * (others > 0)
    say(f"Analysis of {count - others} protocol{'s' * (count - others != 1)}{samples}", "bold")
    for line in evidence_lines(contents):
        say(line)
    say()
    table = new_table("Rank", "Finding", "Cases")
    for finding in findings(contents):
        table.add_row(finding.rank.name.lower(), finding.title, str(len(finding.links)))
    show(table)
    if contents.attempts:
        say("The JKA paper's attack on P05", "bold")
        show_attempts(contents.attempts)
    for target in dict.fromkeys(status.target for status in contents.vectors):
        statuses = [status for status in contents.vectors if status.target == target]
        if absence := next((status.absence for status in statuses if status.absence), None):
            say(f"Vectors on {target}: not checked. {absence}.")
            continue
        passed, skipped = sum(s.passed for s in statuses), sum(s.skipped for s in statuses)
        failed = sum(len(status.failures) for status in statuses)
        notes = " (a sample)" * any(status.is_sample for status in statuses)
        notes += " (reused)" * any(status.is_reused for status in statuses)
        say(f"Vectors on {target}: {passed} passed, {failed} failed, {skipped} skipped{notes}")
    say()
    say(f"The report: {front_page.absolute()}", "bold")
