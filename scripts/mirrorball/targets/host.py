"""The C core, compiled for this machine."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mirrorball.support.programs import CC, Program, run

from .harness import FULL_SIZE_BUFFER, CoreTarget
from .interface import Outcome
from .requests import field, read_response
from .toolchain import HARNESS, SIM, core_sources, host_architecture, host_program


@dataclass(eq=False)
class Host(CoreTarget):
    extra_flags: Sequence[str] = ()
    is_portable: bool = False
    compiler: Program = CC
    name, buffer_bytes = "host", FULL_SIZE_BUFFER

    @cached_property
    def _program(self) -> Path:
        core = core_sources(None if self.is_portable else host_architecture())
        flags = (f"-DHARNESS_BYTES={self.buffer_bytes}", *self.extra_flags)
        return host_program([*core, *HARNESS, SIM / "host_main.c"], flags, self.compiler)

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        responses = io.BytesIO(run([self._program], stdin=b"".join(map(field, requests))))
        return [read_response(responses) for _ in requests]
