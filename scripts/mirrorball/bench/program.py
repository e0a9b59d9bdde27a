"""The C program that the rows run in, and the check of its results."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from mirrorball.codegen.c_tables import pinned_initialiser
from mirrorball.model.vectors import Buffers
from mirrorball.support.cache import cached_build
from mirrorball.support.cache_key import Inputs
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.paths import CORE

from .rows import SERVER


@cache
def sources() -> tuple[Path, ...]:
    text = '#include "mirrorball.h"\n'
    text += f"const mb_pinned_key bench_pinned = {pinned_initialiser(SERVER.public)};\n"

    def write(folder: Path) -> None:
        (folder / "pinned.c").write_text(text)

    rows = sorted((CORE / "bench").glob("*rows.c"))
    return *rows, cached_build("pinned", Inputs(settings=text), write) / "pinned.c"


def check(name: str, case: Buffers, read: Callable[[str, int], bytes]) -> None:
    """No figure is given for a wrong result."""
    if any(read(buffer, len(expected)) != expected for buffer, expected in case.outputs.items()):
        raise CheckFailedError(f"{name} gave a result that the reference does not")
    if read("failed", 1) != b"\0":
        raise CheckFailedError(f"a call in {name} did not return MB_OK")
