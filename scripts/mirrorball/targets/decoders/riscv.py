"""Decodes RV32I, with the M and C extensions, with Capstone.

A compressed instruction or an alias comes out as the full instruction, and `addi` as `add`.
"""

from functools import cache
from typing import Any

import capstone
from capstone import riscv_const as riscv

from .instruction import (
    Immediate,
    Instruction,
    InstructionSet,
    Memory,
    Operand,
    Register,
    UnknownInstructionError,
)

_CAPSTONE = capstone.Cs(capstone.CS_ARCH_RISCV, capstone.CS_MODE_RISCV32 | capstone.CS_MODE_RISCVC)
_CAPSTONE.detail = True
REGISTERS = {_CAPSTONE.reg_name(riscv.RISCV_REG_X0 + n): n for n in range(32)}
ZERO, _RA = Register(0), Register(1)
_ARITHMETIC = ("add", "sub", "and", "or", "xor", "sll", "srl", "sra", "slt")
_FULL_NAMES = {f"{name}i": name for name in _ARITHMETIC} | {"sltiu": "sltu"}
_FULL_NAMES |= {"addi16sp": "add", "addi4spn": "add", "lwsp": "lw", "swsp": "sw"}
# Each short form, by its name and how many operands it has. A number stands for one of those.
_SHORT_FORMS: dict[tuple[str, int], tuple[str, list[int | Operand]]] = {
    **{(name, 2): (name, [0, 0, 1]) for name in _ARITHMETIC},
    **{(f"{name}z", 2): (name, [0, ZERO, 1]) for name in ("beq", "bne", "blt", "bge")},
    ("bgtz", 2): ("blt", [ZERO, 0, 1]),
    ("blez", 2): ("bge", [ZERO, 0, 1]),
    ("nop", 0): ("add", [ZERO, ZERO, ZERO]),
    ("mv", 2): ("add", [0, 1, ZERO]),
    ("li", 2): ("add", [0, 1, ZERO]),
    ("not", 2): ("xor", [0, 1, Immediate(-1)]),
    ("neg", 2): ("sub", [0, ZERO, 1]),
    ("seqz", 2): ("sltu", [0, 1, Immediate(1)]),
    ("snez", 2): ("sltu", [0, ZERO, 1]),
    ("sltz", 2): ("slt", [0, 1, ZERO]),
    ("sgtz", 2): ("slt", [0, ZERO, 1]),
    ("j", 1): ("jal", [ZERO, 0]),
    ("jal", 1): ("jal", [_RA, 0]),
    ("ret", 0): ("jalr", [ZERO, _RA, Immediate(0)]),
    ("jr", 1): ("jalr", [ZERO, 0, Immediate(0)]),
    ("jalr", 1): ("jalr", [_RA, 0, Immediate(0)]),
}
_WIDTHS = {"lb": 1, "lbu": 1, "sb": 1, "lh": 2, "lhu": 2, "sh": 2}


def _operand(found: Any) -> Operand:
    if found.type == riscv.RISCV_OP_MEM:
        return Memory(found.mem.base - riscv.RISCV_REG_X0, found.mem.disp)
    if found.type == riscv.RISCV_OP_REG:
        return Register(found.reg - riscv.RISCV_REG_X0)
    return Immediate(found.imm)


@cache
def decode(code: bytes) -> Instruction:
    found = next(_CAPSTONE.disasm(code, 0, 1), None)
    if found is None:
        raise UnknownInstructionError(code[:4].hex())
    # Capstone leaves out an alias's fixed operands, and only its mnemonic says which they are.
    mnemonic, operands = found.mnemonic.removeprefix("c."), list(map(_operand, found.operands))
    name = _FULL_NAMES.get(mnemonic, mnemonic)
    if form := _SHORT_FORMS.get((name, len(operands))):
        name, operands = form[0], [operands[n] if isinstance(n, int) else n for n in form[1]]
    match operands:
        case [word, Immediate(offset), Register(base)] if name in ("lw", "sw"):  # compressed
            operands = [word, Memory(base, offset)]
    text = f"{mnemonic} {found.op_str}"
    return Instruction(name, found.size, tuple(operands), text, _WIDTHS.get(name, 4))


RV32 = InstructionSet("EM_RISCV", decode, REGISTERS, 4, range(10, 14), REGISTERS["sp"], _RA.number)
