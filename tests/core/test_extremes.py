"""The arithmetic on inputs that make the rarest carries happen."""

import pytest

from core.extremes import FUNCTIONS, SOURCE, check_extremes
from core.programs import Native, Simulated
from mirrorball.targets import CHIPS
from mirrorball.targets.toolchain import core_sources, host_architecture

BATCHES = 400


@pytest.mark.parametrize("target", CHIPS)
def test_the_field_assembly(target):
    program = Simulated(CHIPS[target], [SOURCE], list(FUNCTIONS))
    check_extremes(program, "run_field", BATCHES)
    check_extremes(program, "run_inverse", BATCHES // 10)


@pytest.mark.parametrize(("is_portable", "bits"), [(False, 64), (True, 64), (True, 32), (True, 16)])
def test_the_host(is_portable, bits):
    sources = [*core_sources(None if is_portable else host_architecture()), SOURCE]
    program = Native.built_from(sources, [f"-DMB_LIMB_BITS={bits}"])
    for function in FUNCTIONS:
        check_extremes(program, function, BATCHES)
