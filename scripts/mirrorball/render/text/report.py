"""What `report` and `summary` print."""

from collections.abc import Sequence
from pathlib import Path

from mirrorball.render.summary import evidence_lines
from mirrorball.support.wording import counted
from mirrorball.workflows.report.audit_status import BuildStatus
from mirrorball.workflows.report.compose import Report
from mirrorball.workflows.report.core_checks import audit_check
from mirrorball.workflows.report.vector_status import BatchResult

from .console import new_table, say, show
from .tables import show_table
from .verify import verification_line


def show_report(report: Report, front_page: Path) -> None:
    contents = report.contents
    dialects = [each.protocol.dialect_name for each in contents.reports]
    others = sum(dialect not in (None, contents.dialect.name) for dialect in dialects)
    samples = f", and of {counted(others, 'pattern')} in other dialects" if others else ""
    say(f"Analysis of {counted(len(dialects) - others, 'protocol')}{samples}", "bold")
    for line in evidence_lines(contents):
        say(line)
    if remarked := [each.title for each in contents.reports if each.protocol.remarks]:
        say(f"Not as published: {', '.join(remarked)}.")
    say()
    table = new_table("Rank", "Finding", "Cases")
    for finding in report.findings:
        table.add_row(finding.topic.rank.name.lower(), finding.topic.title, str(len(finding.links)))
    show(table)
    for study in contents.case_studies:
        say(f"{study.title} on {study.protocol_name}", "bold")
        show_table(study.table)
    for target in dict.fromkeys(batch.target for batch in contents.vectors):
        _show_vectors(target, [batch for batch in contents.vectors if batch.target == target])
    for verification in contents.proofs:
        say(verification_line(verification))
    for build in contents.audits:
        say(_audit_line(build))
    say()
    say(f"The report: {front_page.absolute()}", "bold")


def _show_vectors(target: str, batches: Sequence[BatchResult]) -> None:
    if absence := next((batch.absence for batch in batches if batch.absence), None):
        say(f"Vectors on {target}: not checked. {absence}.")
        return
    passed = sum(batch.passed for batch in batches)
    failed = sum(len(batch.failures) for batch in batches)
    skipped = sum(batch.skipped for batch in batches)
    sample = " (a sample)" if any(batch.is_sample for batch in batches) else ""
    reused = " (reused)" if any(batch.is_reused for batch in batches) else ""
    say(f"Vectors on {target}: {passed} passed, {failed} failed, {skipped} skipped{sample}{reused}")
    if batches[0].note:
        say(f"{batches[0].note}.")


def _audit_line(build: BuildStatus) -> str:
    reused = " (reused)" if build.is_reused else ""
    absence = f". {build.absence}." if build.absence else ""
    return f"Audit of {build.name}: {audit_check(build).outcome}{reused}{absence}"
