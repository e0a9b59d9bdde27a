"""Decodes MSP430's classic instruction set. Capstone has no MSP430, so this reads the bits."""

import struct

from .instruction import (
    Immediate,
    Instruction,
    InstructionSet,
    Memory,
    Operand,
    Register,
    UnknownInstructionError,
)

PC, SP, SR, GENERATOR = range(4)
_CONDITIONS = ("ne", "eq", "lo", "hs", "mi", "ge", "lt", "al")
_ONE_OPERAND = ("rrc", "swpb", "rra", "sxt", "push", "call")
_TWO_OPERANDS = (
    *("mov", "add", "addc", "subc", "sub", "cmp"),
    *("dadd", "bit", "bic", "bis", "xor", "and"),
)
_GENERATED = {(SR, 2): 4, (SR, 3): 8} | {(GENERATOR, n): v for n, v in enumerate((0, 1, 2, -1))}


def decode(code: bytes) -> Instruction:
    """An offset from pc is counted from the instruction's own address."""
    (word,) = struct.unpack_from("<H", code)
    size, width = 2, 1 if word & 0x40 else 2

    def operand(register: int, mode: int) -> Operand:
        nonlocal size
        if (register, mode) in _GENERATED:
            return Immediate(_GENERATED[register, mode])
        if mode == 0:
            return Register(register)
        offset = size if register == PC else 0
        if mode == 1 or (register, mode) == (PC, 3):
            (extension,) = struct.unpack_from("<H", code, size)
            size += 2
            if mode == 3:
                return Immediate(extension)
            return Memory(None if register == SR else register, offset + extension)
        step = 2 if register == SP else width
        return Memory(register, offset, step=step if mode == 3 else 0)

    if word >> 13 == 1:
        target = Immediate(2 + 2 * ((word & 0x1FF) - (word & 0x200)))
        return Instruction("jump", 2, (target,), "jump", conditions=(_CONDITIONS[word >> 10 & 7],))
    if 0x1000 <= word < 0x1300:
        name, operands = _ONE_OPERAND[word >> 7 & 7], [operand(word & 15, word >> 4 & 3)]
    elif word >= 0x4000 and (word & 15, word >> 7 & 1) != (GENERATOR, 1):
        name = _TWO_OPERANDS[(word >> 12) - 4]
        operands = [operand(word >> 8 & 15, word >> 4 & 3), operand(word & 15, word >> 7 & 1)]
    else:
        raise UnknownInstructionError(code[:2].hex())
    return Instruction(name, size, tuple(operands), name, width)


MSP430 = InstructionSet(
    "EM_MSP430", decode, {f"r{n}": n for n in range(16)}, 2, range(12, 16), SP, None
)
