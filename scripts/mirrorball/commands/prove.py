from collections.abc import Sequence
from typing import Any

import click

from mirrorball.families.lookup import claim_from, protocols_from, suggestion
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.analysis import Analysis
from mirrorball.protocol import Protocol
from mirrorball.provers import PROVERS, optional_provers
from mirrorball.provers.entries import Ledger
from mirrorball.provers.interface import LemmaStatus
from mirrorball.provers.results import ProverResults
from mirrorball.provers.runner import FinishedJob, RunOptions
from mirrorball.provers.selection import jobs_for
from mirrorball.render.text.console import new_table, say, show
from mirrorball.support.errors import BadInputError, CheckFailedError
from mirrorball.workflows.analyze import run_with_progress, search_and_check
from mirrorball.workflows.groundwork import Groundwork
from mirrorball_ref.catalogue import NAMES
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.jka.variants import VARIANTS

from .options import dialect_option, run_options


@click.command(epilog="Example: mirrorball prove NK --prover proverif --claim payload-2-source-2")
@click.argument("names", metavar="[PROTOCOL]...", nargs=-1)
@click.option(
    "--prover", "provers", type=click.Choice(list(PROVERS)), multiple=True, help="[default: both]"
)
@dialect_option()
@click.option("--claim", "claims", metavar="CLAIM", multiple=True, help="Only this claim's lemmas.")
@click.option("--lemma", "lemmas", metavar="LEMMA", multiple=True, help="Only this lemma.")
@click.option(
    "--ephemeral-leaks",
    is_flag=True,
    help="For Disco: every other set of leaks, ephemeral keys included, instead of the claims.",
)
@click.option("--record", is_flag=True, help="Write the results to the ledger, models/ledger.")
@run_options
def prove(
    names: Sequence[str],
    provers: Sequence[str],
    dialect: Dialect,
    claims: Sequence[str],
    lemmas: Sequence[str],
    ephemeral_leaks: bool,
    record: bool,
    options: RunOptions,
) -> None:
    """Run Tamarin and ProVerif, and show each job's result.

    Finished jobs are cached, so after an interrupt the same command resumes.
    """
    if record and (claims or lemmas):
        raise BadInputError("--record needs whole runs, so it cannot go with --claim or --lemma")
    if record and not set(names) <= {*NAMES, *VARIANTS}:
        raise BadInputError("the ledger is for the catalogue, so --record takes only its names")
    provers = provers or optional_provers()
    if not options.scheduler:
        for prover in provers:
            PROVERS[prover].program.require()
    protocols = protocols_from(names, dialect)
    for protocol in protocols:
        if ephemeral_leaks and isinstance(protocol, DiscoProtocol):
            protocol.add_ephemeral_leaks()
    wanted = [_wanted(protocol, claims, lemmas) for protocol in protocols]
    groundworks = search_and_check(protocols, with_coq=False)
    plan = [
        (groundwork, job)
        for groundwork, its_lemmas in zip(groundworks, wanted, strict=True)
        for prover in provers
        for job in jobs_for(groundwork.protocol, prover, groundwork.attacks, its_lemmas)
    ]
    runs = {run.job: run for run in run_with_progress([job for _, job in plan], options)}
    _show_runs([runs[job] for _, job in plan], lists_lemmas=bool(claims or lemmas))
    faults = []
    for groundwork, job in plan:
        found = _faults(groundwork, runs[job])
        faults += found
        if record and not found:
            Ledger().record(runs[job].stored)
    if faults:
        raise CheckFailedError("; ".join(faults))


def _wanted(
    protocol: Protocol[Any], claims: Sequence[str], lemmas: Sequence[str]
) -> set[str] | None:
    for goal in filter(None, map(protocol.find_goal, lemmas)):
        protocol.add_goal(goal)
    known = protocol.models(optional_provers()[0])[0].lemmas
    for lemma in lemmas:
        if lemma not in known:
            raise BadInputError(f"{protocol.name} has no lemma {lemma!r}{suggestion(lemma, known)}")
    goals = (goal for claim in claims for goal in claim_from(protocol, claim).goals)
    return {*lemmas, *map(protocol.goal_name, goals)} or None


def _faults(groundwork: Groundwork, run: FinishedJob) -> list[str]:
    entry = run.stored.entry
    if entry.failure:
        return [f"{entry.prover} on {entry.stem}: {entry.failure} (see {run.stored.archive})"]
    return Analysis(groundwork, [ProverResults(entry.prover, [run.stored], False)]).disagreements


def _show_runs(runs: Sequence[FinishedJob], lists_lemmas: bool) -> None:
    table = new_table("Model", "Prover", *(f.capitalize() for f in LemmaStatus), "CPU s", "MB", "")
    for run in runs:
        entry = run.stored.entry
        found = [[n for n in run.job.lemmas if entry.lemmas[n].finding is f] for f in LemmaStatus]
        table.add_row(
            entry.stem,
            entry.prover,
            *("\n".join(names) if lists_lemmas else str(len(names)) for names in found),
            f"{entry.cpu_seconds:.1f}",
            str(entry.peak_megabytes),
            entry.failure or "cached" * run.was_cached,
        )
    show(table)
    for name, prover in PROVERS.items():
        if entries := [run.stored.entry for run in runs if run.job.prover == name]:
            seconds = sum(entry.cpu_seconds for entry in entries)
            peak = max(entry.peak_megabytes for entry in entries)
            title = f"{prover.title} {entries[0].version}"
            say(f"{title}: {seconds:.0f} CPU seconds in {len(entries)} jobs, at most {peak} MB.")
