"""One Thumb instruction at its address, while it is translated: how its operands are reached."""

from collections.abc import Callable

from mirrorball.targets.decoders.instruction import Immediate, Instruction, Register
from mirrorball.targets.decoders.thumb import PC

from .flags import CARRY, RESULT, SIGN
from .operations import Block, Op, Slot

_SHIFTS = {"lsl": Op.SHIFT_LEFT, "lsr": Op.SHIFT_RIGHT, "asr": Op.SHIFT_SIGNED}


class Step:
    """An operand of a kind that its meaning does not expect raises ValueError."""

    def __init__(self, block: Block, address: int, instruction: Instruction) -> None:
        self.block, self.address, self.instruction = block, address, instruction
        self.name, self.operands = instruction.name, instruction.operands
        self.following = address + instruction.size
        is_narrow_in_it = instruction.size == 2 and address in block.conditions
        self.sets_flags = instruction.sets_flags and not is_narrow_in_it

    @property
    def aligned_pc(self) -> Slot:
        return self.block.constant((self.address + 4) & ~3)

    def number(self, index: int) -> int:
        if not isinstance(operand := self.operands[index], Immediate):
            raise ValueError(operand)
        return operand.value

    def _value_of(self, register: int) -> Slot:
        return self.block.constant(self.address + 4) if register == PC else Slot(register)

    def read(self, index: int) -> Slot:
        match self.operands[index]:
            case Register(register, None):
                return self._value_of(register)
            case _:
                return self.block.constant(self.number(index))

    def write(self, index: int, value: Slot) -> None:
        if not isinstance(operand := self.operands[index], Register):
            raise ValueError(operand)
        if operand.number == PC:
            self.block.jump(value)
        else:
            self.block.assign(Slot(operand.number), value)

    def set_sign_and_zero(self, value: Slot) -> None:
        self.block.assign(SIGN, value)
        self.block.assign(RESULT, value)

    def shifted(self, kind: str, value: Slot, count: Slot) -> tuple[Slot, Slot]:
        """The result and the carry, for a count that is not zero. `rrx` ignores its count."""
        block = self.block
        if kind == "rrx":
            top = block.with_constant(Op.SHIFT_LEFT, CARRY, 31)
            return block.compute(Op.OR, top, block.bits(value, 1, 31)), block.bits(value, 0, 1)
        if kind == "ror":
            right = block.with_constant(Op.AND, count, 31)
            left = block.compute(Op.SUBTRACT, block.constant(32), right)
            low = block.compute(Op.SHIFT_RIGHT, value, right)
            result = block.compute(Op.OR, low, block.compute(Op.SHIFT_LEFT, value, left))
            return result, block.bits(result, 31, 1)
        nearly = block.compute(_SHIFTS[kind], value, block.with_constant(Op.SUBTRACT, count, 1))
        carry = block.bits(nearly, 31 if kind == "lsl" else 0, 1)
        return block.compute(_SHIFTS[kind], value, count), carry

    def last_operand(self) -> tuple[Slot, Slot]:
        """An immediate, or a register with any shift; and the carry that it gives."""
        match self.operands[-1]:
            case Register(register, (kind, count)):
                return self.shifted(kind, self._value_of(register), self.block.constant(count))
            case Immediate(value) if _is_rotated(value % 2**32):
                return self.read(-1), self.block.constant(value >> 31 & 1)
            case _:
                return self.read(-1), CARRY


def _is_rotated(immediate: int) -> bool:
    """The other immediates repeat one byte, and leave the carry alone."""
    byte = immediate % 256 or (immediate >> 8) % 256
    return immediate not in (byte * each for each in (1, 0x0001_0001, 0x0100_0100, 0x0101_0101))


Meaning = Callable[[Step], None]
