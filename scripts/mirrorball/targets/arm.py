"""ARM processors. Unicorn runs the code, and what ran is then priced."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from threading import Timer
from time import monotonic
from typing import NoReturn

import unicorn
from unicorn import arm_const
from unicorn.unicorn_py3.unicorn import Uc, UcError

from mirrorball.support.errors import CheckFailedError

from . import semihosting
from .decoders.thumb import LR, PC, SP, THUMB
from .machine import Machine, Run
from .thumb_timing import Block, History, Timing
from .toolchain import Firmware
from .unicorn_cpu import is_in_thumb, map_memory, new_cpu
from .user_image import UserImage

# As in core/sim/cortex_m.ld.
_FLASH, _RAM, _REGION_BYTES = 0x0800_0000, 0x2000_0000, 192 * 1024
_RETURN_ADDRESS = _FLASH + _REGION_BYTES - 4
_SECONDS_FOR_EACH_CALL = 300
_CPSR, _IT_STATE, _IT_OPCODE = arm_const.UC_ARM_REG_CPSR, 0x0600_FC00, 0xBF
_REGISTERS = [getattr(arm_const, f"UC_ARM_REG_R{number}") for number in range(16)]
_MOST_BLOCKS = 5_000_000  # in a measured call, since each is remembered
_PAINT = b"\xa5"


@dataclass(frozen=True)
class Arm:
    cpu_model: int  # Unicorn's
    is_cortex_a: bool = False  # which has NEON and the ARM instruction set, and no vector table
    instruction_set = THUMB

    def machine(self, image: Firmware, timing: Timing) -> Machine:
        return _ArmMachine(image, self, timing)

    def run_firmware(self, image: UserImage) -> NoReturn:
        semihosting.run_firmware(new_cpu(self.cpu_model, self.is_cortex_a), image, self.is_cortex_a)


class _ArmMachine(Machine):
    def __init__(self, image: Firmware, processor: Arm, timing: Timing) -> None:
        self._is_cortex_a, self._timing = processor.is_cortex_a, timing
        self._cpu = new_cpu(processor.cpu_model, processor.is_cortex_a)
        self._cpu.mem_map(_FLASH, _REGION_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self._cpu.mem_map(_RAM, _REGION_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        # An outside ELF file may lie where our own firmware does not.
        map_memory(self._cpu, (range(at, at + len(data)) for at, data in image.segments))
        super().__init__(image, THUMB)

    def write(self, address: int, data: bytes) -> None:
        self._cpu.mem_write(address, data)

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._cpu.mem_read(address, length))

    def register(self, number: int) -> int:
        return int(self._cpu.reg_read(_REGISTERS[number]))

    def set_register(self, number: int, value: int) -> None:
        self._cpu.reg_write(_REGISTERS[number], value)

    def watch(self, function: str, on_entry: Callable[[], None]) -> None:
        entry = self.image.symbols[function] & ~1
        self._cpu.hook_add(unicorn.UC_HOOK_CODE, lambda *_: on_entry(), begin=entry, end=entry)

    def call(self, function: str, most_steps: int | None = None) -> None:
        cpu, at = self._cpu, self.image.symbols
        self.set_register(SP, at["stack_top"])
        self.set_register(LR, _RETURN_ADDRESS | 1)
        # Bit 0 selects Thumb. On Cortex-A, outside code may be ARM.
        entry = at[function] if self._is_cortex_a else at[function] | 1
        # Unicorn's own time-out spins on a second core, and fires at once if its clock steps back.
        watchdog = Timer(_SECONDS_FOR_EACH_CALL, cpu.emu_stop)
        watchdog.daemon = True
        started = monotonic()
        if most_steps is None:  # a thread costs more than a brief call
            watchdog.start()
        try:
            cpu.emu_start(entry, _RETURN_ADDRESS, count=most_steps or 0)
        except UcError as error:
            raise CheckFailedError(f"the core faulted in the simulator: {error}") from error
        finally:
            watchdog.cancel()
        if (pc := self.register(PC)) != _RETURN_ADDRESS:
            raise CheckFailedError(
                "the core did not finish a request in the simulator: "
                f"it stopped at {pc:#x} after {monotonic() - started:.1f} s"
            )

    def measure(self, function: str, *, traced: bool = False) -> Run:
        cpu, at, history = self._cpu, self.image.symbols, History()
        depths, accesses = {at["stack_top"]}, array("I")
        may_have_it: set[Block] = set()
        was_in_flash = False

        def on_block(_cpu: Uc, address: int, size: int, _data: None) -> None:
            history.blocks.append(block := (address, size))
            if len(history.blocks) > _MOST_BLOCKS:
                raise CheckFailedError(f"the core did not finish in {_MOST_BLOCKS:,} branches")
            depths.add(self.register(SP))
            if block not in history.code:
                history.code[block] = self.read(address, size)
                if _IT_OPCODE in history.code[block][1::2]:
                    may_have_it.add(block)
                if not is_in_thumb(cpu):
                    history.not_thumb.add(block)

        def on_access(_cpu: Uc, _kind: int, address: int, size: int, *_rest: object) -> None:
            nonlocal was_in_flash
            accesses.append(address)
            # An unaligned access is split in two, or a word at an odd address in three.
            if address % min(size, 4):
                history.further_transfers[self.register(PC)] += (
                    2 if (size, address % 2) == (4, 1) else 1
                )
            if (address < _RAM) != was_in_flash:
                was_in_flash = not was_in_flash
                history.changes_of_memory[self.register(PC)] += 1
            # Before this hook Unicorn stores the state of an IT block, and never clears it.
            if history.blocks[-1] in may_have_it and (status := cpu.reg_read(_CPSR)) & _IT_STATE:
                cpu.reg_write(_CPSR, status & ~_IT_STATE)

        # A routine with no branch restores sp within one block, so only its writes show.
        self.write(at["stack_limit"], _PAINT * (at["stack_top"] - at["stack_limit"]))
        hooks = [cpu.hook_add(unicorn.UC_HOOK_BLOCK, on_block)]
        if traced or self._timing.needs_accesses:
            reads_and_writes = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
            hooks.append(cpu.hook_add(reads_and_writes, on_access))
        cpu.ctl_flush_tb()  # code that is already translated would miss the hooks
        self.call(function)
        for hook in hooks:
            cpu.hook_del(hook)
        written = -(-len(self.stack().lstrip(_PAINT)) // 4) * 4
        trace = hash((tuple(history.blocks), accesses.tobytes())) if traced else None
        return Run(self._timing.price(history), max(written, at["stack_top"] - min(depths)), trace)
