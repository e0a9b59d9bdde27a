"""The C core, compiled for this machine."""

import io
from collections.abc import Sequence

from ..programs import run
from .harness import FULL_SIZE_BUFFER, CoreTarget, field, read_response
from .interface import Outcome
from .toolchain import host_harness


class Host(CoreTarget):
    name = "host"
    buffer_bytes = FULL_SIZE_BUFFER

    def __init__(self, extra_flags: tuple[str, ...] = ()) -> None:
        self._extra_flags = extra_flags

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        program = host_harness(self.buffer_bytes, self._extra_flags)
        responses = io.BytesIO(run([program], stdin=b"".join(map(field, requests))))
        return [read_response(responses) for _ in requests]
