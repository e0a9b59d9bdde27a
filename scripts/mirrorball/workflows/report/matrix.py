"""Arranges every claim of every protocol in two grids, one for each family."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mirrorball.families.agreement.claims import CLAIMS
from mirrorball.families.noise.claims import (
    DESTINATION_GRADES,
    HIDING_LEVELS,
    SOURCE_GRADES,
    hiding_claim_id,
    payload_claim_id,
)
from mirrorball_ref.pattern import Role

from .protocol_report import ProtocolReport

_PAYLOAD_CLAIMS = (
    *(f"source-{grade}" for grade in SOURCE_GRADES),
    *(f"destination-{grade}" for grade in DESTINATION_GRADES),
    "no-replay",
    "no-reflection",
)
_HIDING_CLAIMS = {
    hiding_claim_id(role, level): hiding_claim_id(role, level)
    for role in Role
    for level in HIDING_LEVELS
}


@dataclass(frozen=True)
class GridRow:
    report: ProtocolReport
    note: str
    groups: list[dict[str, str | None]]  # for each column of each group, its claim if it has one


@dataclass(frozen=True)
class Grid:
    family: str
    groups: list[tuple[str, Sequence[str]]]  # each heading, and its columns
    rows: list[GridRow]


def _row(report: ProtocolReport, note: str, groups: list[dict[str, str]]) -> GridRow:
    verdicts = report.analysis.verdicts
    present = [{k: claim if claim in verdicts else None for k, claim in g.items()} for g in groups]
    return GridRow(report, note, present)


def _disco_rows(report: ProtocolReport, payloads: range, has_psk: bool) -> Iterator[GridRow]:
    notes = {False: "psk leaked", True: "psk secret"} if has_psk else {False: ""}
    for with_psk, note in notes.items():
        groups = [{k: payload_claim_id(n, k, with_psk) for k in _PAYLOAD_CLAIMS} for n in payloads]
        yield _row(report, note, [*groups, {} if with_psk else _HIDING_CLAIMS])


def grids(reports: Sequence[ProtocolReport]) -> Iterator[Grid]:
    if julias := [report for report in reports if not report.script]:
        claims = {claim.id: claim.id for claim in CLAIMS}
        yield Grid("JKA", [("Claim", list(claims))], [_row(d, "", [claims]) for d in julias])
    if scripts := {report: report.script for report in reports if report.script}:
        payloads = max((script.message_numbers for script in scripts.values()), key=len)
        rows = [
            row
            for report, script in scripts.items()
            for row in _disco_rows(report, payloads, script.pattern.psk_count > 0)
        ]
        groups = [(f"Payload {number}", _PAYLOAD_CLAIMS) for number in payloads]
        yield Grid("Disco", [*groups, ("Identity", list(_HIDING_CLAIMS))], rows)
