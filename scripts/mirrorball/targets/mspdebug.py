"""The MSP430 firmware in mspdebug's simulator, which checks results and not cycles."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from mirrorball.support.programs import MSPDEBUG

from .harness import harness_firmware
from .interface import Outcome
from .requests import part_for, read_response
from .toolchain import Build

_SECONDS_FOR_EACH_REQUEST = 60


class Mspdebug:
    name, program, buffer_bytes = "mspdebug", MSPDEBUG, 4096

    def exchange(self, build: Build, requests: Sequence[bytes]) -> list[Outcome]:
        outcomes = {
            part: iter(self._serve(build, part, [x for x in requests if part_for(x) == part]))
            for part in set(map(part_for, requests))
        }
        return [next(outcomes[part_for(request)]) for request in requests]

    def _serve(self, build: Build, part: str, requests: Sequence[bytes]) -> list[Outcome]:
        image = harness_firmware(build, self.buffer_bytes, ["serve", part])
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
