"""What one run of a prover on one model found, and the ledger in which that is kept.

The ledger (models/ledger) holds a JSON entry, and beside it an archive of the prover's raw
output and graphs. Each file is replaced in one step, so neither an interrupt nor a second
writer can leave half of one.
"""

import io
import tarfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from mirrorball.support.errors import BadInputError
from mirrorball.support.files import describe, write_atomically
from mirrorball.support.paths import MODELS

from .interface import LemmaResult


class Entry(BaseModel):
    generated_by: str = "mirrorball prove"
    format_version: Literal[1] = 1
    protocol: str
    dialect: str | None
    prover: str
    version: str
    patches: str | None
    machine: str
    model_sha256: str
    is_attack_search: bool
    has_ephemeral_leaks: bool = False
    cpu_seconds: float
    peak_megabytes: int
    failure: str | None = None
    lemmas: dict[str, LemmaResult]

    @property
    def stem(self) -> str:
        dialect = [self.dialect] if self.dialect not in (None, "spec") else []
        kinds = ["ephemeral"] * self.has_ephemeral_leaks + ["attacks"] * self.is_attack_search
        return ".".join([self.protocol, *map(str, dialect), *kinds])

    def to_json(self) -> str:
        """One lemma a line."""
        head = self.model_dump_json(exclude={"lemmas"})[:-1]
        lemmas = ",\n".join(
            f'"{name}":{result.model_dump_json(exclude_defaults=True)}'
            for name, result in self.lemmas.items()
        )
        return f'{head},"lemmas":{{\n{lemmas}\n}}}}\n'


def pack(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:xz", preset=9) as archive:
        for name, text in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def unpack(path: Path) -> dict[str, str]:
    with tarfile.open(path) as archive:
        members = ((member.name, archive.extractfile(member)) for member in archive)
        return {name: file.read().decode() for name, file in members if file}


@dataclass(frozen=True)
class ProverRun:
    entry: Entry
    path: Path
    has_crashed: bool = False

    @property
    def archive(self) -> Path:
        return self.path.with_suffix(".tar.xz")


def store(path: Path, entry: Entry, archive: bytes) -> ProverRun:
    stored = ProverRun(entry, path)
    write_atomically(stored.archive, archive)
    write_atomically(path, entry.to_json().encode())
    return stored


def load(path: Path) -> ProverRun:
    try:
        return ProverRun(Entry.model_validate_json(path.read_bytes()), path)
    except ValidationError as error:
        raise BadInputError(f"{path}: {describe(error)}") from error


class Ledger:
    def __init__(self, folder: Path = MODELS / "ledger") -> None:
        self.folder = folder

    def entries(self, prover: str, protocol: str = "*") -> Iterator[ProverRun]:
        return map(load, sorted((self.folder / prover).glob(f"{protocol}.*json")))

    def find(self, prover: str, protocol: str, model_sha256: str) -> ProverRun | None:
        """An entry counts only for the very model that it was run on."""
        entries = self.entries(prover, protocol)
        return next((s for s in entries if s.entry.model_sha256 == model_sha256), None)

    def record(self, stored: ProverRun) -> None:
        path = self.folder / stored.entry.prover / f"{stored.entry.stem}.json"
        store(path, stored.entry, stored.archive.read_bytes())
