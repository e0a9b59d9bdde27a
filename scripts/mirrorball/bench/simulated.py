"""Runs a row on a simulated target."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace

from mirrorball.model.vectors import Secrets
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets.machine import Machine, Run, SimulatedTarget
from mirrorball.targets.toolchain import firmware
from mirrorball_ref.dialects import DIALECTS, SPEC

from .program import check, sources
from .record import Figures
from .rows import ROWS


@dataclass(frozen=True)
class Measurement:
    figures: Figures
    profile: dict[str, int]  # the cycles in each function itself, most first
    trace: int | None
    stack: bytes  # as it was left


def portable_row(name: str) -> str:
    return f"{name}-portable"


def measure(
    target: SimulatedTarget,
    name: str,
    secrets: Secrets = fixed_bytes,
    *,
    traced: bool = False,
) -> Measurement:
    row, build, dialect = ROWS[name], target.build, ROWS[name].suite or SPEC
    if target.name.startswith("msp430") and not (row.needs_keccak or row.suite):  # as IoTDisco
        build = replace(build, flags=(*build.flags, "-DMB_XOODOO_ONLY"))
        dialect = DIALECTS["iotdisco"]
    case = row.case(secrets, dialect)
    buffers = (f"bench_{buffer}" for buffer in (*case.inputs, "failed"))
    image = firmware(build, sources(), (row.function, *filter(None, [row.after]), *buffers))
    machine = target.machine(image)
    for buffer, data in case.inputs.items():
        machine.write(image.symbols[f"bench_{buffer}"], data)
    if row.after:
        machine.call(row.after)
    run = machine.measure(row.function, traced=traced)
    check(name, case, lambda buffer, size: machine.read(image.symbols[f"bench_{buffer}"], size))
    # An open channel reaches its permutation through a pointer, which the linker cannot follow.
    dialects = [name for name in image.symbols if name.startswith("mb_dialect_")]
    alone = firmware(build, sources(), (row.function, *dialects))
    ram = alone.static_ram_bytes + run.stack_bytes
    figures = Figures(cycles=run.cycles, flash=alone.flash_bytes, ram=ram)
    return Measurement(figures, profile(machine, run), run.trace, machine.stack())


def profile(machine: Machine, run: Run) -> dict[str, int]:
    starts = sorted(machine.image.functions)
    totals: Counter[str] = Counter()
    for address, cycles in run.cycles_at.items():
        totals[machine.image.functions[starts[bisect_right(starts, address) - 1]]] += cycles
    return dict(totals.most_common())
