"""The C core, compiled for this machine."""

import io
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from mirrorball.support.programs import CC, Program, run

from .harness import FULL_SIZE_BUFFER, CoreTarget
from .interface import Outcome
from .requests import field, read_response
from .toolchain import HARNESS, SIM, core_sources, host_architecture, host_program


class Host(CoreTarget):
    name = "host"
    buffer_bytes = FULL_SIZE_BUFFER

    def __init__(
        self,
        extra_flags: tuple[str, ...] = (),
        *,
        is_portable: bool = False,
        compiler: Program = CC,
    ) -> None:
        self._flags = (f"-DHARNESS_BYTES={self.buffer_bytes}", *extra_flags)
        self._is_portable = is_portable
        self._compiler = compiler

    @cached_property
    def _program(self) -> Path:
        core = core_sources(None if self._is_portable else host_architecture())
        return host_program([*core, *HARNESS, SIM / "host_main.c"], self._flags, self._compiler)

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        responses = io.BytesIO(run([self._program], stdin=b"".join(map(field, requests))))
        return [read_response(responses) for _ in requests]
