"""Translates Cortex-M code, from ARMv6-M to ARMv8-M, as Capstone prints it."""

import re

import capstone

from .instruction_set import InstructionSet, condition_holds
from .operations import REGISTER_SLOTS, Block, Leak, Op, UnknownInstructionError
from .thumb_arithmetic import ARITHMETIC, SETTING_FLAGS
from .thumb_operands import CONDITIONS, LR, REGISTERS, SP, Instruction
from .thumb_transfers import TRANSFERS

_MEANINGS = ARITHMETIC | TRANSFERS
_OPERAND = re.compile(r"\[.*?\]!?|\{.*?\}|[^, ][^,]*")
_EARLY_ENDING = ("umull", "smull", "umlal", "smlal")
_IT = 0xBF


class Thumb(InstructionSet):
    registers, stack_pointer, link_register = REGISTERS, SP, LR

    def __init__(self, *, long_multiplies_vary: bool, multiplies_vary: bool) -> None:
        mode = capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
        self._decoder = capstone.Cs(capstone.CS_ARCH_ARM, mode)
        self._long_multiplies_vary = long_multiplies_vary
        self._multiplies_vary = multiplies_vary
        self._conditions: dict[int, list[str]] = {}  # what is left of an IT block, by address

    def _decode(self, address: int, code: bytes) -> tuple[int, str, str]:
        for _, size, mnemonic, operands in self._decoder.disasm_lite(code, address, 1):
            return size, mnemonic.split(".")[0], operands
        raise UnknownInstructionError(code[:4].hex())

    def _varies(self, name: str) -> bool:
        if self._multiplies_vary:
            return any(part in name for part in ("mul", "mla", "mls", "maal"))
        return self._long_multiplies_vary and name in _EARLY_ENDING

    def mnemonic(self, address: int, code: bytes) -> str:
        return self._decode(address, code)[1]

    def translate(self, block: Block, address: int, code: bytes) -> int:
        if code[1] == _IT and code[0] % 16:
            self._conditions[address + 2] = _it_conditions(code[0])
            return 2
        size, name, text = self._decode(address, code)
        condition, *later = self._conditions.get(address) or ["al"]
        if later:
            self._conditions[address + size] = later
        sets_flags = name not in _MEANINGS and name.removesuffix("s") in SETTING_FLAGS
        if sets_flags:
            name = name.removesuffix("s")
            sets_flags = size == 4 or address not in self._conditions
        if name not in _MEANINGS:
            raise UnknownInstructionError(f"{name} {text}")
        instruction = Instruction(block, address, size, name, _OPERAND.findall(text), sets_flags)
        first = len(block.operations)
        try:
            if self._varies(name):
                is_long = name.endswith(("mull", "mlal", "maal"))
                factors = (-2, -1) if is_long or name == "mul" else (1, 2)
                block.check(Leak.VARIABLE_TIME, *map(instruction.read, factors))
            _MEANINGS[name](instruction)
        except (LookupError, ValueError) as error:
            raise UnknownInstructionError(f"{name} {text}") from error
        if condition != "al":
            _make_conditional(block, first, condition, address + size)
        return size


def _it_conditions(byte: int) -> list[str]:
    conditions = []
    while byte % 16:
        conditions.append(CONDITIONS[byte >> 4])
        byte = (byte & 0xE0) | ((byte << 1) & 0x1F)
    return conditions


def _make_conditional(block: Block, first: int, condition: str, following: int) -> None:
    """An instruction of one cycle takes that cycle even if skipped, so it only selects a value.

    Skipping any other is a branch."""
    body = block.operations[first:]
    del block.operations[first:]
    holds = block.compute(Op.MOVE, condition_holds(block, condition))
    if any(each.code >= Op.LOAD_1 or each.code is Op.MULTIPLY for each in body):
        block.jump_if(block.is_not(holds), block.constant(following))
        block.operations += body
        return
    written = sorted({each.out for each in body if each.out < REGISTER_SLOTS})
    before = [block.compute(Op.MOVE, register) for register in written]
    block.operations += body
    for register, old in zip(written, before, strict=True):
        block.assign(register, block.compute(Op.SELECT, register, old, holds))
