"""Compiles a Coq development into the cache, and has the kernel check files against it."""

import os
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from mirrorball.support.cache import cached_build
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.paths import PROOFS
from mirrorball.support.programs import COQ_MAKEFILE, COQC, MAKE

_CLOSED = "Closed under the global context"
_REQUIRED = re.compile(r"^From Mirrorball\.(\w+) Require", re.M)


@cache
def coq_version() -> str:
    return COQC.run(["-print-version"]).split()[0]


@cache
def library(name: str) -> Path:
    """The folder in which Mirrorball.<name> is compiled, from proofs/<name>."""
    source = PROOFS / name.lower()
    files = [source / "_CoqProject", *source.rglob("*.v")]

    def build(folder: Path) -> None:
        shutil.copytree(source, folder, ignore=_all_but_sources, dirs_exist_ok=True)
        COQ_MAKEFILE.run(["-f", "_CoqProject", "-o", "Makefile"], folder=folder)
        MAKE.run([f"-j{os.cpu_count() or 1}"], folder=folder, seconds=3600)
        if unbuilt := [v.name for v in folder.rglob("*.v") if not v.with_suffix(".vo").exists()]:
            raise CheckFailedError(f"coqc reported no error, but did not compile {unbuilt[0]}")

    return cached_build(f"coq-{name.lower()}", files, coq_version(), build)


def _all_but_sources(_folder: str, names: list[str]) -> list[str]:
    """An editor may have left compiled files among them."""
    return [name for name in names if Path(name).suffix not in ("", ".v") or name[0] == "."]


def load_path(text: str) -> list[str]:
    """The arguments with which coqc finds the libraries that `text` requires."""
    arguments = []
    for name in sorted(set(_REQUIRED.findall(text))):
        arguments += ["-Q", str(library(name)), f"Mirrorball.{name}"]
    return arguments


def check_theorems(text: str, theorems: list[str]) -> str:
    """Return what `text` prints, if the kernel accepts it and the theorems use no axiom."""
    audit = "".join(f"Print Assumptions {theorem}.\n" for theorem in theorems)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "Instance.v").write_text(text + audit)
        output = COQC.run(["-q", "-noglob", *load_path(text), "Instance.v"], folder=Path(folder))
    if output.count(_CLOSED) != len(theorems):
        raise CheckFailedError(f"a Coq theorem rests on an assumption: {output[-500:]}")
    return output
