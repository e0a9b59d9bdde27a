"""Runs the core in a simulator, to see whether it calls the proved routines as they were proved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mirrorball.bench.program import sources
from mirrorball.bench.rows import ROWS
from mirrorball.bench.simulated import roots, run_row
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets.chip import Chip
from mirrorball.targets.machine import Call
from mirrorball.targets.toolchain import Firmware, link_firmware
from mirrorball.verification.callers import uncovered_calls, watch_calls
from mirrorball.verification.image import build_of
from mirrorball.verification.routines import Routine
from mirrorball_ref.dialects import SPEC

# The rows of `bench` that between them reach the ladder, the combs, ristretto255 and Ed25519.
CALLERS = ("x25519", "nk-client-pinned", "jka-p04", "jka-p06", "ed25519-sign", "ed25519-verify")


@dataclass(frozen=True)
class CallerFaults:
    uncovered: Mapping[str, Call]  # by the routine called
    wrong: Mapping[str, str]  # what went wrong, by the row


def link_callers(chip: Chip, core: Path) -> Firmware:
    rows = [ROWS[name] for name in CALLERS]
    symbols = (root for row in rows for root in roots(row, row.case(fixed_bytes, SPEC)))
    return link_firmware(build_of(chip, core), sources(), tuple(symbols))


def check_callers(chip: Chip, image: Firmware, routines: Sequence[Routine]) -> CallerFaults:
    machine = chip.machine(image)
    calls, wrong = watch_calls(machine, routines), {}
    for name in CALLERS:
        try:
            run_row(machine, name, ROWS[name].case(fixed_bytes, SPEC), machine.call)
        except CheckFailedError as error:
            wrong[name] = str(error)
    return CallerFaults(uncovered_calls(calls, image), wrong)
