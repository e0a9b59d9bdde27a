import pytest

from mirrorball.support.paths import CORE
from mirrorball.targets import SIMULATED
from mirrorball.verification.counterexample import find_counterexample
from mirrorball.verification.image import link
from mirrorball.verification.routines import PROCESSORS


@pytest.mark.parametrize("target", PROCESSORS)
def test_a_routine_that_is_right_is_never_called_broken(target):
    image = link(target, CORE)
    for routine in PROCESSORS[target].routines:
        if not routine.is_compiled:
            assert find_counterexample(SIMULATED[target].machine(image), routine, 50) is None
