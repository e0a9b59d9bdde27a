"""The C core on Cortex-A8, with NEON. Unicorn runs it, and its instructions are counted.

The processor issues up to two instructions at once, and we have no model of that. So there are no
cycles here.
"""

from collections import Counter
from dataclasses import dataclass, replace

import unicorn
from unicorn import arm_const
from unicorn.unicorn_py3.unicorn import Uc

from .cortex_m import CortexMMachine
from .harness import FULL_SIZE_BUFFER, CoreTarget
from .machine import Machine, Run, SimulatedTarget
from .qemu import Qemu
from .thumb_timing import Block, encodings
from .toolchain import Build, Firmware

CPU_MODEL = arm_const.UC_CPU_ARM_CORTEX_A8
_THUMB_BIT = 0x20


def is_in_thumb(cpu: Uc) -> bool:
    return bool(cpu.reg_read(arm_const.UC_ARM_REG_CPSR) & _THUMB_BIT)


def enable_neon(cpu: Uc) -> None:
    cpu.reg_write(arm_const.UC_ARM_REG_C1_C0_2, 0xF0_0000)  # CPACR
    cpu.reg_write(arm_const.UC_ARM_REG_FPEXC, 0x4000_0000)


class CortexA8Machine(CortexMMachine):
    """It has Cortex-M's memory map. A run's `cycles` are its instructions."""

    family = "Cortex-A8"

    def __init__(self, image: Firmware) -> None:
        super().__init__(image, CPU_MODEL)
        enable_neon(self._cpu)
        self._lengths: dict[Block, int] = {}

    def _entry(self, function: str) -> int:
        return self.image.symbols[function]  # outside code may be ARM, and not Thumb

    def measure(self, function: str, *, traced: bool = False) -> Run:
        def on_block(cpu: Uc, address: int, size: int, _data: None) -> None:
            if (address, size) not in self._lengths:
                thumb = encodings(self.read(address, size))
                self._lengths[address, size] = len(list(thumb)) if is_in_thumb(cpu) else size // 4

        hook = self._cpu.hook_add(unicorn.UC_HOOK_BLOCK, on_block)
        run = super().measure(function, traced=traced)
        self._cpu.hook_del(hook)
        return run

    def _price(self, blocks: list[Block]) -> Counter[int]:
        counts: Counter[int] = Counter()
        for block, times in Counter(blocks).items():
            counts[block[0]] += times * self._lengths[block]
        return counts


@dataclass
class CortexA8(SimulatedTarget):
    name: str
    build: Build
    buffer_bytes: int = FULL_SIZE_BUFFER
    counts_instructions: bool = True

    def machine(self, image: Firmware) -> Machine:
        return CortexA8Machine(image)

    @property
    def independent(self) -> CoreTarget:
        build = replace(self.build, board="qemu_a8")
        return Qemu(self.name, build, "cubieboard", self.buffer_bytes)


# Flash is plentiful here, and -O2 is the fairer level for the portable C that NEON is set beside.
_FLAGS = (
    *("--target=thumbv7a-none-eabi", "-mcpu=cortex-a8", "-mfpu=neon", "-mfloat-abi=softfp"),
    *("-mthumb", "-O2", "-fomit-frame-pointer"),
)
CORTEX_A8 = CortexA8("cortex-a8", Build("cortex-a8", _FLAGS, "cortex_m"))
