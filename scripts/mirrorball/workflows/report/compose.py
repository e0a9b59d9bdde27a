"""Puts the report's contents in the order and the groupings in which a reader meets them."""

from collections.abc import Mapping
from dataclasses import dataclass

from mirrorball.bench.record import Counts, Figures, recorded
from mirrorball.conformance.flags import NOTES
from mirrorball.model.explanation import CaseStudy

from .citations import Citation, citations
from .comparison import Column, columns
from .contents import Contents
from .core_checks import TargetChecks, checks_by_target
from .findings import Finding, case_study_page, findings
from .matrix import Grid, grids
from .protocol_report import ProtocolReport
from .tables import (
    DialectDifference,
    PeerComparison,
    differences_from_spec,
    instruction_counts,
    peer_comparisons,
)


@dataclass(frozen=True)
class Report:
    contents: Contents
    findings: list[Finding]
    grids: list[Grid]
    citations: Mapping[ProtocolReport, Mapping[str, list[Citation]]]  # then by claim
    case_studies: Mapping[str, CaseStudy]  # by page
    dialect_differences: list[DialectDifference]
    tested_faults: Mapping[str, str]  # what each flag of the must-fail vectors means
    figures: Mapping[str, Mapping[str, Figures]]  # by target, then by row
    peer_comparisons: Mapping[str, list[PeerComparison]]  # by target
    instruction_counts: Mapping[str, Mapping[str, tuple[Counts, Counts]]]  # by target, then by row
    columns: Mapping[str, Column]  # of the comparison page, by slug
    checks: Mapping[str, TargetChecks]  # by target


def compose(contents: Contents) -> Report:
    figures = recorded()
    return Report(
        contents,
        findings(contents),
        list(grids(contents.reports)),
        {report: citations(report) for report in contents.reports},
        {case_study_page(study): study for study in contents.case_studies},
        list(differences_from_spec(contents.reports)),
        NOTES,
        figures,
        {target: list(peer_comparisons(target)) for target in figures},
        instruction_counts(),
        columns(contents.reports),
        checks_by_target(contents),
    )
