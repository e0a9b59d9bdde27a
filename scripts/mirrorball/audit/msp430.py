"""Translates MSP430's classic instruction set."""

from collections.abc import Callable
from typing import NamedTuple

from mirrorball.targets.decoders.instruction import Immediate, Instruction, Memory, Register
from mirrorball.targets.decoders.msp430 import PC, SP, SR

from .flags import CARRY, OVERFLOW, RESULT, SIGN, condition_holds, flags_as_word, set_flags_from
from .operations import LOADS, STORES, Block, Op, Slot

# Where SR has each flag, by the condition that tests it.
_FLAG_BITS = {"hs": 0, "eq": 1, "mi": 2, "vs": 8}


def translate(block: Block, address: int, found: Instruction) -> None:
    match found.operands:
        case [Immediate(target)] if found.name == "jump":
            block.branch(condition_holds(block, *found.conditions), address + target, address + 2)
        case [_]:
            _Step(block, address, found).one_operand(found.name)
        case _:
            _Step(block, address, found).two_operands(found.name)


class _Operand(NamedTuple):
    read: Callable[[], Slot]
    write: Callable[[Slot], object]


class _Step:
    def __init__(self, block: Block, address: int, found: Instruction) -> None:
        self._block, self._address, self._operands = block, address, found.operands
        self._following = address + found.size
        self._size, self._width = found.width, 8 * found.width

    def _cut(self, value: Slot) -> Slot:
        return self._block.bits(value, 0, self._width)

    def _add_to(self, register: Slot, step: int) -> Slot:
        return self._block.bits(self._block.with_constant(Op.ADD, register, step), 0, 16)

    def _read_register(self, register: int, pc: int) -> Slot:
        value = self._block.constant(pc) if register == PC else Slot(register)
        if register == SR:
            value = flags_as_word(self._block, _FLAG_BITS)
        return self._cut(value) if self._size == 1 else value

    def _write_register(self, register: int, value: Slot) -> None:
        if register == PC:
            self._block.jump(value)
        elif register == SR:
            set_flags_from(self._block, value, _FLAG_BITS)
        else:
            self._block.assign(Slot(register), value)

    def _operand(self, index: int) -> _Operand:
        block, zero = self._block, self._block.constant(0)
        match self._operands[index]:
            case Immediate(number):
                return _Operand(lambda: block.constant(number % 2**self._width), lambda _: None)
            case Register(register):
                pc = self._following if index else self._address + 2
                return _Operand(
                    lambda: self._read_register(register, pc),
                    lambda value: self._write_register(register, value),
                )
            case Memory(base, offset, _, step):
                origin = block.constant(self._address) if base == PC else zero
                start = origin if base is None or base == PC else Slot(base)
                address = self._add_to(start, offset)
                if step:
                    block.assign(start, self._add_to(start, step))
                return _Operand(
                    lambda: block.compute(LOADS[self._size], address, zero),
                    lambda value: block.compute(STORES[self._size], address, zero, value),
                )
            case other:
                raise ValueError(other)

    def _on_top(self, value: Slot) -> Slot:
        return self._block.with_constant(Op.SHIFT_LEFT, value, 32 - self._width)

    def _set_flags(self, result: Slot, carry: Slot | None, overflow: Slot | None = None) -> None:
        """With no `carry`, the carry is whether the result is not zero."""
        block = self._block
        is_not_zero = block.is_not(block.with_constant(Op.EQUAL, result, 0))
        block.assign(CARRY, is_not_zero if carry is None else carry)
        block.assign(OVERFLOW, block.constant(0) if overflow is None else overflow)
        block.assign(SIGN, self._on_top(result))
        block.assign(RESULT, result)

    def two_operands(self, name: str) -> None:
        block, a, target = self._block, self._operand(0).read(), self._operand(1)
        if name == "mov":
            target.write(a)
            return
        b = target.read()
        if name in ("bic", "sub", "subc", "cmp"):
            a = block.with_constant(Op.XOR, a, 2**self._width - 1)
        if name in ("bic", "bis"):
            result = block.compute(Op.AND if name == "bic" else Op.OR, a, b)
        elif name in ("bit", "and"):
            result = block.compute(Op.AND, a, b)
            self._set_flags(result, None)
        elif name == "xor":
            result = block.compute(Op.XOR, a, b)
            self._set_flags(
                result, None, block.bits(block.compute(Op.AND, a, b), self._width - 1, 1)
            )
        else:
            carries = {"add": block.constant(0), "addc": CARRY, "subc": CARRY}
            carries |= dict.fromkeys(("sub", "cmp"), block.constant(1))
            total = block.compute(Op.ADD_THREE, a, b, carries[name])
            result = self._cut(total)
            overflow = block.compute(Op.OVERFLOW, *map(self._on_top, (a, b, result)))
            self._set_flags(result, block.bits(total, self._width, 1), overflow)
        if name not in ("bit", "cmp"):
            target.write(result)

    def _push(self, value: Slot) -> None:
        top = self._add_to(Slot(SP), -2)
        self._block.compute(STORES[self._size], top, self._block.constant(0), value)
        self._block.assign(Slot(SP), top)

    def one_operand(self, name: str) -> None:
        block, operand = self._block, self._operand(0)
        value = operand.read()
        if name == "push":
            self._push(value)
        elif name == "call":
            self._push(block.constant(self._following))
            block.jump(value)
        elif name == "swpb":
            high = block.with_constant(Op.SHIFT_LEFT, block.bits(value, 0, 8), 8)
            operand.write(block.compute(Op.OR, high, block.bits(value, 8, 8)))
        elif name == "sxt":
            result = self._cut(block.bits(value, 0, 8, is_signed=True))
            self._set_flags(result, None)
            operand.write(result)
        else:
            entering = CARRY if name == "rrc" else block.bits(value, self._width - 1, 1)
            top = block.with_constant(Op.SHIFT_LEFT, entering, self._width - 1)
            result = block.compute(Op.OR, top, block.bits(value, 1, 31))
            self._set_flags(result, block.bits(value, 0, 1))
            operand.write(result)
