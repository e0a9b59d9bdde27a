"""The implementations that vectors are checked against, by name."""

from .cortex_a8 import CORTEX_A8
from .cortex_m import CORTEX_M0PLUS, CORTEX_M4
from .host import Host
from .interface import Target
from .machine import SimulatedTarget
from .msp430 import Msp430, Msp430Mpy32
from .reference import Reference
from .toolchain import host_note

SIMULATED: dict[str, SimulatedTarget] = {
    target.name: target for target in (Msp430(), Msp430Mpy32(), CORTEX_M0PLUS, CORTEX_M4, CORTEX_A8)
}
TARGETS: dict[str, Target] = {"reference": Reference(), "host": Host(), **SIMULATED}


def target_note(target: Target) -> str | None:
    """What a pass on this target leaves unchecked, because of the machine that we are on."""
    return host_note() if isinstance(target, Host) else None
