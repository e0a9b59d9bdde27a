"""The user's cache of values and of built folders. What cannot be read counts as absent."""

import os
import shutil
import sqlite3
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import diskcache
from filelock import FileLock
from platformdirs import user_cache_path

from .cache_key import Inputs, source_file
from .errors import CheckFailedError

T = TypeVar("T")
_SEAL = ".seal"  # a file beside each built folder, which says what that held when it was finished
_STAND_IN = "_MIRRORBALL_WRITABLE_CACHE"  # in the environment, so that our workers have it too


def cache_home() -> Path:
    return Path(os.environ.get("MIRRORBALL_CACHE") or user_cache_path("mirrorball")).resolve()


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get(_STAND_IN) or cache_home()) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def writable_cache() -> Iterator[None]:
    """Within it, a temporary folder that links to a read-only cache's entries takes its place."""
    home = cache_home()
    nearest = next(folder for folder in (home, *home.parents) if os.access(folder, os.F_OK))
    parts = [home, *home.glob("*/"), *home.glob("values/*.db")] if nearest == home else [nearest]
    if not nearest.is_dir() or all(os.access(part, os.W_OK) for part in parts):
        yield
        return
    with tempfile.TemporaryDirectory() as name:
        if nearest == home:
            _link_entries(home, Path(name))
        os.environ[_STAND_IN] = name
        try:
            yield
        finally:
            del os.environ[_STAND_IN]


def _link_entries(home: Path, stand_in: Path) -> None:
    databases = list(home.glob(f"values/{diskcache.core.DBNAME}*"))  # opening one writes to it
    seals = list(home.glob(f"builds/*{_SEAL}"))
    builds = [seal.with_suffix("") for seal in seals]
    for path in (*databases, *seals, *builds, *home.glob("values/*/*/*")):
        twin = stand_in / path.relative_to(home)
        twin.parent.mkdir(parents=True, exist_ok=True)
        if path in databases:
            shutil.copyfile(path, twin)
        else:
            twin.symlink_to(path)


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
        raise CheckFailedError(f"cannot use the cache in {cache_home()}: {error}") from error


def find(inputs: Inputs) -> Any:
    """The value that `keep` was last given for these inputs, or None."""
    key = inputs.key()

    def read(store: diskcache.Cache) -> Any:
        try:
            return store.get(key, retry=True)
        except sqlite3.Error:
            raise
        except Exception:  # a damaged pickle may raise anything
            return None

    return _with_store(read)


def keep(inputs: Inputs, value: object) -> None:
    key = inputs.key()
    _with_store(lambda store: store.set(key, value, retry=True))


def cached_build(name: str, inputs: Inputs, build: Callable[[Path], None]) -> Path:
    """The folder that `build` filled from these inputs, just as it left it."""
    inputs = replace(inputs, settings=(inputs.settings, Inputs(source_file(build)).key()))
    builds, key = cache_folder("builds"), inputs.key()
    folder = builds / f"{name}-{key[:32]}"
    with FileLock(builds / f"{name}.lock"):
        if not _is_whole(folder):
            with tempfile.TemporaryDirectory(dir=builds) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                build(draft)
                if inputs.key() != key:  # it changed meanwhile, so nobody may find this build
                    folder = builds / f"{name}-{uuid.uuid4().hex}"
                if os.path.lexists(folder):
                    folder.rename(Path(scratch) / "damaged")
                draft.rename(folder)
            folder.with_suffix(_SEAL).write_text(Inputs([folder]).key())
    return folder.resolve()


def _is_whole(folder: Path) -> bool:
    seal = folder.with_suffix(_SEAL)
    if not (folder.exists() and seal.exists()):
        return False
    return seal.read_bytes() == Inputs([folder]).key().encode()
