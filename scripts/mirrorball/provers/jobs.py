"""One run of one prover on one model. A job is plain data, so a cluster can take it."""

import os
import platform
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mirrorball.protocol import SANITY

from . import PROVERS
from .entries import Entry, pack
from .interface import OUTPUT, LemmaResult, LemmaStatus, UnusableOutputError
from .supervision import Limits, supervise


@dataclass(frozen=True)
class Job:
    protocol: str
    dialect: str | None
    prover: str
    model_sha256: str  # of the whole model, of which `text` keeps only `lemmas`
    is_attack_search: bool
    has_ephemeral_leaks: bool
    lemmas: tuple[str, ...]
    text: str


def run_job(job: Job, limits: Limits, is_cancelled: Callable[[], bool]) -> tuple[Entry, bytes]:
    """Return the entry and the archive of raw output."""
    prover = PROVERS[job.prover]
    version = prover.version()
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), f"model{prover.suffix}"
        (folder / model).write_text(job.text, "utf-8")
        usage = supervise(prover.command(model), folder / OUTPUT, limits, is_cancelled)
        files = {path.name: path.read_text("utf-8", "replace") for path in folder.iterdir()}
    failure = f"exited with status {usage.status}" if usage.status else usage.stop
    results = {lemma: LemmaResult(finding=LemmaStatus.UNDECIDED) for lemma in job.lemmas}
    if not failure:
        try:
            found = prover.parse(job.lemmas, files)
            if not job.is_attack_search and found[SANITY].finding is not LemmaStatus.PROVED:
                raise UnusableOutputError("no honest run of the model was shown to complete")
            results = found
        except UnusableOutputError as error:
            failure = str(error)
    entry = Entry(
        protocol=job.protocol,
        dialect=job.dialect,
        prover=job.prover,
        version=version,
        patches=os.environ.get(f"MIRRORBALL_{job.prover.upper()}_PATCHES"),
        machine=f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        model_sha256=job.model_sha256,
        is_attack_search=job.is_attack_search,
        has_ephemeral_leaks=job.has_ephemeral_leaks,
        cpu_seconds=usage.cpu_seconds,
        peak_megabytes=usage.megabytes,
        failure=failure,
        lemmas=results,
    )
    return entry, pack(files)
