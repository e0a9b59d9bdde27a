"""What the report shows of the transport modes: a few patterns, each in every mode."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mirrorball.model.explanation import Cell, Phrase
from mirrorball.model.steps import DEFAULT_SEED, Attack
from mirrorball.protocol import AnyProtocol
from mirrorball.provers import DEFAULT_PROVER, PROVERS
from mirrorball.support.paths import MODELS, PROOFS
from mirrorball.support.reuse import ResultCache
from mirrorball.workflows.analyze import AnalysedProtocol, analyse_together
from mirrorball.workflows.attack import find_attacks


@dataclass(eq=False)
class ModeReport(AnalysedProtocol):
    """One pattern in one mode, and its first transport payload."""

    verdicts: Mapping[str, Cell]  # by heading
    notes: Sequence[Phrase]
    attacks: Mapping[str, Attack]  # those that the verdicts and the notes name

    @property
    def title(self) -> str:
        return f"{self.protocol.name} ({self.protocol.dialect_name}), {self.protocol.mode}"

    @property
    def page(self) -> str:
        stem = f"{self.protocol.name}-{self.protocol.dialect_name}-{self.protocol.mode}"
        return f"modes/{stem.replace('_', '-')}.html"


@dataclass(frozen=True)
class ModeReports:
    each: Sequence[ModeReport] = ()
    is_reused: bool = False

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys(heading for report in self.each for heading in report.verdicts))

    @property
    def faults(self) -> list[str]:
        return [fault for report in self.each for fault in report.analysis.faults]


def mode_reports(protocols: Sequence[AnyProtocol], may_reuse: bool) -> ModeReports:
    program = PROVERS[DEFAULT_PROVER].program
    cache: ResultCache[list[ModeReport]] = ResultCache([MODELS, PROOFS], [program])
    question = f"the modes of {[protocol.arguments for protocol in protocols]}"
    if may_reuse and (reports := cache.find(question)):
        return ModeReports(reports, is_reused=True)
    reports = list(map(_report_on, analyse_together(protocols, [DEFAULT_PROVER])))
    cache.keep(question, reports)
    return ModeReports(reports)


def _report_on(analysed: AnalysedProtocol) -> ModeReport:
    section = analysed.explanation.mode_section
    assert section is not None and section.table is not None
    verdicts = dict(zip(section.table.headings[1:], section.table.rows[0][1:], strict=True))
    phrases = [*(phrase for cell in verdicts.values() for phrase in cell), *section.notes]
    attacks = {
        name: find_attacks(analysed.protocol, name, DEFAULT_SEED, every_way=False)[0]
        for name in filter(None, (phrase.attack for phrase in phrases))
    }
    return ModeReport(**vars(analysed), verdicts=verdicts, notes=section.notes, attacks=attacks)
