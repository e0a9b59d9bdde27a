"""Results kept between runs, and reused only while nothing that could affect them has changed."""

import hashlib
import pickle
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Generic, TypeVar

import mirrorball_ref

from .files import write_atomically
from .paths import cache_folder
from .programs import Program

T = TypeVar("T")
_PACKAGES = (Path(__file__).parents[1], Path(mirrorball_ref.__file__).parent)


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        digest.update(bytes(path) + b"\0" + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


class Shelf(Generic[T]):
    """Its results depend on our code, Python and its packages, `folders` and `programs`."""

    def __init__(self, folders: Sequence[Path], programs: Sequence[Program]) -> None:
        self._folders = folders
        self._contents = self._read_contents()
        packages = sorted(f"{package.name} {package.version}" for package in distributions())
        versions = [(p.find(), p.run(["--version"])) for p in programs if p.find()]
        self._tools = repr((sys.version, packages, versions))

    def _read_contents(self) -> str:
        code = (path for package in _PACKAGES for path in package.rglob("*.py"))
        return _digest([*code, *(path for folder in self._folders for path in folder.rglob("*"))])

    def _path(self, question: str) -> Path:
        key = hashlib.sha256(repr((self._contents, self._tools, question)).encode())
        return cache_folder("results") / key.hexdigest()

    def find(self, question: str) -> T | None:
        path = self._path(question)
        stored = path.read_bytes() if path.is_file() else b""
        checksum, data = stored[:32], stored[32:]
        return pickle.loads(data) if hashlib.sha256(data).digest() == checksum else None

    def keep(self, question: str, result: T) -> None:
        # A file that changed during the work may have affected it.
        if self._read_contents() == self._contents:
            data = pickle.dumps(result)
            write_atomically(self._path(question), hashlib.sha256(data).digest() + data)
