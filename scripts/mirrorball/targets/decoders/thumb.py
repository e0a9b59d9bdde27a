"""Decodes Thumb, from ARMv6-M to ARMv8-M, with Capstone.

Every load and store comes out in one form: a register for each word, and then the place.
"""

import struct
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import capstone
from capstone import arm_const as arm

from .instruction import (
    Immediate,
    Instruction,
    InstructionSet,
    Memory,
    Operand,
    Register,
    Special,
    UnknownInstructionError,
)

SP, LR, PC = 13, 14, 15
FIRST_OF_FPU = 16  # compilers keep integers in the FPU's registers too
REGISTERS = {f"r{n}": n for n in range(16)} | {f"s{n}": FIRST_OF_FPU + n for n in range(32)}
REGISTERS |= {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": SP, "lr": LR, "pc": PC}
# Each is next to its opposite.
CONDITIONS = (
    *("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc"),
    *("hi", "ls", "ge", "lt", "gt", "le", "al", "nv"),
)
ON_STACK = ("push", "pop", "vpush", "vpop")
MULTIPLE = (*ON_STACK, "ldm", "ldmdb", "stm", "stmdb", "vldmia", "vldmdb", "vstmia", "vstmdb")
_SHIFTS = (None, "asr", "lsl", "lsr", "ror", "rrx")  # in Capstone's order
_FLAG_REGISTERS = {arm.ARM_SYSREG_APSR: "apsr", arm.ARM_SYSREG_APSR_NZCVQ: "apsr"}
_CAPSTONE = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
_CAPSTONE.detail = True


def split(code: bytes) -> Iterator[bytes]:
    """The bytes of each instruction."""
    start = 0
    while start < len(code):
        size = 4 if code[start + 1] >= 0xE8 else 2
        yield code[start : start + size]
        start += size


def _operands(found: Any) -> Iterator[Operand]:
    for each in found.operands:
        kind = _SHIFTS[each.shift.type]
        shift = (kind, each.shift.value) if kind else None
        match each.type:
            case arm.ARM_OP_IMM:
                yield Immediate(each.imm)
            case arm.ARM_OP_FP:
                data = struct.pack("<d" if found.id == arm.ARM_INS_FCONSTD else "<f", each.fp)
                yield from (Immediate(word) for (word,) in struct.iter_unpack("<I", data))
            case arm.ARM_OP_MEM:
                base, index = map(found.reg_name, (each.mem.base, each.mem.index))
                scaled = Register(REGISTERS[index], shift) if index else None
                yield Memory(REGISTERS[base], each.mem.disp, scaled)
            case arm.ARM_OP_REG if each.vector_index >= 0:
                yield Special("lane")
            case arm.ARM_OP_REG if arm.ARM_REG_D0 <= each.reg <= arm.ARM_REG_D15:
                low = FIRST_OF_FPU + 2 * (each.reg - arm.ARM_REG_D0)  # d0 is s0 and s1
                yield from (Register(low), Register(low + 1))
            case arm.ARM_OP_REG:
                name = found.reg_name(each.reg)
                yield Register(REGISTERS[name], shift) if name in REGISTERS else Special(name)
            case arm.ARM_OP_SYSREG:
                yield Special(_FLAG_REGISTERS.get(each.reg, "system register"))
            case _:
                yield Special("other")


def _in_one_form(name: str, operands: list[Operand], writes_back: bool) -> list[Operand]:
    if name in ON_STACK:
        operands, writes_back = [Register(SP), *operands], True
    match operands:
        case [Register(base), *words] if name in MULTIPLE:
            step = (-4 if name.endswith(("db", "push")) else 4) * len(words)
            return [*words, Memory(base, min(step, 0), step=step if writes_back else 0)]
        case [*words, Memory() as place, Immediate(step)]:  # [r1], #4
            return [*words, replace(place, step=step)]
        case [*words, Memory() as place] if writes_back:  # [r1, #4]!
            return [*words, replace(place, step=place.offset)]
        case _:
            return operands


@cache
def _decode(code: bytes) -> Instruction:
    found = next(_CAPSTONE.disasm(code, 0, 1), None)
    if found is None:
        raise UnknownInstructionError(code.hex())
    # Capstone's own flag for `s` is set on every adc and sbc, and its id makes one of mov and movw.
    name = found.mnemonic.partition(".")[0]
    sets_flags = name in (f"{found.insn_name()}s", "movs")
    conditions = []
    if found.cc not in (arm.ARM_CC_INVALID, arm.ARM_CC_AL) or found.id == arm.ARM_INS_IT:
        first = found.cc - arm.ARM_CC_EQ
        letters = name[1:] if found.id == arm.ARM_INS_IT else "t"  # for `then` or `else`
        name = found.insn_name()
        conditions = [CONDITIONS[first ^ (letter == "e")] for letter in letters]
    written = map(found.reg_name, found.regs_access()[1])
    return Instruction(
        name.removesuffix("s") if sets_flags else name,
        found.size,
        tuple(_in_one_form(name, list(_operands(found)), found.writeback)),
        f"{found.mnemonic} {found.op_str}",
        4 if name in MULTIPLE else {"b": 1, "h": 2}.get(name[-1], 4),
        sets_flags,
        tuple(conditions),
        frozenset(REGISTERS[each] for each in written if each in REGISTERS),
    )


def decode(code: bytes) -> Instruction:
    """As it is outside an `it` block. Inside one, a 16-bit instruction sets no flags."""
    return _decode(next(split(code)))


THUMB = InstructionSet("EM_ARM", decode, REGISTERS, 4, range(4), SP, LR)
