"""The implementations that vectors are checked against, by name."""

from .cortex_m import CORTEX_M0PLUS, CORTEX_M4
from .host import Host
from .interface import Target
from .machine import SimulatedTarget
from .msp430 import Msp430
from .reference import Reference

SIMULATED: dict[str, SimulatedTarget] = {
    target.name: target for target in (Msp430(), CORTEX_M0PLUS, CORTEX_M4)
}
TARGETS: dict[str, Target] = {"reference": Reference(), "host": Host(), **SIMULATED}
