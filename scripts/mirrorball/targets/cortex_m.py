"""The C core on Cortex-M0+ and Cortex-M4. Unicorn runs it, and what ran is then priced."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from threading import Timer
from time import monotonic

import unicorn
from unicorn import arm_const
from unicorn.unicorn_py3.unicorn import Uc, UcError

from mirrorball.support.errors import CheckFailedError

from .harness import FULL_SIZE_BUFFER, CoreTarget
from .machine import BRIEF_STEPS, Call, Machine, Run, SimulatedTarget
from .qemu import Qemu
from .thumb_strict import StrictPrices
from .thumb_timing import Block, price_on_m0plus
from .toolchain import Build, Firmware

# As in core/sim/cortex_m.ld.
_FLASH, _RAM, _REGION_BYTES = 0x0800_0000, 0x2000_0000, 192 * 1024
_RETURN_ADDRESS = _FLASH + _REGION_BYTES - 4
_SECONDS_FOR_EACH_CALL = 300
_CPSR, _IT_STATE, _IT_OPCODE = arm_const.UC_ARM_REG_CPSR, 0x0600_FC00, 0xBF
_ARGUMENTS = range(arm_const.UC_ARM_REG_R0, arm_const.UC_ARM_REG_R4)
_MOST_BLOCKS = 5_000_000  # in a measured call, since each is remembered
_PAGE_BYTES = 4096
_PAINT = b"\xa5"


def _pages(address: int, length: int) -> range:
    return range(address - address % _PAGE_BYTES, address + length, _PAGE_BYTES)


class CortexMMachine(Machine):
    family = "Cortex-M"

    def __init__(self, image: Firmware, cpu_model: int) -> None:
        # UC_MODE_MCLASS would silently select a Cortex-M33, whatever the model.
        self._cpu = Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        self._cpu.ctl_set_cpu_model(cpu_model)
        self._cpu.mem_map(_FLASH, _REGION_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self._cpu.mem_map(_RAM, _REGION_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self._is_m4 = cpu_model == arm_const.UC_CPU_ARM_CORTEX_M4
        # An outside ELF file may lie where our own firmware does not.
        pages = {page for at, data in image.segments for page in _pages(at, len(data))}
        for page in pages - {*_pages(_FLASH, _REGION_BYTES), *_pages(_RAM, _REGION_BYTES)}:
            self._cpu.mem_map(page, _PAGE_BYTES)
        super().__init__(image)

    def write(self, address: int, data: bytes) -> None:
        self._cpu.mem_write(address, data)

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._cpu.mem_read(address, length))

    def call(self, function: str) -> None:
        self._run(function, most_instructions=0)  # no limit

    def pass_arguments(self, arguments: Sequence[int]) -> None:
        for register, argument in zip(_ARGUMENTS, arguments, strict=False):
            self._cpu.reg_write(register, argument)

    def call_briefly(self, function: str, arguments: Sequence[int]) -> list[int]:
        self.pass_arguments(arguments)
        self._run(function, BRIEF_STEPS)
        return [self._cpu.reg_read(register) for register in _ARGUMENTS]

    def watch(self, function: str, on_call: Callable[[Call], None]) -> None:
        def on_entry(cpu: Uc, *_rest: object) -> None:
            sp, lr = map(cpu.reg_read, (arm_const.UC_ARM_REG_SP, arm_const.UC_ARM_REG_LR))
            fifth = int.from_bytes(self.read(sp, 4), "little") if sp < top else 0
            on_call(Call(lr & ~1, sp, (*map(cpu.reg_read, _ARGUMENTS), fifth)))

        entry, top = self.image.symbols[function] & ~1, self.image.symbols["stack_top"]
        self._cpu.hook_add(unicorn.UC_HOOK_CODE, on_entry, begin=entry, end=entry)

    def _entry(self, function: str) -> int:
        return self.image.symbols[function] | 1  # which selects Thumb

    def _run(self, function: str, most_instructions: int) -> None:
        cpu, at = self._cpu, self.image.symbols
        cpu.reg_write(arm_const.UC_ARM_REG_SP, at["stack_top"])
        cpu.reg_write(arm_const.UC_ARM_REG_LR, _RETURN_ADDRESS | 1)
        # Unicorn's own time-out spins on a second core, and fires at once if its clock steps back.
        watchdog = Timer(_SECONDS_FOR_EACH_CALL, cpu.emu_stop)
        watchdog.daemon = True
        started = monotonic()
        if not most_instructions:  # a thread costs more than a brief call
            watchdog.start()
        try:
            cpu.emu_start(self._entry(function), _RETURN_ADDRESS, count=most_instructions)
        except UcError as error:
            raise CheckFailedError(f"the core faulted on {self.family}: {error}") from error
        finally:
            watchdog.cancel()
        if (pc := cpu.reg_read(arm_const.UC_ARM_REG_PC)) != _RETURN_ADDRESS:
            raise CheckFailedError(
                f"the core did not finish a request on {self.family}: "
                f"it stopped at {pc:#x} after {monotonic() - started:.1f} s"
            )

    def measure(self, function: str, *, traced: bool = False) -> Run:
        cpu, at = self._cpu, self.image.symbols
        blocks: list[Block] = []
        depths = {at["stack_top"]}
        accesses = array("I")
        strict = StrictPrices(self.read) if self._is_m4 else None

        @cache
        def may_have_it(block: Block) -> bool:
            return _IT_OPCODE in self.read(*block)[1::2]

        def on_block(_cpu: Uc, address: int, size: int, _data: None) -> None:
            blocks.append((address, size))
            if len(blocks) > _MOST_BLOCKS:
                raise CheckFailedError(f"the core did not finish in {_MOST_BLOCKS:,} branches")
            depths.add(cpu.reg_read(arm_const.UC_ARM_REG_SP))

        def on_access(_cpu: Uc, _kind: int, address: int, size: int, *_rest: object) -> None:
            accesses.append(address)
            if strict and strict.is_notable(address, size):
                strict.note(cpu.reg_read(arm_const.UC_ARM_REG_PC), address, size)
            # Before this hook Unicorn stores the state of an IT block, and never clears it.
            if may_have_it(blocks[-1]) and (status := cpu.reg_read(_CPSR)) & _IT_STATE:
                cpu.reg_write(_CPSR, status & ~_IT_STATE)

        # A routine with no branch restores sp within one block, so only its writes show.
        self.write(at["stack_limit"], _PAINT * (at["stack_top"] - at["stack_limit"]))
        hooks = [cpu.hook_add(unicorn.UC_HOOK_BLOCK, on_block)]
        if traced or strict:
            reads_and_writes = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
            hooks.append(cpu.hook_add(reads_and_writes, on_access))
        cpu.ctl_flush_tb()  # code that is already translated would miss the hooks
        self.call(function)
        for hook in hooks:
            cpu.hook_del(hook)
        written = -(-len(self.stack().lstrip(_PAINT)) // 4) * 4
        trace = hash((tuple(blocks), accesses.tobytes())) if traced else None
        cycles_at = strict.price(blocks) if strict else self._price(blocks)
        return Run(cycles_at, max(written, at["stack_top"] - min(depths)), trace)

    def _price(self, blocks: list[Block]) -> Counter[int]:
        return price_on_m0plus(blocks, self.read)


@dataclass
class CortexM(SimulatedTarget):
    name: str
    build: Build
    cpu_model: int
    qemu_board: str
    buffer_bytes: int = FULL_SIZE_BUFFER

    def machine(self, image: Firmware) -> Machine:
        return CortexMMachine(image, self.cpu_model)

    @property
    def independent(self) -> CoreTarget:
        return Qemu(self.name, replace(self.build, board="qemu"), self.qemu_board, 4096)


def _build(cpu: str, triple: str) -> Build:
    flags = (
        f"--target={triple}",
        f"-mcpu={cpu}",
        "-mfloat-abi=soft",
        "-Os",
        "-fomit-frame-pointer",
        "-DMB_STACK_MARGIN=0",  # which these flags do not need, as the audit shows
    )
    return Build(cpu, flags, "cortex_m")


CORTEX_M0PLUS = CortexM(
    "cortex-m0plus",
    _build("cortex-m0plus", "thumbv6m-none-eabi"),
    arm_const.UC_CPU_ARM_CORTEX_M0,
    "microbit",
)
CORTEX_M4 = CortexM(
    "cortex-m4",
    _build("cortex-m4", "thumbv7em-none-eabi"),
    arm_const.UC_CPU_ARM_CORTEX_M4,
    "mps2-an386",
)
