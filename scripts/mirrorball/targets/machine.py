"""What the simulated targets have in common."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from pathlib import Path

from mirrorball.support.errors import BadInputError

from .harness import CoreTarget
from .interface import Outcome
from .requests import part_for, read_response
from .toolchain import HARNESS, Build, Firmware, firmware

BRIEF_STEPS = 200_000


class TimingRules(StrEnum):
    """docs/performance.md has each set."""

    STRICT = auto()  # the slower reading, where a target's sources disagree
    CLASSIC = auto()  # the first MSP430 CPU


@dataclass(frozen=True)
class Run:
    cycles_at: Mapping[int, int]  # by the address of an instruction, or of a block's first
    stack_bytes: int
    trace: int | None  # a hash of every address fetched, read or written, in order

    @property
    def cycles(self) -> int:
        return sum(self.cycles_at.values())


@dataclass(frozen=True, order=True)
class Call:
    """What a function finds at its first instruction."""

    return_address: int
    stack_pointer: int
    arguments: tuple[int, ...]  # four from registers, and one from the stack


class Machine(ABC):
    """A processor with firmware loaded. Functions take no arguments and start on an empty stack."""

    def __init__(self, image: Firmware) -> None:
        self.image = image
        for address, data in image.segments:
            self.write(address, data)

    @abstractmethod
    def write(self, address: int, data: bytes) -> None: ...

    @abstractmethod
    def read(self, address: int, length: int) -> bytes: ...

    @abstractmethod
    def call(self, function: str) -> None: ...

    @abstractmethod
    def pass_arguments(self, arguments: Sequence[int]) -> None:
        """Up to four, for the next call."""

    @abstractmethod
    def call_briefly(self, function: str, arguments: Sequence[int]) -> list[int]:
        """Passes up to four arguments, and returns what their registers then hold.

        It gives up after about BRIEF_STEPS instructions."""

    @abstractmethod
    def watch(self, function: str, on_call: Callable[[Call], None]) -> None:
        """Reports each later call of it."""

    @abstractmethod
    def measure(self, function: str, *, traced: bool = False) -> Run:
        """From the function's first instruction to its return, inclusive."""

    def stack(self) -> bytes:
        limit, top = (self.image.symbols[name] for name in ("stack_limit", "stack_top"))
        return self.read(limit, top - limit)


class SimulatedTarget(CoreTarget):
    build: Build
    other_rules: Sequence[TimingRules] = ()  # those under which its cycles differ
    counts_instructions = False  # in place of cycles, for want of timing rules

    @abstractmethod
    def machine(self, image: Firmware) -> Machine: ...

    def under(self, rules: TimingRules) -> "SimulatedTarget":
        """The same target, priced by these rules. It is `self` if they make no difference."""
        if rules is TimingRules.CLASSIC:
            raise BadInputError("--timing classic is for the target msp430")
        return self

    @property
    def portable(self) -> "SimulatedTarget":
        """The same processor and flags, with the portable C in place of the tuned code."""
        plain = copy(self)
        plain.build = replace(self.build, architecture=None)
        return plain

    @property
    @abstractmethod
    def independent(self) -> CoreTarget:
        """The same target in a simulator that is somebody else's."""

    def exchange(self, requests: Sequence[bytes]) -> list[Outcome]:
        machines = {
            part: self.machine(harness_firmware(self.build, self.buffer_bytes, [part]))
            for part in set(map(part_for, requests))
        }
        outcomes = []
        for request in requests:
            machine = machines[part_for(request)]
            image = machine.image
            machine.write(image.symbols["harness_request"], request)
            machine.call(part_for(request))
            response = machine.read(image.symbols["harness_response"], self.buffer_bytes)
            outcomes.append(read_response(io.BytesIO(response)))
        return outcomes


def harness_firmware(
    build: Build, buffer_bytes: int, roots: Sequence[str], *more: Path
) -> Firmware:
    return firmware(build, (*HARNESS, *more), tuple(roots), (f"-DHARNESS_BYTES={buffer_bytes}",))
