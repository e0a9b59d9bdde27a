"""What the report's comparison page lets a reader set side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from mirrorball.targets.chips import USUAL_CHIP
from mirrorball.workflows.compare import priced_targets, with_costs

from .protocol_report import ProtocolReport


@dataclass(frozen=True)
class Column:
    title: str
    page: str
    family: str
    legend: Sequence[str]
    figures: dict[str, str]  # by heading
    # By a name that means the same in every member of the family: its own name, and its verdict.
    claims: dict[str, tuple[str, str]]
    stand_ins: dict[str, tuple[str, str]]  # shown only beside a protocol that has the claim


def _heading(name: str) -> str:
    """Without the brackets that set a figure apart from claims, so that families share a row."""
    name = name.strip("()")
    return name[0].upper() + name[1:]


def columns(reports: Sequence[ProtocolReport]) -> dict[str, Column]:
    """By each one's slug."""
    found = {}
    for report in with_costs(reports, USUAL_CHIP) if USUAL_CHIP in priced_targets() else reports:
        comparison, verdicts = report.explanation.comparison, report.analysis.verdicts
        own = {claim.alias or claim.id: claim.id for claim in report.analysis.claims}
        found[report.slug] = Column(
            report.title,
            report.page,
            report.explanation.family,
            comparison.legend,
            {
                _heading(name): entry.text
                for name, entry in comparison.entries.items()
                if name not in own
            },
            {name: (claim, verdicts[claim]) for name, claim in own.items()},
            {
                name: (claim, verdicts[claim])
                for name, claim in comparison.stand_ins.items()
                if claim in own.values()
            },
        )
    return found
