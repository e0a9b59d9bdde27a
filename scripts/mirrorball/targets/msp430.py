"""The C core on an MSP430F2617, in mspdebug's simulator."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..programs import MSPDEBUG
from .harness import CoreTarget, read_response
from .interface import Outcome
from .toolchain import firmware

CPU_FLAGS = ("--target=msp430",)
_SECONDS_FOR_EACH_REQUEST = 60


class Msp430(CoreTarget):
    name = "msp430"
    buffer_bytes = 2048

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        MSPDEBUG.require()
        image = firmware(self.name, "msp430", CPU_FLAGS, self.buffer_bytes)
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
