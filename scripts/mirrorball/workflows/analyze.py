"""Gathers the evidence that a user asked for, and analyses each protocol with it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from mirrorball.families.lookup import claim_from, protocols_from
from mirrorball.model.analysis import Analysis
from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import Explanation
from mirrorball.model.protocol import AnyProtocol
from mirrorball.model.results import LemmaStatus, Origin, ProverResults
from mirrorball.provers import DEFAULT_PROVER, PROVERS, optional_provers
from mirrorball.provers.jobs import Job
from mirrorball.provers.results import default_results, recorded_results, results_of
from mirrorball.provers.runner import FinishedJob, RunOptions, run_jobs
from mirrorball.provers.selection import jobs_for
from mirrorball.support.errors import MissingProgramError
from mirrorball.support.parallel import in_parallel
from mirrorball.support.progress import progress
from mirrorball_ref.dialects import Dialect

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class SupportingLemma:
    """A lemma that belongs to no claim."""

    name: str
    results: ProverResults
    status: LemmaStatus


@dataclass(frozen=True, eq=False)
class AnalysedProtocol:
    protocol: AnyProtocol
    analysis: Analysis
    explanation: Explanation

    @property
    def supporting_lemmas(self) -> list[SupportingLemma]:
        return [
            SupportingLemma(name, results, status)
            for results in self.analysis.prover_results
            for status in LemmaStatus
            for name in results.lemmas(status)
            if not self.protocol.has_goal(name)
        ]


def for_each(work: Callable[[ItemT], ResultT], items: Sequence[ItemT]) -> list[ResultT]:
    with closing(in_parallel(work, items)) as results:
        return list(progress(results, len(items), "Analysing"))


def run_with_progress(jobs: Sequence[Job], options: RunOptions) -> dict[Job, FinishedJob]:
    distinct = list(dict.fromkeys(jobs))
    with closing(run_jobs(distinct, options)) as finished:
        return {each.job: each for each in progress(finished, len(distinct), "Proving")}


def search_for_attacks(protocol: AnyProtocol) -> Analysis:
    """Every goal is attacked, proved or not, so that the two can be seen to disagree."""
    found = {goal: protocol.search(goal) for goal in protocol.goal_names}
    attacks = {goal: execution for goal, execution in found.items() if execution}
    return Analysis(
        protocol.name,
        protocol.named_claims,
        protocol.implications(),
        attacks,
        has_only_cross_checks=protocol.has_only_cross_checks,
        checker_only_goals=protocol.checker_only_goals,
    )


def analyse_locally(protocol: AnyProtocol, provers: Sequence[str]) -> AnalysedProtocol:
    """The attacks and the default prover are run. The other provers' results are the ledger's."""
    results = default_results(protocol) if DEFAULT_PROVER in provers else []
    results += recorded_results(protocol, [name for name in provers if name != DEFAULT_PROVER])
    return _explained(protocol, replace(search_for_attacks(protocol), prover_results=results))


def _explained(protocol: AnyProtocol, analysis: Analysis) -> AnalysedProtocol:
    return AnalysedProtocol(protocol, analysis, protocol.explain(analysis))


def with_fresh_runs(
    earlier: Sequence[AnalysedProtocol], prover: str, options: RunOptions
) -> list[AnalysedProtocol]:
    """The prover is run, and takes the place of any entries of its own in the ledger."""
    jobs = {each: jobs_for(each.protocol, prover, each.analysis.attacks) for each in earlier}
    finished = run_with_progress([job for some in jobs.values() for job in some], options)
    renewed = []
    for each in earlier:
        its_own = [finished[job] for job in jobs[each]]
        origin = Origin.CACHED if any(job.was_cached for job in its_own) else Origin.FRESH
        results = [other for other in each.analysis.prover_results if other.prover != prover]
        results += results_of(prover, [job.run for job in its_own], origin)
        renewed.append(_explained(each.protocol, replace(each.analysis, prover_results=results)))
    return renewed


def analyze(
    names: Sequence[str],
    dialect: Dialect,
    prover: str | None,
    required: Sequence[str],
    options: RunOptions,
) -> list[AnalysedProtocol]:
    """With no prover named: Coq, the attacks, and whatever the ledger holds."""
    protocols = protocols_from(names, dialect)
    for protocol in protocols:
        for claim in required:
            claim_from(protocol, claim)
    if prover is None or prover not in optional_provers():
        provers = [prover] if prover else list(PROVERS)
        return for_each(partial(analyse_locally, provers=provers), protocols)
    program = PROVERS[prover].program
    if options.scheduler or program.find():
        attacked = for_each(partial(analyse_locally, provers=[]), protocols)
        return with_fresh_runs(attacked, prover, options)
    analysed = for_each(partial(analyse_locally, provers=[prover]), protocols)
    for each in analysed:
        if not each.analysis.prover_results:
            raise MissingProgramError(
                f"the ledger has nothing for this model of {each.protocol.name}, "
                f"and {program.absence}"
            )
    return analysed


def faults_of(analysed: Sequence[AnalysedProtocol], required: Sequence[str]) -> list[str]:
    faults = [fault for each in analysed for fault in each.analysis.faults]
    for each in analysed:
        for claim in required:
            verdict = each.analysis.verdicts[claim]
            if verdict is not Verdict.HOLDS:
                faults.append(f"{each.protocol.name}: {claim} is required but is {verdict}")
    return faults
