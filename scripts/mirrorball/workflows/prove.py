"""Runs provers on the lemmas that a user chose, and records what they find."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mirrorball.families.lookup import CATALOGUE, claim_from, protocols_from, suggestion
from mirrorball.model.analysis import Analysis
from mirrorball.model.protocol import AnyProtocol
from mirrorball.model.results import Origin, ProverRun
from mirrorball.provers import DEFAULT_PROVER, PROVERS, optional_provers
from mirrorball.provers.entries import Ledger
from mirrorball.provers.results import results_of
from mirrorball.provers.runner import FinishedJob, RunOptions
from mirrorball.provers.selection import jobs_for
from mirrorball.support.errors import BadInputError
from mirrorball_ref.dialects import Dialect

from .analyze import for_each, run_with_progress, search_for_attacks


@dataclass(frozen=True)
class Selection:
    """With neither claims nor lemmas, all that is needed to decide every claim."""

    claims: Sequence[str]
    lemmas: Sequence[str]
    ephemeral_leaks: bool


def prove(
    names: Sequence[str],
    dialect: Dialect,
    provers: Sequence[str],
    selection: Selection,
    record: bool,
    options: RunOptions,
) -> tuple[list[FinishedJob], list[str]]:
    """The jobs, and what went wrong. A job with a fault is not recorded."""
    provers = provers or optional_provers()
    if record:
        _require_recordable(names, provers, selection)
    protocols = protocols_from(names, dialect)
    for prover in provers:
        for protocol in protocols:
            protocol.require_model(prover)
        if not options.scheduler:
            PROVERS[prover].program.require()
    wanted = [_include(protocol, provers, selection) for protocol in protocols]
    analyses = for_each(search_for_attacks, protocols)
    plan = [
        (analysis, job)
        for protocol, analysis, lemmas in zip(protocols, analyses, wanted, strict=True)
        for prover in provers
        for job in jobs_for(protocol, prover, analysis.attacks, lemmas)
    ]
    finished = run_with_progress([job for _, job in plan], options)
    faults = []
    for analysis, job in plan:
        its_faults = _faults(analysis, finished[job].run)
        faults += its_faults
        if record and not its_faults:
            Ledger().record(finished[job].run)
    return [finished[job] for _, job in plan], faults


def _require_recordable(names: Sequence[str], provers: Sequence[str], selection: Selection) -> None:
    if selection.claims or selection.lemmas:
        raise BadInputError("--record needs whole runs, so it cannot go with --claim or --lemma")
    if not set(names) <= set(CATALOGUE):
        raise BadInputError("the ledger is for the catalogue, so --record takes only its names")
    if DEFAULT_PROVER in provers:
        raise BadInputError(f"{DEFAULT_PROVER} always runs afresh, so it cannot go with --record")


def _include(
    protocol: AnyProtocol, provers: Sequence[str], selection: Selection
) -> set[str] | None:
    """Put the selected goals into the protocol's models, and return the lemmas asked for."""
    if selection.ephemeral_leaks:
        protocol.add_ephemeral_leaks()
    goals = [goal for claim in selection.claims for goal in claim_from(protocol, claim).goals]
    for goal in filter(protocol.has_goal, [*selection.lemmas, *goals]):
        protocol.include_goal(goal)
    models = [model for prover in provers for model in protocol.models(prover)]
    known = [lemma for model in models for lemma in model.lemmas]
    for lemma in selection.lemmas:
        if lemma not in known:
            raise BadInputError(f"{protocol.name} has no lemma {lemma!r}{suggestion(lemma, known)}")
    if missing := [
        goal for goal in goals if goal in protocol.checker_only_goals and goal not in known
    ]:
        raise BadInputError(f"only {DEFAULT_PROVER}'s model of {protocol.name} has {missing[0]}")
    return {*selection.lemmas, *goals} or None


def _faults(analysis: Analysis, run: ProverRun) -> list[str]:
    if run.entry.failure:
        return [run.trouble]
    results = results_of(run.entry.prover, [run], Origin.FRESH)
    return replace(analysis, prover_results=results).disagreements
