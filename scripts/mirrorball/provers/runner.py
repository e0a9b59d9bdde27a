"""Runs jobs side by side, here or on a Dask cluster, and caches each as it finishes."""

import hashlib
import os
import threading
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from mirrorball.model.results import Entry, ProverRun
from mirrorball.support import cache
from mirrorball.support.errors import BadInputError, MissingProgramError
from mirrorball.support.paths import cache_folder

from . import PROVERS
from .entries import pack, store
from .jobs import Job, run_job
from .supervision import Limits

_CONNECT_SECONDS = 10
_Pool = tuple[Executor, Callable[[], bool], Callable[[str], str]]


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


def prover_version(name: str) -> str:
    return PROVERS[name].version()


def run_jobs(jobs: Sequence[Job], options: RunOptions) -> Generator[FinishedJob, None, None]:
    """Yield each run as it finishes. Closing the iterator stops the provers."""
    with (_cluster if options.scheduler else _threads)(options) as (pool, is_cancelled, version_of):
        versions = {name: version_of(name) for name in {job.prover for job in jobs}}
        hits, pending = [], {}
        for job in jobs:
            earlier = None if options.ignores_cache else _find(job, versions[job.prover])
            if earlier:
                hits.append(FinishedJob(job, _store(job, *earlier), was_cached=True))
            else:
                pending[pool.submit(run_job, job, options.limits, is_cancelled)] = job
        yield from hits
        for future in as_completed(pending):
            job, output = pending[future], future.result()
            entry, archive = output.entry, pack(output.files)
            if not entry.failure:
                _keep(job, entry, archive)
            run = replace(_store(job, entry, archive), has_crashed=output.has_crashed)
            yield FinishedJob(job, run, was_cached=False)


def _cached_runs(job: Job, version: str) -> dict[frozenset[str], tuple[str, bytes]]:
    """Earlier runs on the job's model, by their lemmas. An entry is kept as its JSON."""
    return cache.find(_key(job, version)) or {}


def _find(job: Job, version: str) -> tuple[Entry, bytes] | None:
    for lemmas, (entry, archive) in _cached_runs(job, version).items():
        if lemmas.issuperset(job.lemmas):
            return Entry.model_validate_json(entry), archive
    return None


def _keep(job: Job, entry: Entry, archive: bytes) -> None:
    runs = _cached_runs(job, entry.version) | {frozenset(job.lemmas): (entry.to_json(), archive)}
    cache.keep(_key(job, entry.version), runs)


def _store(job: Job, entry: Entry, archive: bytes) -> ProverRun:
    """Files for the user to look at. They are written afresh, so no later run depends on them."""
    name = f"{_key(job, entry.version)}-{_digest(*entry.lemmas, bool(entry.failure))}.json"
    return store(cache_folder("prover-runs") / name, entry, archive)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _key(job: Job, version: str) -> str:
    return f"{job.prover}-{job.protocol}-{_digest(job.model_sha256, job.dialect, version)}"


@contextmanager
def _threads(options: RunOptions) -> Iterator[_Pool]:
    cancelled = threading.Event()
    pool = ThreadPoolExecutor(options.parallel_jobs or os.cpu_count())
    try:
        yield pool, cancelled.is_set, prover_version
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
            yield pool, cancelled.is_set, lambda name: pool.submit(prover_version, name).result()
        finally:
            cancelled.set()
            pool.shutdown(wait=False)
