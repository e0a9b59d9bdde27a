"""Translates RV32I, with the M and C extensions, as Capstone prints it."""

import re

import capstone

from .instruction_set import InstructionSet
from .operations import LOADS, STORES, Block, Leak, Op, Slot, UnknownInstructionError

_NAMES = (
    *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"),
    *(f"a{n}" for n in range(8)),
    *(f"s{n}" for n in range(2, 12)),
    *(f"t{n}" for n in range(3, 7)),
)
REGISTERS = {name: Slot(number) for number, name in enumerate(_NAMES)}
# Each short form, by its name and how many operands it has, as a full instruction.
_SHORT_FORMS = {
    ("nop", 0): "add zero zero zero",
    ("mv", 2): "add {0} {1} zero",
    ("li", 2): "add {0} {1} zero",
    ("not", 2): "xor {0} {1} -1",
    ("neg", 2): "sub {0} zero {1}",
    ("seqz", 2): "sltu {0} {1} 1",
    ("snez", 2): "sltu {0} zero {1}",
    ("sltz", 2): "slt {0} {1} zero",
    ("sgtz", 2): "slt {0} zero {1}",
    ("beqz", 2): "beq {0} zero {1}",
    ("bnez", 2): "bne {0} zero {1}",
    ("bltz", 2): "blt {0} zero {1}",
    ("bgez", 2): "bge {0} zero {1}",
    ("bgtz", 2): "blt zero {0} {1}",
    ("blez", 2): "bge zero {0} {1}",
    ("j", 1): "jal zero {0}",
    ("jal", 1): "jal ra {0}",
    ("ret", 0): "jalr zero ra 0",
    ("jr", 1): "jalr zero {0} 0",
    ("jalr", 1): "jalr ra {0} 0",
    ("addi16sp", 2): "add {0} {0} {1}",
    ("addi4spn", 3): "add {0} {1} {2}",
    ("lwsp", 3): "lw {0} {1} {2}",
    ("swsp", 3): "sw {0} {1} {2}",
}
_PLAIN = {"add": Op.ADD, "sub": Op.SUBTRACT, "and": Op.AND, "or": Op.OR, "xor": Op.XOR}
_SHIFTS = {"sll": Op.SHIFT_LEFT, "srl": Op.SHIFT_RIGHT, "sra": Op.SHIFT_SIGNED}
_WITH_IMMEDIATE = {f"{name}i": name for name in (*_PLAIN, *_SHIFTS, "slt")} | {"sltiu": "sltu"}
_SIZES = {"b": 1, "h": 2, "w": 4}


class RiscV(InstructionSet):
    registers, stack_pointer, link_register = REGISTERS, REGISTERS["sp"], REGISTERS["ra"]

    def __init__(self, *, multiplies_vary: bool) -> None:
        mode = capstone.CS_MODE_RISCV32 | capstone.CS_MODE_RISCVC
        self._decoder = capstone.Cs(capstone.CS_ARCH_RISCV, mode)
        self._multiplies_vary = multiplies_vary

    def _decode(self, address: int, code: bytes) -> tuple[int, str, str]:
        for _, size, mnemonic, operands in self._decoder.disasm_lite(code, address, 1):
            return size, mnemonic.removeprefix("c."), operands
        raise UnknownInstructionError(code[:4].hex())

    def mnemonic(self, address: int, code: bytes) -> str:
        return self._decode(address, code)[1]

    def translate(self, block: Block, address: int, code: bytes) -> int:
        size, mnemonic, text = self._decode(address, code)
        name, operands = _WITH_IMMEDIATE.get(mnemonic, mnemonic), re.findall(r"[-\w]+", text)
        if form := _SHORT_FORMS.get((name, len(operands))):
            name, *operands = form.format(*operands).split()
        try:
            values = [
                REGISTERS[each] if each in REGISTERS else block.constant(int(each, 0))
                for each in operands
            ]
            if name in ("beq", "bne", "blt", "bge", "bltu", "bgeu"):
                is_taken = _compare(block, name[1:], values[0], values[1])
                block.branch(is_taken, address + int(operands[2], 0), address + size)
            elif name in ("sb", "sh", "sw"):
                block.compute(STORES[_SIZES[name[1]]], values[1], values[2], values[0])
            elif name in ("jal", "jalr"):
                base = block.constant(address) if name == "jal" else values[2]
                target = block.compute(Op.ADD, values[1], base)
                _write(block, values[0], block.constant(address + size))
                block.jump(target)
            elif name in ("lui", "auipc"):
                upper = (int(operands[1], 0) << 12) + (address if name == "auipc" else 0)
                _write(block, values[0], block.constant(upper))
            else:
                _write(block, values[0], self._result(block, name, values[-2], values[-1]))
        except (LookupError, ValueError) as error:
            raise UnknownInstructionError(f"{mnemonic} {text}") from error
        return size

    def _result(self, block: Block, name: str, a: Slot, b: Slot) -> Slot:
        if name.startswith("mul") and self._multiplies_vary:
            block.check(Leak.VARIABLE_TIME, a, b)
        match name:
            case "add" if b == REGISTERS["zero"]:
                return a
            case "lb" | "lh" | "lw" | "lbu" | "lhu":
                size = _SIZES[name[1]]
                value = block.compute(LOADS[size], a, b)
                is_signed = name in ("lb", "lh")
                return block.bits(value, 0, 8 * size, is_signed=True) if is_signed else value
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


def _write(block: Block, register: Slot, value: Slot) -> None:
    if register != REGISTERS["zero"]:
        block.assign(register, value)


def _compare(block: Block, condition: str, a: Slot, b: Slot) -> Slot:
    if condition in ("lt", "ge"):
        a, b = (block.with_constant(Op.XOR, each, 2**31) for each in (a, b))
    truth = block.compute(Op.EQUAL if condition in ("eq", "ne") else Op.LESS, a, b)
    return block.is_not(truth) if condition.startswith(("ne", "ge")) else truth
