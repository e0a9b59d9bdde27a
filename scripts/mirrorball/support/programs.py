"""The outside programs that the suite runs."""

import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import CheckFailedError, MissingProgramError
from .processes import child_process


@dataclass(frozen=True)
class Program:
    names: tuple[str, ...]
    purpose: str
    source: str

    def find(self) -> str | None:
        return next(filter(None, map(shutil.which, self.names)), None)

    @property
    def absence(self) -> str:
        names = " or ".join(self.names)
        return f"{names} is not on PATH. It is needed for {self.purpose}; install {self.source}"

    def require(self) -> str:
        path = self.find()
        if path is None:
            raise MissingProgramError(self.absence)
        return path

    def run(
        self, arguments: Sequence[str | Path], *, folder: Path | None = None, seconds: float = 600
    ) -> str:
        return run([self.require(), *arguments], folder=folder, seconds=seconds).decode(
            errors="replace"
        )


def run(
    command: Sequence[str | Path],
    *,
    folder: Path | None = None,
    stdin: bytes = b"",
    seconds: float = 600,
) -> bytes:
    """Return the output of a command that is expected to succeed."""
    name = Path(command[0]).name
    pipe = subprocess.PIPE
    with child_process(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe) as child:
        try:
            output, errors = child.communicate(stdin, seconds)
        except subprocess.TimeoutExpired as error:
            raise CheckFailedError(f"{name} did not finish in {seconds:.0f} s") from error
    if child.returncode != 0:
        detail = errors.decode(errors="replace").strip()[-2000:]
        raise CheckFailedError(f"{name} failed with status {child.returncode}", detail)
    return output


CC = Program(
    ("cc", "gcc", "clang-19", "clang"), "the host and msp430 targets", "the Debian package gcc"
)
CLANG = Program(("clang-19", "clang"), "the simulated targets", "the Debian package clang-19")
LLD = Program(("ld.lld-19", "ld.lld"), "the simulated targets", "the Debian package lld-19")
MSPDEBUG = Program(("mspdebug",), "a second check of msp430", "the Debian package mspdebug")
QEMU = Program(
    ("qemu-system-arm",), "a second check of Cortex-M", "the Debian package qemu-system-arm"
)
COQC = Program(("coqc",), "Coq proofs", "the Debian package coq")
COQ_MAKEFILE = Program(("coq_makefile",), "compiling the Coq proofs", "the Debian package coq")
MAKE = Program(("make",), "compiling the Coq proofs", "the Debian package make")
TAMARIN = Program(
    ("tamarin-prover",), "running Tamarin models", "1.10 or later from https://tamarin-prover.com"
)
MAUDE = Program(
    ("maude",), "running Tamarin models", "a version that Tamarin supports, such as 3.4"
)
PROVERIF = Program(
    ("proverif",),
    "running ProVerif models",
    "it from https://bblanche.gitlabpages.inria.fr/proverif",
)
PROGRAMS = (COQC, COQ_MAKEFILE, MAKE, CC, CLANG, LLD, MSPDEBUG, QEMU, TAMARIN, MAUDE, PROVERIF)
