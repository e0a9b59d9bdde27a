"""ARM firmware in QEMU, which checks results and not cycles."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from mirrorball.support.programs import QEMU

from .harness import CoreTarget
from .interface import Outcome
from .machine import harness_firmware
from .requests import field, read_response
from .toolchain import SIM, Build


class Qemu(CoreTarget):
    def __init__(self, name: str, build: Build, board: str, buffer_bytes: int) -> None:
        self.name = f"{name} (QEMU)"
        self.buffer_bytes = buffer_bytes
        self._build = build
        self._board = board

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        QEMU.require()
        image = harness_firmware(
            self._build, self.buffer_bytes, ["qemu_vectors"], SIM / "qemu_main.c"
        )
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "requests").write_bytes(b"".join(map(field, requests)))
            options = ["-nodefaults", "-display", "none", "-nic", "none", "-semihosting"]
            QEMU.run([*options, "-machine", self._board, "-kernel", image.path], folder=folder)
            with (folder / "responses").open("rb") as responses:
                return [read_response(responses) for _ in requests]
