"""Finished runs of the provers, in the cache. Their output is read afresh at each use."""

import io
from typing import NamedTuple

from mirrorball.model.results import Entry, ProverRun
from mirrorball.support import cache
from mirrorball.support.cache_key import Inputs

from . import PROVERS
from .entries import store, unpack
from .interface import UnusableOutputError
from .jobs import Job, model_file, read_output, stated_patches


class SavedRun(NamedTuple):
    entry: Entry
    archive: bytes


def installation_key(name: str, version: str) -> str:
    """All but the model that a run depends on, on the machine where this is called."""
    prover = PROVERS[name]
    settings = (name, version, prover.command(model_file(name)), stated_patches(name))
    return Inputs(prover.language.libraries, [prover.program], settings).key()


def _inputs(job: Job, installation: str) -> Inputs:
    model = (job.model_sha256, job.is_attack_search, job.has_ephemeral_leaks)
    return Inputs(settings=(installation, job.protocol, job.dialect, model))


def _runs(job: Job, installation: str) -> dict[tuple[str, ...], tuple[str, bytes]]:
    """Earlier runs on the job's model, by their lemmas: each entry's JSON, and its archive."""
    return cache.find(_inputs(job, installation)) or {}


def find_run(job: Job, installation: str) -> SavedRun | None:
    """A run of this very text, or of more of its model's lemmas."""
    comment = PROVERS[job.prover].language.comment
    for lemmas, (entry, archive) in _runs(job, installation).items():
        if not set(lemmas).issuperset(job.lemmas):
            continue
        files = unpack(io.BytesIO(archive))
        texts = (job.text, files[model_file(job.prover)])
        if lemmas == job.lemmas and len({comment.sub("", text) for text in texts}) > 1:
            continue
        try:
            results = read_output(job, lemmas, files)
            return SavedRun(
                Entry.model_validate_json(entry).model_copy(update={"lemmas": results}), archive
            )
        except (UnusableOutputError, ValueError):  # we have become stricter since
            continue
    return None


def keep_run(job: Job, installation: str, run: SavedRun) -> None:
    # A user's lemmas may include files, and we cannot tell when those have changed.
    if not (run.entry.failure or job.own_lemmas):
        runs = _runs(job, installation) | {job.lemmas: (run.entry.to_json(), run.archive)}
        cache.keep(_inputs(job, installation), runs)


def written_out(job: Job, installation: str, run: SavedRun) -> ProverRun:
    """Files for the user to look at. They are written afresh, so no later run depends on them."""
    settings = (_inputs(job, installation), *run.entry.lemmas, bool(run.entry.failure))
    name = f"{job.prover}-{job.protocol}-{Inputs(settings=settings).key()[:32]}.json"
    return store(cache.cache_folder("prover-runs") / name, *run)
