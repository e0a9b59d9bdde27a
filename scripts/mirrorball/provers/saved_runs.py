"""Finished runs of the provers, in the cache. Their output is read afresh at each use."""

import io
from contextlib import suppress
from typing import NamedTuple

from mirrorball.model.results import Entry, ProverRun
from mirrorball.support import cache
from mirrorball.support.cache_key import Inputs, source_file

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
    layout = source_file(SavedRun)  # another version of this file may keep runs in another form
    return Inputs(layout, settings=(installation, job.protocol, job.dialect, job.mode, model))


def _code(job: Job) -> str:
    """Stands for the text that is run, less its comments."""
    return Inputs(settings=PROVERS[job.prover].language.comment.sub("", job.text)).key()


def _runs(job: Job, installation: str) -> dict[tuple[tuple[str, ...], str], tuple[str, bytes]]:
    """Earlier runs on the job's model, by lemmas and code: an entry's JSON, and an archive."""
    return cache.find(_inputs(job, installation)) or {}


def find_run(job: Job, installation: str) -> SavedRun | None:
    """A run of this very text, or of more of its model's lemmas."""
    for (lemmas, code), (entry, archive) in _runs(job, installation).items():
        if set(lemmas) > set(job.lemmas) or (lemmas, code) == (job.lemmas, _code(job)):
            with suppress(UnusableOutputError, ValueError):  # we have become stricter since
                results = {"lemmas": read_output(job, lemmas, unpack(io.BytesIO(archive)))}
                return SavedRun(
                    Entry.model_validate_json(entry).model_copy(update=results), archive
                )
    return None


def keep_run(job: Job, installation: str, run: SavedRun) -> None:
    # A user's lemmas may include files, and we cannot tell when those have changed.
    if not (run.entry.failure or job.own_lemmas):
        latest = {(job.lemmas, _code(job)): (run.entry.to_json(), run.archive)}
        cache.keep(_inputs(job, installation), _runs(job, installation) | latest)


def written_out(job: Job, installation: str, run: SavedRun) -> ProverRun:
    """Files for the user to look at. They are written afresh, so no later run depends on them."""
    settings = (_inputs(job, installation).key(), *run.entry.lemmas, bool(run.entry.failure))
    name = f"{job.prover}-{job.protocol}-{Inputs(settings=settings).key()[:32]}.json"
    return store(cache.cache_folder("prover-runs") / name, *run)
