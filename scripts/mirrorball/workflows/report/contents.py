"""Does the work that a report shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from mirrorball.families.agreement.cancellation import NEIGHBOURS, Attempt, compare_neighbours
from mirrorball.families.lookup import protocol_from, protocols_from
from mirrorball.protocol import Protocol
from mirrorball.provers import PROVERS
from mirrorball.provers.runner import RunOptions
from mirrorball.support.reuse import ResultCache
from mirrorball.targets import TARGETS
from mirrorball_ref.dialects import DIALECTS, Dialect

from .protocol_report import ProtocolReport, protocol_reports, with_fresh_runs
from .vector_status import (
    NATIVE_TARGETS,
    BatchResult,
    generated_batches,
    shipped_batches,
    statuses_of,
)

# Between them these meet each difference that a dialect makes to a verdict.
DIALECT_SAMPLES = ("XX", "IX", "NNpsk0")


@dataclass(frozen=True)
class Request:
    names: Sequence[str]
    dialect: Dialect
    with_catalogue: bool
    targets: Sequence[str] = ()
    provers: Sequence[str] = ()  # to be run, in place of their entries in the ledger
    options: RunOptions = RunOptions()  # noqa: RUF009 (it is frozen)


@dataclass(frozen=True)
class Contents:
    dialect: Dialect
    reports: list[ProtocolReport]
    attempts: list[Attempt]
    vectors: list[BatchResult]
    made: datetime

    @property
    def faults(self) -> list[str]:
        """What makes the command exit 1. A broken claim is not among them."""
        disagreements = (line for each in self.reports for line in each.analysis.disagreements)
        failures = (line for status in self.vectors for line in status.failures)
        return [*(f"sources disagree on {line}" for line in disagreements), *failures]


def _catalogue(dialect: Dialect) -> list[Protocol[Any]]:
    samples = (
        protocol_from(name, other)
        for other in DIALECTS.values()
        for name in DIALECT_SAMPLES
        if other.has_psk or "psk" not in name
    )
    return [*protocols_from([], dialect), *samples]


def _attempts(may_reuse: bool) -> list[Attempt]:
    results_cache: ResultCache[list[Attempt]] = ResultCache([], [])
    if not (attempts := results_cache.find("cancellation") if may_reuse else None):
        attempts = compare_neighbours()
        results_cache.keep("cancellation", attempts)
    return attempts


def gather(request: Request) -> Contents:
    for prover in request.provers if not request.options.scheduler else ():
        PROVERS[prover].program.require()
    may_reuse = not request.options.ignores_cache
    named = [protocol_from(name, request.dialect) for name in request.names]
    catalogue = _catalogue(request.dialect) if request.with_catalogue else []
    reports = protocol_reports([*named, *catalogue], may_reuse)
    for prover in request.provers:
        reports = with_fresh_runs(reports, prover, request.options)

    targets = [*dict.fromkeys(request.targets or (TARGETS if catalogue else NATIVE_TARGETS))]
    batches = list(shipped_batches(targets)) if catalogue else []
    for report in reports:
        if not catalogue or report.argument != report.protocol.name:
            batches += generated_batches(report, targets)
    is_about_p05 = any(not d.script and d.protocol.name in NEIGHBOURS for d in reports)
    return Contents(
        request.dialect,
        reports,
        _attempts(may_reuse) if is_about_p05 else [],
        statuses_of(batches, may_reuse),
        datetime.now(UTC),
    )
