"""`analyze` for a reader: one protocol of a family in full, or several side by side."""

from collections.abc import Sequence

from mirrorball.model.analysis import Analysis, Decision
from mirrorball.model.explanation import Cell, Phrase, Table, cells
from mirrorball.render.summary import summary_lines
from mirrorball.workflows.analyze import AnalysedProtocol

from .console import say
from .tables import show_section, show_table


def show_analyses(analysed: Sequence[AnalysedProtocol], lists_claims: bool) -> None:
    families: dict[str, list[AnalysedProtocol]] = {}
    for each in analysed:
        families.setdefault(each.explanation.family, []).append(each)
    for members in families.values():
        if len(members) == 1:
            _show_in_full(members[0], lists_claims)
            continue
        _compare(members)
        for member in members if lists_claims else ():
            _show_heading(member)
            _list_claims(member)
    for caveat in dict.fromkeys(line for each in analysed for line in each.explanation.caveats):
        say(caveat)
    for line in summary_lines([each.analysis for each in analysed]):
        say(line)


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


def _compare(members: Sequence[AnalysedProtocol]) -> None:
    comparisons = [member.explanation.comparison for member in members]
    subject = comparisons[0].subject
    headings = list(dict.fromkeys(heading for each in comparisons for heading in each.entries))
    names = [member.protocol.name for member in members]
    entries: list[list[Cell]] = [
        [[each.entries.get(heading, Phrase("n/a"))] for heading in headings] for each in comparisons
    ]
    if comparisons[0].is_a_column:
        names, headings = headings, [name.replace("-", "-\n") for name in names]
        entries = list(map(list, zip(*entries, strict=True)))
    rows = [cells(name) + row for name, row in zip(names, entries, strict=True)]
    show_table(Table([subject, *headings], rows))
    for line in dict.fromkeys(line for each in comparisons for line in each.legend):
        say(line)
    say()


def _evidence(analysis: Analysis, decision: Decision) -> str:
    titles = {results.prover: results.title for results in analysis.prover_results}
    cited = [
        titles.get(item.kind, "executed attack") + (" (recorded)" if item.recorded else "")
        for item in decision.evidence
    ]
    silent = [f"undecided by {titles[prover]}" for prover in decision.silent_provers]
    return ", ".join(cited + silent)


def _list_claims(analysed: AnalysedProtocol) -> None:
    rows = []
    for decision in analysed.analysis.decisions:
        claim, verdict = decision.claim, Phrase(decision.verdict, decision.verdict)
        evidence = _evidence(analysed.analysis, decision)
        rows.append([*cells(claim.id), [verdict], *cells(evidence, claim.statement)])
    show_table(Table(["Claim", "Verdict", "Evidence", "Statement"], rows))
    for claim_id, note in analysed.explanation.claim_notes.items():
        say(f"{claim_id}: {note}")
