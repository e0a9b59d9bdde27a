"""Runs the core in a simulator, to see whether it calls the proved routines as they were proved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mirrorball.bench.program import check, sources
from mirrorball.bench.rows import ROWS
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets import SIMULATED
from mirrorball.targets.machine import Call, Machine
from mirrorball.targets.toolchain import Firmware, link_firmware
from mirrorball.verification.callers import uncovered_calls, watch_calls
from mirrorball.verification.image import build_of
from mirrorball.verification.routines import PROCESSORS, Routine
from mirrorball_ref.dialects import SPEC

# The rows of `bench` that between them reach the ladder, the combs, ristretto255 and Ed25519.
CALLERS = ("x25519", "nk-client-pinned", "jka-p04", "jka-p06", "ed25519-sign", "ed25519-verify")


@dataclass(frozen=True)
class CallerFaults:
    uncovered: Mapping[str, Call]  # by the routine called
    wrong: Mapping[str, str]  # what went wrong, by the row


def link_callers(target: str, core: Path) -> Firmware:
    roots = ["bench_failed"]
    for row in map(ROWS.__getitem__, CALLERS):
        roots += [row.function, *filter(None, [row.after])]
        roots += [f"bench_{buffer}" for buffer in row.case(fixed_bytes, SPEC).inputs]
    return link_firmware(build_of(target, core), sources(), tuple(roots))


def _run(machine: Machine, name: str) -> None:
    row, at = ROWS[name], machine.image.symbols
    case = row.case(fixed_bytes, SPEC)
    for buffer, data in {**case.inputs, "failed": b"\0"}.items():
        machine.write(at[f"bench_{buffer}"], data)
    for function in filter(None, (row.after, row.function)):
        machine.call(function)
    check(name, case, lambda buffer, size: machine.read(at[f"bench_{buffer}"], size))


def check_callers(target: str, image: Firmware, routines: Sequence[Routine]) -> CallerFaults:
    machine = SIMULATED[target].machine(image)
    calls, wrong = watch_calls(machine, routines), {}
    for name in CALLERS:
        try:
            _run(machine, name)
        except CheckFailedError as error:
            wrong[name] = str(error)
    return CallerFaults(uncovered_calls(PROCESSORS[target], calls, image), wrong)
