"""Gets one prover's results for a protocol: from the ledger, from a run, or from the runner's."""

from collections.abc import Sequence

from mirrorball.model.protocol import AnyProtocol
from mirrorball.model.results import Origin, ProverResults, ProverRun
from mirrorball.support.errors import CheckFailedError

from . import DEFAULT_PROVER, PROVERS, language_of
from .entries import Ledger
from .interface import OUTPUT
from .jobs import run_job
from .selection import jobs_for
from .supervision import Limits


def results_of(prover: str, runs: Sequence[ProverRun], origin: Origin) -> list[ProverResults]:
    """Empty if there are no runs."""
    can_refute = not language_of(prover).runs_a_checker
    return [ProverResults(prover, PROVERS[prover].title, runs, origin, can_refute)] if runs else []


def recorded_results(protocol: AnyProtocol, provers: Sequence[str]) -> list[ProverResults]:
    ledger, results = Ledger(), []
    for prover in provers:
        found = [ledger.find(prover, protocol.name, m.sha256) for m in protocol.models(prover)]
        results += results_of(prover, [run for run in found if run], Origin.RECORDED)
    return results


def default_results(protocol: AnyProtocol) -> list[ProverResults]:
    """Runs the default prover here and now. Every analysis rests on it, so a failure is fatal."""
    runs = []
    for job in jobs_for(protocol, DEFAULT_PROVER, attacked=()):
        output = run_job(job, Limits(), is_cancelled=lambda: False)
        runs.append(ProverRun(output.entry))
        if output.entry.failure:
            raise CheckFailedError(runs[-1].trouble, output.files[OUTPUT][-500:])
    return results_of(DEFAULT_PROVER, runs, Origin.FRESH)
