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
from mirrorball.provers import PROVERS
from mirrorball.provers.entries import Ledger
from mirrorball.provers.results import recorded_testimony
from mirrorball.provers.runner import RunOptions
from mirrorball.support.parallel import in_parallel
from mirrorball.support.paths import MODELS, PROOFS
from mirrorball.support.programs import COQC
from mirrorball.support.progress import progress
from mirrorball.support.reuse import ResultCache
from mirrorball.workflows.analyze import fresh_testimonies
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
class Dossier:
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


def compile_dossier(protocol: Protocol[Any]) -> Dossier:
    groundwork = lay_groundwork(protocol, with_coq=True)
    recorded = (recorded_testimony(protocol, prover, Ledger()) for prover in PROVERS)
    analysis = Analysis(groundwork, [testimony for testimony in recorded if testimony])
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
        for prover in PROVERS
        for model in protocol.models(prover)
        if model.lemmas
    ]
    dossier = Dossier(analysis, attacks, models, datetime.now(UTC))
    _ = dossier.hiding  # it runs attacks, so it is kept too
    return dossier


def dossiers_for(protocols: Sequence[Protocol[Any]], may_reuse: bool) -> list[Dossier]:
    """One for each distinct protocol."""
    COQC.require()
    results_cache: ResultCache[Dossier] = ResultCache([MODELS, PROOFS], [COQC])
    wanted = {f"{argument_for(p)} in {p.dialect_name}": p for p in protocols}
    found = {}
    for question in wanted:
        if may_reuse and (dossier := results_cache.find(question)):
            dossier.is_reused = True
            found[question] = dossier
    missing = [question for question in wanted if question not in found]
    with closing(in_parallel(compile_dossier, [wanted[q] for q in missing])) as results:
        compiled = progress(results, len(missing), "Analysing")
        for question, dossier in zip(missing, compiled, strict=True):
            results_cache.keep(question, dossier)
            found[question] = dossier
    dossiers = [found[question] for question in wanted]
    _name_files(dossiers)
    return dossiers


def _name_files(dossiers: Sequence[Dossier]) -> None:
    """Users' patterns may share a name, and some file systems ignore case."""
    taken = set()
    for dossier in dossiers:
        dialect = dossier.protocol.dialect_name
        stem = dossier.protocol.name + (f"-{dialect}" if dialect not in (None, "spec") else "")
        dossier.slug, copies = stem, 1
        while dossier.slug.lower() in taken:
            copies += 1
            dossier.slug = f"{stem}-{copies}"
        taken.add(dossier.slug.lower())


def with_fresh_runs(dossiers: Sequence[Dossier], prover: str, options: RunOptions) -> list[Dossier]:
    """The prover is run, and takes the place of its entries in the ledger."""
    fresh = fresh_testimonies([each.analysis.groundwork for each in dossiers], prover, options)
    renewed = []
    for dossier, testimony in zip(dossiers, fresh, strict=True):
        others = [other for other in dossier.analysis.testimonies if other.prover != prover]
        analysis = Analysis(dossier.analysis.groundwork, [*others, testimony])
        renewed.append(replace(dossier, analysis=analysis))
    return renewed
