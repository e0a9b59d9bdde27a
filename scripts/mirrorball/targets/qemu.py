"""ARM firmware in QEMU, which checks results and not cycles."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mirrorball.support.programs import QEMU

from .harness import harness_firmware
from .interface import Outcome
from .requests import field, read_response
from .toolchain import SIM, Build


@dataclass
class Qemu:
    machine: str  # QEMU's name for a board
    layout: str  # names the linker script in core/sim
    buffer_bytes: int
    name, program = "QEMU", QEMU

    def exchange(self, build: Build, requests: Sequence[bytes]) -> list[Outcome]:
        build = replace(build, board=self.layout)
        image = harness_firmware(build, self.buffer_bytes, ["qemu_vectors"], SIM / "qemu_main.c")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "requests").write_bytes(b"".join(map(field, requests)))
            options = ["-nodefaults", "-display", "none", "-nic", "none", "-semihosting"]
            QEMU.run([*options, "-machine", self.machine, "-kernel", image.path], folder=folder)
            with (folder / "responses").open("rb") as responses:
                return [read_response(responses) for _ in requests]
