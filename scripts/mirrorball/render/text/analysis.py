"""`analyze` for a reader: one protocol of a family in full, or several side by side."""

from collections.abc import Sequence

from mirrorball.model.analysis import Analysis, Decision
from mirrorball.model.explanation import Cell, Phrase, Table, cells
from mirrorball.render.summary import summary_lines
from mirrorball.support.warnings import warn
from mirrorball.workflows.analyze import AnalysedProtocol
from mirrorball.workflows.compare import ABSENT, Differences, Meeting, by_family, titles

from .console import say
from .tables import show_section, show_table


def show_analyses(analysed: Sequence[AnalysedProtocol], lists_claims: bool) -> None:
    for members in by_family(analysed):
        if len(members) == 1:
            _show_in_full(members[0], lists_claims)
            continue
        compare(members)
        for member in members if lists_claims else ():
            _show_heading(member)
            _list_claims(member)
    _show_footing(analysed)


def show_differences(groups: Sequence[Differences]) -> None:
    for group in groups:
        if group.rows:
            rows = [cells(name) + [[each] for each in row] for name, row in group.rows.items()]
            show_table(Table(["", *titles(group.members)], rows))
    alike = [group.members for group in groups if not group.rows]
    if names := dict.fromkeys(each.protocol.name for members in alike for each in members):
        say(f"No difference: {', '.join(names)}.")
    analysed = [member for group in groups for member in group.members]
    _show_legends(analysed)
    _show_footing(analysed)


def show_requirement(meeting: Meeting, is_beside_json: bool) -> None:
    if meeting.proved and not is_beside_json:
        say(f"Every required claim holds for: {', '.join(meeting.proved)}.")
    if meeting.unchecked:
        line = f"Not checked for a required claim that they lack: {', '.join(meeting.unchecked)}."
        (warn if is_beside_json else say)(line)


def show_caveats(analysed: Sequence[AnalysedProtocol]) -> None:
    for caveat in dict.fromkeys(line for each in analysed for line in each.explanation.caveats):
        say(caveat)


def _show_footing(analysed: Sequence[AnalysedProtocol]) -> None:
    show_caveats(analysed)
    for line in summary_lines([each.analysis for each in analysed]):
        say(line)


def _show_legends(analysed: Sequence[AnalysedProtocol]) -> None:
    legends = (each.explanation.comparison.legend for each in analysed)
    for line in dict.fromkeys(line for legend in legends for line in legend):
        say(line)
    say()


def _show_heading(analysed: AnalysedProtocol) -> None:
    say(f"{analysed.protocol.name} is {analysed.explanation.summary}.", "bold")
    say()


def _show_in_full(analysed: AnalysedProtocol, lists_claims: bool) -> None:
    sections = analysed.explanation.sections
    _show_heading(analysed)
    if lists_claims or not any(section.table for section in sections):
        _list_claims(analysed)
    for section in sections:
        show_section(section)


def compare(members: Sequence[AnalysedProtocol]) -> None:
    comparisons = [member.explanation.comparison for member in members]
    subject = comparisons[0].subject
    headings = list(dict.fromkeys(heading for each in comparisons for heading in each.entries))
    names = titles(members)
    entries: list[list[Cell]] = [
        [[each.entries.get(heading, ABSENT)] for heading in headings] for each in comparisons
    ]
    if comparisons[0].is_a_column:
        names, headings = headings, [name.replace("-", "-\n") for name in names]
        entries = list(map(list, zip(*entries, strict=True)))
    rows = [cells(name) + row for name, row in zip(names, entries, strict=True)]
    show_table(Table([subject, *headings], rows))
    _show_legends(members)


def evidence_of(analysis: Analysis, decision: Decision) -> str:
    provers = {results.prover: results.title for results in analysis.prover_results}
    cited = [
        provers.get(item.kind, "executed attack") + (" (recorded)" if item.recorded else "")
        for item in decision.evidence
    ]
    silent = [f"undecided by {provers[prover]}" for prover in decision.silent_provers]
    return ", ".join(cited + silent)


def _list_claims(analysed: AnalysedProtocol) -> None:
    rows = []
    for decision in analysed.analysis.decisions:
        claim, verdict = decision.claim, Phrase(decision.verdict, decision.verdict)
        evidence = evidence_of(analysed.analysis, decision)
        names = [Phrase(name) for name in (claim.id, claim.alias) if name]
        rows.append([names, [verdict], *cells(evidence, claim.statement)])
    show_table(Table(["Claim", "Verdict", "Evidence", "Statement"], rows))
    for claim_id, note in analysed.explanation.claim_notes.items():
        say(f"{claim_id}: {note}")
