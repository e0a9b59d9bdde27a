"""On MSP430, an interrupt handler that multiplies changes no result of the core."""

import struct
import subprocess
from copy import copy
from dataclasses import replace

import pytest

from mirrorball.bench.rows import rows_for
from mirrorball.bench.simulated import measure
from mirrorball.support.paths import CORE, DOCS
from mirrorball.support.programs import CLANG
from mirrorball.targets import SIMULATED
from subjects import IS_LONG_RUN

# The most cycles for which an interrupt waits.
LONGEST_WAIT = {"msp430": 2903, "msp430-mpy32": 1858}
# Between them they reach the ladder, inversion, the Edwards code, scalars and Poly1305.
ROWS = ("x25519", "ed25519-sign", "poly1305")
HANDLER, MOVE_CONSTANT, RETI = 0xFFC0, 0x40B2, 0x1300


def run_with_interrupts(name, row, period, *, is_enabled=True):
    """`measure` fails unless the row's results are the reference's."""
    target, machines = copy(SIMULATED[name]), []
    mpy, op2 = target.multiplier, target.multiplier + 8
    handler = struct.pack("<7H", MOVE_CONSTANT, 0x1234, mpy, MOVE_CONSTANT, 0x5678, op2, RETI)

    def machine(image):
        symbols = image.symbols | {"handler": HANDLER}
        image = replace(image, symbols=symbols, segments=[*image.segments, (HANDLER, handler)])
        machines.append(SIMULATED[name].machine(image))
        machines[-1].interrupt_with("handler", period, is_enabled=is_enabled)
        return machines[-1]

    target.machine = machine
    measure(target, row)
    return machines[-1].interrupts


@pytest.mark.parametrize("target", LONGEST_WAIT)
def test_a_handler_that_multiplies_changes_no_result(target):
    """A period of 0 interrupts wherever it can. Others also arrive just after a dint."""
    waits = []
    for row in rows_for(target) if IS_LONG_RUN else ROWS:
        for period in (0, 7, 61):
            interrupts = run_with_interrupts(target, row, period)
            assert interrupts.are_enabled and interrupts.taken > 20
            waits.append(interrupts.longest_wait)
    assert max(waits) == LONGEST_WAIT[target]
    assert f"{max(waits):,}" in (DOCS / "core.md").read_text()


@pytest.mark.parametrize("target", LONGEST_WAIT)
def test_interrupts_that_the_caller_disabled_stay_so(target):
    for row in ROWS:
        interrupts = run_with_interrupts(target, row, 0, is_enabled=False)
        assert (interrupts.are_enabled, interrupts.taken) == (False, 0)


@pytest.mark.parametrize("assembly", [[], ["-DMB_ASSEMBLY"]])
def test_the_large_memory_model_does_not_compile(assembly):
    """clang has no -mlarge, so it is given the macro that gcc defines for it."""
    command = ["--target=msp430", "-ffreestanding", "-fsyntax-only", f"-I{CORE / 'include'}"]
    command += [*assembly, CORE / "src" / "x25519.c"]
    CLANG.run(command)
    refused = subprocess.run(
        [CLANG.require(), *command, "-D__MSP430X_LARGE__"], capture_output=True, check=False
    )
    assert refused.returncode != 0 and b"-mlarge" in refused.stderr
