"""All that the report knows of one protocol: its analysis, its attacks and its models."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from mirrorball.families.agreement.protocol import JkaProtocol
from mirrorball.families.lookup import argument_for
from mirrorball.families.noise.grades import Hiding, identity_hiding
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.analysis import Analysis
from mirrorball.model.script import Script
from mirrorball.model.steps import Execution
from mirrorball.protocol import DEFAULT_SEED, Protocol
from mirrorball.provers import PROVERS, optional_provers
from mirrorball.provers.entries import Ledger
from mirrorball.provers.results import recorded_results
from mirrorball.provers.runner import RunOptions
from mirrorball.support.parallel import in_parallel
from mirrorball.support.paths import MODELS, PROOFS
from mirrorball.support.programs import COQC
from mirrorball.support.progress import progress
from mirrorball.support.reuse import ResultCache
from mirrorball.workflows.analyze import fresh_results
from mirrorball.workflows.attack import exhibits, side_attacks
from mirrorball.workflows.groundwork import lay_groundwork
from mirrorball_ref.pattern import Role


@dataclass(frozen=True)
class ModelText:
    prover: str
    is_attack_search: bool
    sha256: str
    text: str


@dataclass(eq=False)
class ProtocolReport:
    analysis: Analysis
    attacks: dict[str, Execution]  # by the name that `mirrorball attack` takes
    models: list[ModelText]
    made: datetime
    is_reused: bool = False
    slug: str = ""  # the stem of its files, unique in the report

    @property
    def protocol(self) -> Protocol[Any]:
        return self.analysis.protocol

    @property
    def script(self) -> Script | None:
        return self.protocol.script if isinstance(self.protocol, DiscoProtocol) else None

    @property
    def is_ours(self) -> bool:
        return isinstance(self.protocol, JkaProtocol) and self.protocol.variant.is_ours

    @cached_property
    def argument(self) -> str:
        return argument_for(self.protocol)

    @cached_property
    def title(self) -> str:
        dialect = self.protocol.dialect_name
        notes = ["ours"] * self.is_ours + ["custom"] * (self.argument != self.protocol.name)
        notes += [dialect] if dialect and dialect != "spec" else []
        return self.protocol.name + (f" ({', '.join(notes)})" if notes else "")

    @cached_property
    def hiding(self) -> dict[Role, Hiding]:
        script, verdicts = self.script, self.analysis.verdicts
        found = {role: identity_hiding(script, verdicts, role) for role in Role} if script else {}
        return {role: hiding for role, hiding in found.items() if hiding}

    @cached_property
    def goals(self) -> dict[str, object]:
        """Those of the table of key leaks, by name."""
        leaks = self.analysis.groundwork.breaking_leaks
        return {self.protocol.goal_name(goal): goal for goal in leaks}

    @cached_property
    def distinct_attacks(self) -> dict[Execution, list[str]]:
        """Each run, with the names that lead to it."""
        distinct: dict[Execution, list[str]] = {}
        for name, execution in self.attacks.items():
            distinct.setdefault(execution, []).append(name)
        return distinct

    @cached_property
    def attack_numbers(self) -> dict[str, int]:
        numbered = enumerate(self.distinct_attacks.values(), start=1)
        return {name: number for number, names in numbered for name in names}

    @property
    def page(self) -> str:
        return f"protocols/{self.slug}.html"

    @property
    def attacks_page(self) -> str:
        return f"attacks/{self.slug}.html"

    def attack_link(self, name: str) -> str:
        return f"{self.attacks_page}#attack-{self.attack_numbers[name]}"

    def model_file(self, model: ModelText) -> str:
        kind = ".attack-search" * model.is_attack_search
        return f"models/{self.slug}{kind}{PROVERS[model.prover].suffix}"


def report_on(protocol: Protocol[Any]) -> ProtocolReport:
    groundwork = lay_groundwork(protocol, with_coq=True)
    recorded = (recorded_results(protocol, prover, Ledger()) for prover in optional_provers())
    analysis = Analysis(groundwork, [results for results in recorded if results])
    names = [
        *(d.claim.id for d in analysis.decisions if any(e.kind == "attack" for e in d.evidence)),
        *side_attacks(protocol, DEFAULT_SEED),
        *(protocol.goal_name(goal) for goal, found in groundwork.breaking_leaks.items() if found),
    ]
    # Found as `mirrorball attack` finds them, so that it prints the bytes that the report shows.
    attacks = {
        name: exhibit.execution
        for name in names
        for exhibit in exhibits(protocol, name, DEFAULT_SEED, every_way=False)
        if exhibit.execution.violation
    }
    models = [
        ModelText(prover, model.is_attack_search, model.sha256, model.text)
        for prover in optional_provers()
        for model in protocol.models(prover)
        if model.lemmas
    ]
    report = ProtocolReport(analysis, attacks, models, datetime.now(UTC))
    _ = report.hiding  # it runs attacks, so it is kept too
    return report


def protocol_reports(protocols: Sequence[Protocol[Any]], may_reuse: bool) -> list[ProtocolReport]:
    """One for each distinct protocol."""
    COQC.require()
    results_cache: ResultCache[ProtocolReport] = ResultCache([MODELS, PROOFS], [COQC])
    wanted = {f"{argument_for(p)} in {p.dialect_name}": p for p in protocols}
    found = {}
    for question in wanted:
        if may_reuse and (report := results_cache.find(question)):
            report.is_reused = True
            found[question] = report
    missing = [question for question in wanted if question not in found]
    with closing(in_parallel(report_on, [wanted[q] for q in missing])) as results:
        compiled = progress(results, len(missing), "Analysing")
        for question, report in zip(missing, compiled, strict=True):
            results_cache.keep(question, report)
            found[question] = report
    reports = [found[question] for question in wanted]
    _name_files(reports)
    return reports


def _name_files(reports: Sequence[ProtocolReport]) -> None:
    """Users' patterns may share a name, and some file systems ignore case."""
    taken = set()
    for report in reports:
        dialect = report.protocol.dialect_name
        stem = report.protocol.name + (f"-{dialect}" if dialect not in (None, "spec") else "")
        report.slug, copies = stem, 1
        while report.slug.lower() in taken:
            copies += 1
            report.slug = f"{stem}-{copies}"
        taken.add(report.slug.lower())


def with_fresh_runs(
    reports: Sequence[ProtocolReport], prover: str, options: RunOptions
) -> list[ProtocolReport]:
    """The prover is run, and takes the place of its entries in the ledger."""
    fresh = fresh_results([each.analysis.groundwork for each in reports], prover, options)
    renewed = []
    for report, results in zip(reports, fresh, strict=True):
        others = [other for other in report.analysis.prover_results if other.prover != prover]
        analysis = Analysis(report.analysis.groundwork, [*others, results])
        renewed.append(replace(report, analysis=analysis))
    return renewed
