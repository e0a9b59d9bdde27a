"""The user's cache. Everything in it is checksummed, and whatever is damaged counts as absent."""

import hashlib
import pickle
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import diskcache
from filelock import FileLock

from .errors import CheckFailedError
from .paths import cache_folder

T = TypeVar("T")
_CHECKSUM_BYTES = 32


def _with_store(action: Callable[[diskcache.Cache], T]) -> T:
    def attempt() -> T:
        with diskcache.Cache(cache_folder("values")) as store:
            return action(store)

    try:
        return attempt()
    except sqlite3.Error:
        shutil.rmtree(cache_folder("values"), ignore_errors=True)
    try:
        return attempt()
    except sqlite3.Error as error:
        raise CheckFailedError(f"cannot use the cache in {cache_folder('')}: {error}") from error


def _checksum(key: str, data: bytes) -> bytes:
    return hashlib.sha256(ascii(key).encode() + data).digest()


def find(key: str) -> Any:
    """The value that `keep` was last given for this key, or None."""
    stored = _with_store(lambda store: store.get(key, b"", retry=True))
    if not isinstance(stored, bytes):
        return None
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return pickle.loads(data) if checksum == _checksum(key, data) else None


def keep(key: str, value: object) -> None:
    data = pickle.dumps(value)
    _with_store(lambda store: store.set(key, _checksum(key, data) + data, retry=True))


def files_digest(paths: Iterable[Path]) -> str:
    """It changes with the name, the permissions or the contents of any of the files."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        digest.update(f"{path.name!a} {path.stat().st_mode:o}".encode())
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def cached_build(
    name: str, sources: Iterable[Path], settings: str, build: Callable[[Path], None]
) -> Path:
    """Return the folder that `build` filled, for these sources and settings, just as it left it."""
    inputs = hashlib.sha256(ascii((settings, files_digest(sources))).encode()).hexdigest()
    builds = cache_folder("builds")
    folder = builds / f"{name}-{inputs[:16]}"
    with FileLock(builds / f"{name}.lock"):
        if find(folder.name) != files_digest(folder.rglob("*")):
            with tempfile.TemporaryDirectory(dir=builds) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                build(draft)
                if folder.exists():
                    folder.rename(Path(scratch) / "damaged")
                draft.rename(folder)
            keep(folder.name, files_digest(folder.rglob("*")))
    return folder
