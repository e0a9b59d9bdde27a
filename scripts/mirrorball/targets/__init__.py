"""The implementations that vectors are checked against, by name."""

from .cortex_m import CORTEX_M0PLUS, CORTEX_M4
from .host import Host
from .interface import Target
from .msp430 import Msp430
from .reference import Reference

TARGETS: dict[str, Target] = {
    target.name: target for target in (Reference(), Host(), Msp430(), CORTEX_M0PLUS, CORTEX_M4)
}
