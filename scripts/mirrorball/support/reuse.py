"""Results kept between runs, and reused only while nothing that could affect them has changed."""

import hashlib
import sys
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Generic, TypeVar

import mirrorball_ref

from . import cache
from .programs import Program

T = TypeVar("T")
_PACKAGES = (Path(__file__).parents[1], Path(mirrorball_ref.__file__).parent)


class ResultCache(Generic[T]):
    """Its results depend on our code, Python and its packages, `folders` and `programs`."""

    def __init__(self, folders: Sequence[Path], programs: Sequence[Program]) -> None:
        self._folders = folders
        self._contents = self._read_contents()
        packages = sorted(f"{package.name} {package.version}" for package in distributions())
        installed = filter(Program.find, programs)
        versions = [(program.find(), program.run(["--version"])) for program in installed]
        self._tools = repr((sys.version, packages, versions))

    def _read_contents(self) -> str:
        code = [path for package in _PACKAGES for path in package.rglob("*.py")]
        data = [path for folder in self._folders for path in folder.rglob("*")]
        return cache.files_digest({*code, *data})

    def _key(self, question: str) -> str:
        return hashlib.sha256(ascii((self._contents, self._tools, question)).encode()).hexdigest()

    def find(self, question: str) -> T | None:
        result: T | None = cache.find(self._key(question))
        return result

    def keep(self, question: str, result: T) -> None:
        # A file that changed during the work may have affected it.
        if self._read_contents() == self._contents:
            cache.keep(self._key(question), result)
