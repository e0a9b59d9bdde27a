"""The rows of the report's tables of payloads, key leaks, dialects and costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mirrorball.bench.peers import PEERS
from mirrorball.bench.record import recorded
from mirrorball.families.noise.goals import describe_leaks
from mirrorball.families.noise.grades import Grades, payload_grades
from mirrorball.families.noise.leak_sets import PROPERTIES
from mirrorball.model.script import Content
from mirrorball_ref.dialects import SPEC

from .protocol_report import ProtocolReport


@dataclass(frozen=True)
class Payload:
    number: int
    heading: str
    protection: str
    grades: list[Grades]  # with any psk leaked, then with it secret
    leaks: dict[str, list[tuple[str, str | None]]]  # by property: each least set, and its attack


def payloads(report: ProtocolReport) -> Iterator[Payload]:
    if not (script := report.script):
        return
    for number in script.message_numbers:
        leaks: dict[str, list[tuple[str, str | None]]] = {name: [] for name in PROPERTIES}
        for goal in report.analysis.groundwork.breaking_leaks:
            if goal.field.message == number:
                name = report.protocol.goal_name(goal)
                link = report.attack_link(name) if name in report.attacks else None
                text = describe_leaks(goal.leaks, goal.victim())
                leaks[goal.property].append((text if any(goal.leaks) else "needs no leak", link))
        cases = (False, True) if script.pattern.psk_count else (False,)
        yield Payload(
            number,
            script.heading(number) + " (transport)" * script.is_transport(number),
            script.field(number, Content.PAYLOAD).protection.value,
            [payload_grades(report.analysis.verdicts, number, with_psk) for with_psk in cases],
            {name: sorted(sets, key=lambda each: len(each[0])) for name, sets in leaks.items()},
        )


def differences_from_spec(
    reports: Sequence[ProtocolReport],
) -> Iterator[tuple[ProtocolReport, list[str]]]:
    """For each pattern analysed both in `spec` and in another dialect, the claims that differ."""
    specified = {d.script.pattern: d for d in reports if d.script and d.script.dialect == SPEC}
    for report in reports:
        if report.script and (base := specified.get(report.script.pattern, report)) is not report:
            ours, theirs = report.analysis.verdicts, base.analysis.verdicts
            yield report, [claim for claim in ours if ours[claim] is not theirs.get(claim)]


@dataclass(frozen=True)
class Comparison:
    name: str
    source: str
    measures: dict[str, tuple[int, int]]  # ours, and the peer's


def comparisons(target: str) -> Iterator[Comparison]:
    for name, ours in recorded()[target].items():
        if peer := PEERS.get(target, {}).get(name):
            pairs = {
                "cycles": (ours.cycles, peer.cycles),
                "flash": (ours.flash, peer.flash),
                "RAM": (ours.ram, peer.ram),
            }
            known = {measure: (a, b) for measure, (a, b) in pairs.items() if b is not None}
            yield Comparison(name, peer.source, known)
