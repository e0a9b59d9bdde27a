"""The MSP430 firmware in mspdebug's simulator, which checks results and not cycles."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from mirrorball.support.programs import MSPDEBUG

from .harness import CoreTarget
from .interface import Outcome
from .machine import harness_firmware
from .requests import part_for, read_response
from .toolchain import Build

_SECONDS_FOR_EACH_REQUEST = 60


class Mspdebug(CoreTarget):
    name = "msp430 (mspdebug)"

    def __init__(self, build: Build, buffer_bytes: int) -> None:
        self._build = build
        self.buffer_bytes = buffer_bytes

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        MSPDEBUG.require()
        outcomes = {
            part: iter(self._serve(part, [each for each in requests if part_for(each) == part]))
            for part in set(map(part_for, requests))
        }
        return [next(outcomes[part_for(request)]) for request in requests]

    def _serve(self, part: str, requests: Sequence[bytes]) -> list[Outcome]:
        image = harness_firmware(self._build, self.buffer_bytes, ["serve", part])
        at = image.symbols
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            script = ["simio add hwmult multiplier", f"setbreak {at['served']}"]
            for index, (address, data) in enumerate(image.segments):
                if data:
                    (folder / f"{index}.segment").write_bytes(data)
                    script.append(f"load_raw {index}.segment {address}")
            for index, request in enumerate(requests):
                (folder / f"{index}.in").write_bytes(request)
                script += [
                    f"load_raw {index}.in {at['harness_request']}",
                    f"set 0 {at['serve']}",
                    f"set 12 {at[part]}",
                    "run",
                    f"save_raw {at['harness_response']} {self.buffer_bytes} {index}.out",
                ]
            (folder / "script").write_text("\n".join(script) + "\n")
            MSPDEBUG.run(
                ["-n", "-q", "sim", "read script"],
                folder=folder,
                seconds=_SECONDS_FOR_EACH_REQUEST * (len(requests) + 1),
            )
            outcomes = []
            for index in range(len(requests)):
                with (folder / f"{index}.out").open("rb") as response:
                    outcomes.append(read_response(response))
            return outcomes
