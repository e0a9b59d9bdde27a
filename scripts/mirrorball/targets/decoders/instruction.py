"""A decoded instruction, which the timing rules and the audit read in place of its bytes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Register:
    number: int
    shift: tuple[str, int] | None = None  # such as ("lsl", 2), done to its value as it is read


@dataclass(frozen=True)
class Immediate:
    value: int  # a branch's target is counted from the branch's own address


@dataclass(frozen=True)
class Memory:
    """The place at base + offset + index."""

    base: int | None  # a register's number
    offset: int = 0
    index: Register | None = None
    step: int = 0  # added to the base afterwards


@dataclass(frozen=True)
class Special:
    """Any other operand, such as a status register or a lane of a vector."""

    name: str


Operand = Register | Immediate | Memory | Special


@dataclass(frozen=True)
class Instruction:
    """It is the same at every address. Fields that an instruction set has no use for stay empty."""

    name: str
    size: int
    operands: tuple[Operand, ...]
    text: str  # for messages alone
    width: int = 4  # the bytes that it loads, stores or computes on, for each register
    sets_flags: bool = False  # by choice, as `adds` does and `add` does not
    conditions: tuple[str, ...] = ()  # a branch's, or those that `it` puts on what follows
    writes: frozenset[int] = frozenset()  # registers

    @property
    def place(self) -> Memory | None:
        return next((each for each in self.operands if isinstance(each, Memory)), None)

    @property
    def registers(self) -> list[int]:
        """Those among its operands, and not those in its place."""
        return [each.number for each in self.operands if isinstance(each, Register)]


class UnknownInstructionError(Exception):
    """Its text, or its bytes."""


class InstructionSet(NamedTuple):
    """With C's calling convention on it."""

    elf_machine: str
    decode: Callable[[bytes], Instruction]  # the one that these bytes begin with
    registers: Mapping[str, int]  # by the names that a compiler prints
    word_bytes: int
    arguments: range  # the registers of the first four
    stack_pointer: int
    link_register: int | None  # None if a call pushes its return address
