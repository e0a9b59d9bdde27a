import pytest

from mirrorball.support.paths import CORE
from mirrorball.targets import SIMULATED
from mirrorball.targets.toolchain import firmware
from mirrorball.verification.image import code, link
from mirrorball.verification.routines import PROCESSORS


@pytest.mark.parametrize("target", PROCESSORS)
def test_line_numbers_change_no_byte_of_what_is_proved(target):
    symbols = tuple(routine.symbol for routine in PROCESSORS[target].routines)
    assert code(link(target, CORE)) == code(firmware(SIMULATED[target].build, (), symbols))
