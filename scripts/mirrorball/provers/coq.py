"""Compiles a Coq development into the cache, and has the kernel check files against it."""

import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from mirrorball.support.cache import cached_build
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.paths import PROOFS
from mirrorball.support.programs import COQC

_CLOSED = "Closed under the global context"


@cache
def coq_version() -> str:
    return COQC.run(["-print-version"]).split()[0]


@cache
def library(name: str) -> Path:
    """proofs/<name>, compiled in the order that its _CoqProject lists."""
    source = PROOFS / name
    files = re.findall(r"^\S+\.v$", (source / "_CoqProject").read_text(), re.MULTILINE)

    def build(folder: Path) -> None:
        for file in files:
            (folder / file).parent.mkdir(exist_ok=True)
            shutil.copyfile(source / file, folder / file)
            COQC.run(["-q", "-Q", ".", "Mirrorball", file], folder=folder)

    return cached_build(f"coq-{name}", (source / file for file in files), coq_version(), build)


def check_theorems(name: str, text: str, theorems: list[str]) -> str:
    """Return what `text` prints, if the kernel accepts it and the theorems use no axiom."""
    audit = "".join(f"Print Assumptions {theorem}.\n" for theorem in theorems)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "Instance.v").write_text(text + audit)
        arguments = ["-q", "-noglob", "-Q", str(library(name)), "Mirrorball", "Instance.v"]
        output = COQC.run(arguments, folder=Path(folder))
    if output.count(_CLOSED) != len(theorems):
        raise CheckFailedError(f"a Coq theorem rests on an assumption: {output[-500:]}")
    return output
