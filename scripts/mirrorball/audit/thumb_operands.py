"""A Thumb instruction's operands, read from Capstone's text."""

from collections.abc import Callable
from dataclasses import dataclass

from .instruction_set import CARRY, RESULT, SIGN
from .operations import Block, Op, Slot

SP, LR, PC = Slot(13), Slot(14), Slot(15)
_ALIASES = {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": SP, "lr": LR, "pc": PC}
# Compilers keep integers in the FPU's registers too.
_NUMBERS = {f"r{n}": n for n in range(16)} | _ALIASES | {f"s{n}": 16 + n for n in range(32)}
REGISTERS = {name: Slot(number) for name, number in _NUMBERS.items()}
CONDITIONS = (
    *("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc"),
    *("hi", "ls", "ge", "lt", "gt", "le", "al"),
)
_SHIFTS = {"lsl": Op.SHIFT_LEFT, "lsr": Op.SHIFT_RIGHT, "asr": Op.SHIFT_SIGNED}


def number(text: str) -> int:
    return int(text.removeprefix("#"), 0)


def words_of(name: str) -> list[Slot]:
    """The FPU's d0 is s0 and s1."""
    if name.startswith("d"):
        return [REGISTERS[f"s{2 * int(name[1:]) + half}"] for half in (0, 1)]
    return [REGISTERS[name]]


@dataclass
class Instruction:
    block: Block
    address: int
    size: int
    name: str
    operands: list[str]
    sets_flags: bool

    @property
    def following(self) -> int:
        return self.address + self.size

    @property
    def aligned_pc(self) -> Slot:
        return self.block.constant((self.address + 4) & ~3)

    def value_of(self, text: str) -> Slot:
        if text == "pc":
            return self.block.constant(self.address + 4)
        return self.block.constant(number(text)) if text.startswith("#") else REGISTERS[text]

    def read(self, index: int) -> Slot:
        return self.value_of(self.operands[index])

    def write(self, index: int, value: Slot) -> None:
        register = REGISTERS[self.operands[index]]
        if register == PC:
            self.block.jump(value)
        else:
            self.block.assign(register, value)

    def set_sign_and_zero(self, value: Slot) -> None:
        self.block.assign(SIGN, value)
        self.block.assign(RESULT, value)

    def shifted(self, kind: str, value: Slot, count: Slot) -> tuple[Slot, Slot]:
        """The result and the carry, for a count that is not zero."""
        block = self.block
        if kind == "ror":
            right = block.with_constant(Op.AND, count, 31)
            left = block.compute(Op.SUBTRACT, block.constant(32), right)
            low = block.compute(Op.SHIFT_RIGHT, value, right)
            result = block.compute(Op.OR, low, block.compute(Op.SHIFT_LEFT, value, left))
            return result, block.bits(result, 31, 1)
        nearly = block.compute(_SHIFTS[kind], value, block.with_constant(Op.SUBTRACT, count, 1))
        carry = block.bits(nearly, 31 if kind == "lsl" else 0, 1)
        return block.compute(_SHIFTS[kind], value, count), carry

    def rotated_through_carry(self, value: Slot) -> tuple[Slot, Slot]:
        block = self.block
        top = block.with_constant(Op.SHIFT_LEFT, CARRY, 31)
        return block.compute(Op.OR, top, block.bits(value, 1, 31)), block.bits(value, 0, 1)

    def take_last_operand(self) -> tuple[Slot, Slot]:
        """Removes an immediate, or a register with any shift. Returns it, and its carry."""
        last = self.operands.pop()
        if last == "rrx":
            return self.rotated_through_carry(self.value_of(self.operands.pop()))
        if " " in last:
            kind, count = last.split()
            return self.shifted(kind, self.value_of(self.operands.pop()), self.value_of(count))
        if last.startswith("#") and _is_rotated(value := number(last) % 2**32):
            return self.value_of(last), self.block.constant(value >> 31)
        return self.value_of(last), CARRY


def _is_rotated(immediate: int) -> bool:
    """The other immediates repeat one byte, and leave the carry alone."""
    byte = immediate % 256 or (immediate >> 8) % 256
    return immediate not in (byte * each for each in (1, 0x0001_0001, 0x0100_0100, 0x0101_0101))


Meaning = Callable[[Instruction], None]
