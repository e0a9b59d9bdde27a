"""The Cortex-M firmware in QEMU, which checks results and not cycles."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mirrorball.support.programs import QEMU

from .harness import CoreTarget
from .interface import Outcome
from .machine import harness_firmware
from .requests import field, read_response
from .toolchain import SIM, Build


class Qemu(CoreTarget):
    buffer_bytes = 4096

    def __init__(self, name: str, build: Build, board: str) -> None:
        self.name = f"{name} (QEMU)"
        self._build = replace(build, board="qemu")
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
