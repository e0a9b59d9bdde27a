"""Translates RV32I, with the M and C extensions."""

from collections.abc import Collection

from mirrorball.targets.decoders.instruction import Immediate, Instruction, Memory, Register
from mirrorball.targets.decoders.riscv import ZERO

from .operations import LOADS, STORES, Block, Leak, Op, Slot

MULTIPLIES = ("mul", "mulh", "mulhsu", "mulhu")
_BRANCHES = ("beq", "bne", "blt", "bge", "bltu", "bgeu")
_PLAIN = {"add": Op.ADD, "sub": Op.SUBTRACT, "and": Op.AND, "or": Op.OR, "xor": Op.XOR}
_SHIFTS = {"sll": Op.SHIFT_LEFT, "srl": Op.SHIFT_RIGHT, "sra": Op.SHIFT_SIGNED}


def translate(varying: Collection[str], block: Block, address: int, found: Instruction) -> None:
    """`varying` has the multiplications whose time depends on their factors."""
    name, following = found.name, address + found.size
    match found.operands:
        case [Register(a), Register(b), Immediate(target)] if name in _BRANCHES:
            block.branch(_compare(block, name[1:], Slot(a), Slot(b)), address + target, following)
        case [Register(value), Memory(int(base), offset)] if name in ("sb", "sh", "sw"):
            block.compute(STORES[found.width], Slot(base), block.constant(offset), Slot(value))
        case [Register(out), Memory(int(base), offset)] if name in ("lb", "lh", "lw", "lbu", "lhu"):
            loaded = block.compute(LOADS[found.width], Slot(base), block.constant(offset))
            if name in ("lb", "lh"):
                loaded = block.bits(loaded, 0, 8 * found.width, is_signed=True)
            _write(block, out, loaded)
        case [Register(out), *_, Immediate(offset)] if name in ("jal", "jalr"):
            start = block.constant(address) if name == "jal" else _read(block, found, 1)
            destination = block.with_constant(Op.ADD, start, offset)
            _write(block, out, block.constant(following))
            block.jump(destination)
        case [Register(out), Immediate(upper)] if name in ("lui", "auipc"):
            _write(block, out, block.constant((upper << 12) + (address if name == "auipc" else 0)))
        case [Register(out), _, _]:
            first, second = _read(block, found, 1), _read(block, found, 2)
            if name in varying:
                block.check(Leak.VARIABLE_TIME, first, second)
            _write(block, out, _result(block, name, first, second))
        case other:
            raise ValueError(other)


def _result(block: Block, name: str, a: Slot, b: Slot) -> Slot:
    match name:
        case "add" if b == ZERO.number:
            return a
        case "sll" | "srl" | "sra":  # a small core shifts by one bit in each cycle
            count = block.bits(b, 0, 5)
            block.check(Leak.VARIABLE_TIME, count)
            return block.compute(_SHIFTS[name], a, count)
        case "slt" | "sltu":
            return _compare(block, name[1:], a, b)
        case "mul":
            return block.compute(Op.MULTIPLY, a, b)
        case "mulh" | "mulhsu" | "mulhu":
            return block.multiply_high(a, b, name != "mulhu", name == "mulh")
        case "div" | "divu":
            quotient = block.divide(a, b, name == "div")
            return block.compute(Op.SELECT, quotient, block.constant(-1), b)
        case "rem" | "remu":
            whole = block.compute(Op.MULTIPLY, block.divide(a, b, name == "rem"), b)
            return block.compute(Op.SUBTRACT, a, whole)
        case _:
            return block.compute(_PLAIN[name], a, b)


def _read(block: Block, found: Instruction, index: int) -> Slot:
    match found.operands[index]:
        case Register(number):
            return Slot(number)
        case Immediate(value):
            return block.constant(value)
        case other:
            raise ValueError(other)


def _write(block: Block, register: int, value: Slot) -> None:
    if register != ZERO.number:
        block.assign(Slot(register), value)


def _compare(block: Block, condition: str, a: Slot, b: Slot) -> Slot:
    if condition in ("lt", "ge"):
        a, b = (block.with_constant(Op.XOR, each, 2**31) for each in (a, b))
    truth = block.compute(Op.EQUAL if condition in ("eq", "ne") else Op.LESS, a, b)
    return block.is_not(truth) if condition.startswith(("ne", "ge")) else truth
