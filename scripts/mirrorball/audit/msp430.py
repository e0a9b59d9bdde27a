"""Translates MSP430's classic instruction set, which Capstone does not decode."""

import struct
from collections.abc import Callable
from typing import NamedTuple

from .instruction_set import (
    CARRY,
    OVERFLOW,
    RESULT,
    SIGN,
    InstructionSet,
    condition_holds,
    flags_as_word,
    set_flags_from,
)
from .operations import LOADS, STORES, Block, Op, Slot, UnknownInstructionError

PC, SP, SR, GENERATOR = map(Slot, range(4))
_JUMPS = ("ne", "eq", "lo", "hs", "mi", "ge", "lt", "mp")
_ONE_OPERAND = ("rrc", "swpb", "rra", "sxt", "push", "call")
_TWO_OPERANDS = (
    *("mov", "add", "addc", "subc", "sub", "cmp"),
    *("dadd", "bit", "bic", "bis", "xor", "and"),
)
_GENERATED = {(SR, 2): 4, (SR, 3): 8} | {(GENERATOR, n): v for n, v in enumerate((0, 1, 2, -1))}
# Where SR has each flag, by the condition that tests it.
_FLAG_BITS = {"hs": 0, "eq": 1, "mi": 2, "vs": 8}


class Msp430(InstructionSet):
    registers, stack_pointer, link_register = {f"r{n}": Slot(n) for n in range(16)}, SP, None

    def mnemonic(self, address: int, code: bytes) -> str:
        word = int.from_bytes(code[:2], "little")
        if word >= 0x4000 and (name := _TWO_OPERANDS[(word >> 12) - 4]) != "dadd":
            return name
        if word >> 13 == 1:
            return f"j{_JUMPS[(word >> 10) % 8]}"
        if 0x1000 <= word < 0x1300:
            return _ONE_OPERAND[(word >> 7) % 8]
        raise UnknownInstructionError(code[:2].hex())

    def translate(self, block: Block, address: int, code: bytes) -> int:
        name, instruction = self.mnemonic(address, code), _Instruction(block, address, code)
        if name in _TWO_OPERANDS:
            instruction.two_operands(name)
        elif name in _ONE_OPERAND:
            instruction.one_operand(name)
        else:
            word = instruction.word
            target = address + 2 + 2 * ((word & 0x1FF) - (word & 0x200))
            is_taken = block.constant(1) if name == "jmp" else condition_holds(block, name[1:])
            block.branch(is_taken, target, address + 2)
        return instruction.following - address


class _Operand(NamedTuple):
    read: Callable[[], Slot]
    write: Callable[[Slot], object]


class _Instruction:
    def __init__(self, block: Block, address: int, code: bytes) -> None:
        self._block = block
        words: tuple[int, ...] = struct.unpack_from("<3H", code)
        self.word, self._extensions = words[0], list(words[1:])
        self.following = address + 2
        self._size = 1 if self.word & 0x40 else 2
        self._width = 8 * self._size

    def _extension(self) -> int:
        self.following += 2
        return self._extensions.pop(0)

    def _cut(self, value: Slot) -> Slot:
        return self._block.bits(value, 0, self._width)

    def _add_to(self, register: Slot, step: int) -> Slot:
        return self._block.bits(self._block.with_constant(Op.ADD, register, step), 0, 16)

    def _read_register(self, register: Slot) -> Slot:
        block = self._block
        value = block.constant({PC: self.following, GENERATOR: 0}.get(register, 0))
        if register == SR:
            value = flags_as_word(block, _FLAG_BITS)
        elif register not in (PC, GENERATOR):
            value = register
        return self._cut(value) if self._size == 1 else value

    def _write_register(self, register: Slot, value: Slot) -> None:
        block = self._block
        if register == PC:
            block.jump(value)
        elif register == SR:
            set_flags_from(block, value, _FLAG_BITS)
        elif register != GENERATOR:
            block.assign(register, value)

    def _operand(self, number: int, mode: int) -> _Operand:
        block, register = self._block, Slot(number)
        if (register, mode) in _GENERATED or (register, mode) == (PC, 3):
            value = self._extension() if register == PC else _GENERATED[register, mode]
            return _Operand(lambda: block.constant(value % 2**self._width), lambda _: None)
        if mode == 0:
            return _Operand(
                lambda: self._read_register(register),
                lambda value: self._write_register(register, value),
            )
        base = {PC: block.constant(self.following), SR: block.constant(0)}.get(register, register)
        address = self._add_to(base, self._extension() if mode == 1 else 0)
        if mode == 3:
            block.assign(register, self._add_to(register, 2 if register == SP else self._size))
        zero = block.constant(0)
        return _Operand(
            lambda: block.compute(LOADS[self._size], address, zero),
            lambda value: block.compute(STORES[self._size], address, zero, value),
        )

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
        block, word = self._block, self.word
        a = self._operand((word >> 8) % 16, (word >> 4) % 4).read()
        target = self._operand(word % 16, (word >> 7) % 2)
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
            carry = CARRY if name in ("addc", "subc") else block.constant(name != "add")
            total = block.compute(Op.ADD_THREE, a, b, carry)
            result = self._cut(total)
            overflow = block.compute(Op.OVERFLOW, *map(self._on_top, (a, b, result)))
            self._set_flags(result, block.bits(total, self._width, 1), overflow)
        if name not in ("bit", "cmp"):
            target.write(result)

    def _push(self, value: Slot) -> None:
        top = self._add_to(SP, -2)
        self._block.compute(STORES[self._size], top, self._block.constant(0), value)
        self._block.assign(SP, top)

    def one_operand(self, name: str) -> None:
        block, operand = self._block, self._operand(self.word % 16, (self.word >> 4) % 4)
        value = operand.read()
        if name == "push":
            self._push(value)
        elif name == "call":
            self._push(block.constant(self.following))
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
