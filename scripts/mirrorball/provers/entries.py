"""The ledger, which keeps what Tamarin and ProVerif found for machines that lack them.

For each run, models/ledger holds a JSON entry, and beside it an archive of the prover's raw
output and graphs. Each file is replaced in one step, so neither an interrupt nor a second
writer can leave half of one.
"""

import io
import tarfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from mirrorball.model.results import Entry, ProverRun
from mirrorball.support.errors import BadInputError
from mirrorball.support.files import describe, write_atomically
from mirrorball.support.paths import MODELS


def pack(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:xz", preset=9) as archive:
        for name, text in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def unpack(source: Path | io.BytesIO) -> dict[str, str]:
    opened = source.open("rb") if isinstance(source, Path) else source
    with opened, tarfile.open(fileobj=opened) as archive:
        members = ((member.name, archive.extractfile(member)) for member in archive)
        return {name: file.read().decode() for name, file in members if file}


def _archive_beside(path: Path) -> Path:
    return path.with_suffix(".tar.xz")


def store(path: Path, entry: Entry, archive: bytes) -> ProverRun:
    write_atomically(_archive_beside(path), archive)
    write_atomically(path, entry.to_json().encode())
    return ProverRun(entry, _archive_beside(path))


def load(path: Path) -> ProverRun:
    try:
        return ProverRun(Entry.model_validate_json(path.read_bytes()), _archive_beside(path))
    except ValidationError as error:
        raise BadInputError(f"{path}: {describe(error)}") from error


class Ledger:
    def __init__(self, folder: Path = MODELS / "ledger") -> None:
        self.folder = folder

    def entries(self, prover: str, protocol: str = "*") -> Iterator[ProverRun]:
        return map(load, sorted((self.folder / prover).glob(f"{protocol}.*json")))

    def find(self, prover: str, protocol: str, model_sha256: str) -> ProverRun | None:
        """An entry counts only for the very model that it was run on."""
        runs = self.entries(prover, protocol)
        return next((run for run in runs if run.entry.model_sha256 == model_sha256), None)

    def record(self, run: ProverRun) -> None:
        assert run.archive is not None
        path = self.folder / run.entry.prover / f"{run.entry.stem}.json"
        store(path, run.entry, run.archive.read_bytes())
