"""Runs jobs side by side, here or on a Dask cluster, and caches each as it finishes."""

import os
import threading
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from mirrorball.model.results import ProverRun
from mirrorball.support.errors import BadInputError, MissingProgramError

from . import PROVERS
from .entries import pack
from .jobs import Job, JobOutput, run_job
from .saved_runs import SavedRun, find_run, installation_key, keep_run, written_out
from .supervision import Limits

_CONNECT_SECONDS = 10
_Pool = tuple[Executor, Callable[[], bool]]


@dataclass(frozen=True)
class RunOptions:
    limits: Limits = field(default_factory=Limits)
    parallel_jobs: int | None = None
    scheduler: str | None = None
    ignores_cache: bool = False


@dataclass(frozen=True)
class FinishedJob:
    job: Job
    run: ProverRun
    was_cached: bool


def _installed(name: str) -> str:
    return installation_key(name, PROVERS[name].version())


def _run(job: Job, limits: Limits, is_cancelled: Callable[[], bool]) -> tuple[JobOutput, str]:
    output = run_job(job, limits, is_cancelled)
    return output, installation_key(job.prover, output.entry.version)


def run_jobs(jobs: Sequence[Job], options: RunOptions) -> Generator[FinishedJob, None, None]:
    """Yield each run as it finishes. Closing the iterator stops the provers."""
    with (_cluster if options.scheduler else _threads)(options) as (pool, is_cancelled):
        names = {job.prover for job in jobs}
        installed = {name: pool.submit(_installed, name).result() for name in names}
        hits, pending = [], {}
        for job in jobs:
            installation = installed[job.prover]
            if not options.ignores_cache and (saved := find_run(job, installation)):
                run = written_out(job, installation, saved)
                hits.append(FinishedJob(job, run, was_cached=True))
            else:
                pending[pool.submit(_run, job, options.limits, is_cancelled)] = job
        yield from hits
        for future in as_completed(pending):
            job, (output, installation) = pending[future], future.result()
            saved = SavedRun(output.entry, pack(output.files))
            if installation == installed[job.prover]:  # else it changed, or the workers differ
                keep_run(job, installation, saved)
            run = replace(written_out(job, installation, saved), has_crashed=output.has_crashed)
            yield FinishedJob(job, run, was_cached=False)


@contextmanager
def _threads(options: RunOptions) -> Iterator[_Pool]:
    cancelled = threading.Event()
    pool = ThreadPoolExecutor(options.parallel_jobs or os.cpu_count())
    try:
        yield pool, cancelled.is_set
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(options: RunOptions) -> Iterator[_Pool]:
    try:
        from distributed import Client, Event
    except ImportError as error:
        raise MissingProgramError(
            "--scheduler needs Dask; install this package with its `cluster` extra"
        ) from error
    try:
        client = Client(options.scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise BadInputError(f"cannot reach the Dask scheduler at {options.scheduler}") from error
    with client:
        cancelled = Event(f"mirrorball-{uuid.uuid4().hex}")
        pool = client.get_executor(pure=False)
        try:
            yield pool, cancelled.is_set
        finally:
            cancelled.set()
            pool.shutdown(wait=False)
