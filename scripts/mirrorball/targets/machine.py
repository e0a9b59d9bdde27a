"""A simulated processor with firmware loaded."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from .decoders.instruction import InstructionSet
from .toolchain import Firmware

_BRIEF_STEPS = 200_000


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
    """Functions start on an empty stack."""

    def __init__(self, image: Firmware, instruction_set: InstructionSet) -> None:
        self.image, self._convention = image, instruction_set
        for address, data in image.segments:
            self.write(address, data)

    @abstractmethod
    def write(self, address: int, data: bytes) -> None: ...

    @abstractmethod
    def read(self, address: int, length: int) -> bytes: ...

    @abstractmethod
    def register(self, number: int) -> int: ...

    @abstractmethod
    def set_register(self, number: int, value: int) -> None: ...

    @abstractmethod
    def call(self, function: str, most_steps: int | None = None) -> None:
        """It gives up after about that many instructions."""

    @abstractmethod
    def watch(self, function: str, on_entry: Callable[[], None]) -> None:
        """Reports each later call of it."""

    @abstractmethod
    def measure(self, function: str, *, traced: bool = False) -> Run:
        """From the function's first instruction to its return, inclusive."""

    def pass_arguments(self, arguments: Sequence[int]) -> None:
        """Up to four, for the next call."""
        for number, argument in zip(self._convention.arguments, arguments, strict=False):
            self.set_register(number, argument)

    def call_briefly(self, function: str, arguments: Sequence[int]) -> list[int]:
        """Returns what the arguments' registers then hold."""
        self.pass_arguments(arguments)
        self.call(function, _BRIEF_STEPS)
        return list(map(self.register, self._convention.arguments))

    def current_call(self) -> Call:
        """At a function's first instruction."""
        convention, size = self._convention, self._convention.word_bytes
        sp, link = self.register(convention.stack_pointer), convention.link_register
        stacked = self.read(sp, min(2 * size, self.image.symbols["stack_top"] - sp))
        first, second = (int.from_bytes(stacked[at : at + size], "little") for at in (0, size))
        back, fifth = (first, second) if link is None else (self.register(link) & ~1, first)
        return Call(back, sp, (*map(self.register, convention.arguments), fifth))

    def stack(self) -> bytes:
        limit, top = (self.image.symbols[name] for name in ("stack_limit", "stack_top"))
        return self.read(limit, top - limit)
