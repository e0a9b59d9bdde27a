"""What each call that handles a secret leaves on the stack."""

import pytest

from core.programs import Native, Simulated
from core.wipes import ROOTS, SOURCE, leftovers
from mirrorball.targets import SIMULATED
from mirrorball.targets.toolchain import core_sources


@pytest.mark.parametrize("target", SIMULATED)
def test_no_call_leaves_a_secret(target):
    assert leftovers(Simulated(SIMULATED[target], [SOURCE], ROOTS)) == {}


@pytest.mark.parametrize(("bits", "keccak_scratch"), [(64, 400), (32, 40)])
def test_the_portable_code_on_the_host(bits, keccak_scratch):
    """The permutations wipe their scratch, but a compiler may spill registers beside it."""
    left = leftovers(Native.built_from([*core_sources(), SOURCE], [f"-DMB_LIMB_BITS={bits}"]))
    assert left.get("step_keccak", 0) < keccak_scratch and left.get("step_xoodoo", 0) < 48
    assert bits == 32 or not left.keys() & {"step_keypair", "step_x25519", "step_jka_keypair"}
