"""Compiles the Coq libraries of proofs/ into the cache."""

import os
import re
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from mirrorball.support.cache import cached_build
from mirrorball.support.cache_key import Inputs
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.paths import PROOFS
from mirrorball.support.programs import COQ_MAKEFILE, COQC, MAKE

_REQUIRED = re.compile(r"^From Mirrorball\.(\w+) Require", re.M)


def coq_version() -> str:
    found = re.match(r"\d+\.\S+", COQC.version())
    if not found:
        raise CheckFailedError("`coqc -print-version` did not name its version")
    return found[0]


@cache
def _library(name: str, _version: str) -> Path:
    """The folder in which Mirrorball.<name> is compiled, from proofs/<name>."""
    source = PROOFS / name.lower()
    files = [source / "_CoqProject", *source.rglob("*.v")]
    others = _bindings(_imported_by(name))

    def build(folder: Path) -> None:
        shutil.copytree(source, folder, ignore=_all_but_sources, dirs_exist_ok=True)
        COQ_MAKEFILE.run(["-f", "_CoqProject", *others, "-o", "Makefile"], folder=folder)
        MAKE.run([f"-j{os.cpu_count() or 1}"], folder=folder, seconds=3600)
        if unbuilt := [v.name for v in folder.rglob("*.v") if not v.with_suffix(".vo").exists()]:
            raise CheckFailedError(f"coqc reported no error, but did not compile {unbuilt[0]}")

    # The name of another library's folder is its key, so this one's changes with it.
    inputs = Inputs(files, [COQC], [Path(word).name for word in others])
    return cached_build(f"coq-{name.lower()}", inputs, build)


def _all_but_sources(_folder: str, names: list[str]) -> list[str]:
    """An editor may have left compiled files among them."""
    return [name for name in names if Path(name).suffix not in ("", ".v") or name[0] == "."]


@cache
def _imported_by(name: str) -> frozenset[str]:
    sources = (path.read_text("utf-8") for path in (PROOFS / name.lower()).rglob("*.v"))
    return frozenset(found for text in sources for found in _REQUIRED.findall(text)) - {name}


def _with_their_imports(names: Iterable[str]) -> set[str]:
    """At any depth, since coqc loads all that a library was compiled against."""
    return {each for name in names for each in (name, *_with_their_imports(_imported_by(name)))}


def _bindings(names: Iterable[str]) -> list[str]:
    arguments = []
    for name in sorted(_with_their_imports(names)):
        arguments += ["-Q", str(_library(name, coq_version())), f"Mirrorball.{name}"]
    return arguments


def load_path(text: str) -> list[str]:
    """The arguments with which coqc finds the libraries that `text` requires, and theirs."""
    return _bindings(set(_REQUIRED.findall(text)))
