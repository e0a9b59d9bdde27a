"""The C core on Cortex-M0+ and Cortex-M4, in Unicorn."""

import io
from collections.abc import Sequence

from unicorn import UC_ARCH_ARM, UC_MODE_THUMB, UC_PROT_EXEC, UC_PROT_READ, UC_PROT_WRITE, arm_const
from unicorn.unicorn_py3.unicorn import Uc, UcError

from ..errors import CheckFailedError
from .harness import FULL_SIZE_BUFFER, CoreTarget, read_response
from .interface import Outcome
from .toolchain import firmware

# As in core/sim/cortex_m.ld.
_FLASH, _RAM, _REGION_BYTES = 0x0800_0000, 0x2000_0000, 192 * 1024
_MICROSECONDS_FOR_EACH_REQUEST = 60_000_000


class CortexM(CoreTarget):
    buffer_bytes = FULL_SIZE_BUFFER

    def __init__(self, name: str, triple: str, cpu_model: int) -> None:
        self.name = name
        self.cpu_flags = (f"--target={triple}", f"-mcpu={name}", "-mfloat-abi=soft")
        self._cpu_model = cpu_model

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        image = firmware(self.name, "cortex_m", self.cpu_flags, self.buffer_bytes)
        at = image.symbols
        # UC_MODE_MCLASS would silently select a Cortex-M33, whatever the model.
        cpu = Uc(UC_ARCH_ARM, UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(self._cpu_model)
        cpu.mem_map(_FLASH, _REGION_BYTES, UC_PROT_READ | UC_PROT_EXEC)
        cpu.mem_map(_RAM, _REGION_BYTES, UC_PROT_READ | UC_PROT_WRITE)
        for address, data in image.segments:
            cpu.mem_write(address, data)
        outcomes = []
        for request in requests:
            cpu.mem_write(at["harness_request"], request)
            try:
                cpu.emu_start(at["serve"], at["served"], timeout=_MICROSECONDS_FOR_EACH_REQUEST)
            except UcError as error:
                raise CheckFailedError(f"the core faulted on {self.name}: {error}") from error
            if cpu.reg_read(arm_const.UC_ARM_REG_PC) != at["served"]:
                raise CheckFailedError(f"the core did not finish a request on {self.name}")
            response = cpu.mem_read(at["harness_response"], self.buffer_bytes)
            outcomes.append(read_response(io.BytesIO(response)))
        return outcomes


CORTEX_M0PLUS = CortexM("cortex-m0plus", "thumbv6m-none-eabi", arm_const.UC_CPU_ARM_CORTEX_M0)
CORTEX_M4 = CortexM("cortex-m4", "thumbv7em-none-eabi", arm_const.UC_CPU_ARM_CORTEX_M4)
