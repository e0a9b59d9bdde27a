"""Gathers the evidence that a user asked for, and analyses each protocol with it."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Any

from mirrorball.model.analysis import Analysis
from mirrorball.protocol import Protocol
from mirrorball.provers import PROVERS, optional_provers
from mirrorball.provers.entries import Ledger
from mirrorball.provers.jobs import Job
from mirrorball.provers.results import ProverResults, recorded_results
from mirrorball.provers.runner import FinishedJob, RunOptions, run_jobs
from mirrorball.provers.selection import jobs_for
from mirrorball.support.errors import MissingProgramError
from mirrorball.support.parallel import in_parallel
from mirrorball.support.progress import progress

from .groundwork import Groundwork, lay_groundwork


def search_and_check(protocols: Sequence[Protocol[Any]], with_coq: bool) -> list[Groundwork]:
    with closing(in_parallel(partial(lay_groundwork, with_coq=with_coq), protocols)) as results:
        return list(progress(results, len(protocols), "Analysing"))


def run_with_progress(jobs: Sequence[Job], options: RunOptions) -> list[FinishedJob]:
    with closing(run_jobs(jobs, options)) as runs:
        return list(progress(runs, len(jobs), "Proving"))


def analyze(
    protocols: Sequence[Protocol[Any]], prover: str | None, options: RunOptions
) -> list[Analysis]:
    """With no prover named: Coq, the attacks, and whatever the ledger holds."""
    groundworks = search_and_check(protocols, with_coq=prover in (None, "coq"))
    if prover in optional_provers() and (options.scheduler or PROVERS[prover].program.find()):
        fresh = zip(groundworks, fresh_results(groundworks, prover, options), strict=True)
        return [Analysis(groundwork, [results]) for groundwork, results in fresh]
    ledger = Ledger()
    names = [name for name in optional_provers() if prover in (None, name)]
    analyses = []
    for groundwork in groundworks:
        found = [recorded_results(groundwork.protocol, name, ledger) for name in names]
        if prover in optional_provers() and not any(found):
            raise MissingProgramError(
                f"the ledger has nothing for this model of {groundwork.protocol.name}, and "
                f"{PROVERS[prover].program.absence}"
            )
        analyses.append(Analysis(groundwork, [results for results in found if results]))
    return analyses


def fresh_results(
    groundworks: Sequence[Groundwork], prover: str, options: RunOptions
) -> list[ProverResults]:
    jobs = [jobs_for(groundwork.protocol, prover, groundwork.attacks) for groundwork in groundworks]
    distinct = list(dict.fromkeys(job for some in jobs for job in some))
    runs = {run.job: run for run in run_with_progress(distinct, options)}
    prover_results = []
    for its_jobs in jobs:
        is_cached = any(runs[job].was_cached for job in its_jobs)
        prover_results.append(
            ProverResults(prover, [runs[j].stored for j in its_jobs], False, is_cached)
        )
    return prover_results
