"""The C core on an MSP430, in core/sim/msp430_simulator.c."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NoReturn

from mirrorball.support.errors import BadInputError, CheckFailedError

from .harness import CoreTarget
from .machine import BRIEF_STEPS, Call, Machine, Run, SimulatedTarget, TimingRules
from .mspdebug import Mspdebug
from .toolchain import SIM, Build, Firmware, host_program
from .user_image import Console, UserImage

BUILD = Build("msp430", ("--target=msp430", "-Os"), "msp430")
MPY32_BUILD = Build("msp430-mpy32", (*BUILD.flags, "-DMB_MULTIPLIER=0x4C0"), "msp430")
_MOST_CYCLES = 5_000_000_000
_RETURN_ADDRESS = 0xFFFE
_SR, _GIE = 2, 8
_RESET_VECTOR, _PORT_SEND, _PORT_RECEIVE = 0xFFFE, 0x1F0, 0x1F2
_PORT_WRITE, _WATCHED = 6, 7  # why a run ended, after those below
_FAULTS = (
    None,
    "an instruction that the processor lacks",
    "an access to an odd or unmapped address",
    "a write to flash",
    "a use of the multiplier before its result was ready",
    "it did not finish",
)


class Cpu(IntEnum):
    """They run the same instructions at different prices."""

    CLASSIC = 0
    MSP430X = 1  # as in the F2617
    MSP430X_V2 = 2  # as in the F5xx and FR5xx


@dataclass(frozen=True)
class Interrupts:
    are_enabled: bool
    taken: int
    longest_wait: int  # in cycles, from a request until the processor accepts it


class _State(ctypes.Structure):
    """The start of `machine`."""

    _fields_ = (
        ("cycles", ctypes.c_uint64),
        ("trace", ctypes.c_uint64),
        ("cycles_at", ctypes.c_uint64 * 0x8000),
        ("registers", ctypes.c_uint16 * 16),
        ("lowest_sp", ctypes.c_uint16),
        ("memory", ctypes.c_uint8 * 0x10000),
        ("cpu", ctypes.c_uint16),
        ("multiplier", ctypes.c_uint16),
        ("has_port", ctypes.c_uint16),
        ("written_port", ctypes.c_uint16),
        ("handler", ctypes.c_uint16),
        ("period", ctypes.c_uint64),
        ("interrupts", ctypes.c_uint64),
        ("longest_wait", ctypes.c_uint64),
        ("is_watched", ctypes.c_bool * 0x8000),
    )


@cache
def _simulator() -> ctypes.CDLL:
    return ctypes.CDLL(str(host_program([SIM / "msp430_simulator.c"], ["-O3", "-shared", "-fPIC"])))


def run_firmware(image: UserImage, multiplier: int, console: Console) -> NoReturn:
    """From its reset vector, with the port that docs/conform.md describes."""
    state = _State.from_buffer(bytearray(_simulator().msp430_machine_bytes()))
    state.multiplier, state.has_port = multiplier, True
    memory = memoryview(state.memory).cast("B")
    for address, data in image.segments:
        if address + len(data) > len(memory):
            raise CheckFailedError("the firmware lies above 64 KB, which only MSP430X reaches")
        memory[address : address + len(data)] = data
    state.registers[0] = int.from_bytes(memory[_RESET_VECTOR:], "little") or image.entry
    no_limit = ctypes.c_uint64(2**64 - 1)
    while (stop := _simulator().msp430_run(ctypes.byref(state), 0, no_limit)) == _PORT_WRITE:
        if state.written_port == _PORT_SEND:
            console.write(bytes([memory[_PORT_SEND]]))
        else:
            memory[_PORT_RECEIVE : _PORT_RECEIVE + 2] = console.read(1) + b"\0"
    cause = _FAULTS[stop] or "a jump to address 0"
    raise CheckFailedError(f"the firmware faulted: {cause}, at {state.registers[0]:#x}")


class Msp430Machine(Machine):
    def __init__(self, image: Firmware, cpu: Cpu, multiplier: int) -> None:
        self._state = _State.from_buffer(bytearray(_simulator().msp430_machine_bytes()))
        self._state.cpu, self._state.multiplier = cpu, multiplier
        self._memory = memoryview(self._state.memory).cast("B")
        self._watchers: dict[int, Callable[[Call], None]] = {}
        super().__init__(image)

    def write(self, address: int, data: bytes) -> None:
        self._memory[address : address + len(data)] = data

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._memory[address : address + length])

    def call(self, function: str) -> None:
        self._run(function, _MOST_CYCLES)

    def interrupt_with(self, handler: str, period: int, *, is_enabled: bool = True) -> None:
        """From now on an interrupt is requested `period` cycles after the last has returned."""
        self._state.handler, self._state.period = self.image.symbols[handler], period
        self._state.registers[_SR] = _GIE * is_enabled

    @property
    def interrupts(self) -> Interrupts:
        state = self._state
        return Interrupts(bool(state.registers[_SR] & _GIE), state.interrupts, state.longest_wait)

    def pass_arguments(self, arguments: Sequence[int]) -> None:
        for number, argument in enumerate(arguments, 12):
            self._state.registers[number] = argument

    def call_briefly(self, function: str, arguments: Sequence[int]) -> list[int]:
        self.pass_arguments(arguments)
        self._run(function, 3 * BRIEF_STEPS)
        return list(self._state.registers[12:])

    def watch(self, function: str, on_call: Callable[[Call], None]) -> None:
        self._watchers[self.image.symbols[function]] = on_call
        self._state.is_watched[self.image.symbols[function] // 2] = True

    def _report_call(self) -> None:
        pc, sp, *others = self._state.registers
        return_address, fifth = struct.unpack_from("<2H", self._memory, sp)
        self._watchers[pc](Call(return_address, sp, (*others[-4:], fifth)))

    def _run(self, function: str, most_cycles: int) -> None:
        state, at = self._state, self.image.symbols
        state.registers[0] = at[function]
        state.registers[1] = state.lowest_sp = at["stack_top"] - 2
        state.cycles = state.trace = 0
        self.write(state.lowest_sp, _RETURN_ADDRESS.to_bytes(2, "little"))
        arguments = (ctypes.byref(state), _RETURN_ADDRESS, ctypes.c_uint64(most_cycles))
        while (stop := _simulator().msp430_run(*arguments)) == _WATCHED:
            self._report_call()
        fault = _FAULTS[stop]
        if fault or state.lowest_sp < at["stack_limit"]:
            cause = f"{fault}, at {state.registers[0]:#x}" if fault else "the stack overflowed"
            raise CheckFailedError(f"the core faulted on msp430: {cause}")

    def measure(self, function: str, *, traced: bool = False) -> Run:
        state = self._state
        ctypes.memset(state.cycles_at, 0, ctypes.sizeof(state.cycles_at))
        self.call(function)
        cycles_at = {2 * word: cycles for word, cycles in enumerate(state.cycles_at[:]) if cycles}
        stack_bytes = self.image.symbols["stack_top"] - state.lowest_sp
        return Run(cycles_at, stack_bytes, state.trace if traced else None)


class Msp430(SimulatedTarget):
    name = "msp430"
    buffer_bytes = 4096
    other_rules: Sequence[TimingRules] = (TimingRules.CLASSIC,)
    cpu, multiplier = Cpu.MSP430X, 0x130

    def __init__(self, build: Build = BUILD) -> None:
        self.build = build

    def machine(self, image: Firmware) -> Machine:
        return Msp430Machine(image, self.cpu, self.multiplier)

    def under(self, rules: TimingRules) -> SimulatedTarget:
        if rules not in self.other_rules:
            return super().under(rules)
        classic = copy(self)
        classic.cpu = Cpu.CLASSIC
        return classic

    @property
    def independent(self) -> CoreTarget:
        return Mspdebug(self.build, self.buffer_bytes)


class Msp430Mpy32(Msp430):
    """An F5xx or FR5xx chip, but with the F2617's memory."""

    name = "msp430-mpy32"
    other_rules = ()
    cpu, multiplier = Cpu.MSP430X_V2, 0x4C0

    def __init__(self, build: Build = MPY32_BUILD) -> None:
        self.build = build

    @property
    def independent(self) -> CoreTarget:
        raise BadInputError(f"--independent is not for {self.name}: mspdebug lacks its multiplier")
