"""Cortex-M4's strict timing: the slower reading, wherever its two sources differ.

"Manual" is Arm's Cortex-M4 Technical Reference Manual, DDI 0439D, sections 3.3.1 and 3.3.2.
"Silicon" is the pipeline notes `cortex_m3m4.md` in jnk0le/random, measured on an STM32F407.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from .thumb_timing import Block, Kind, decode

_RAM = 0x2000_0000  # all below is flash
_REGISTER = re.compile(r"\b(?:r\d+|s[bl]|fp|ip|sp|lr|pc)\b")
_MULTIPLE = ("ldm", "stm", "vldm", "vstm")
_ON_STACK = ("push", "pop", "vpush", "vpop")
_TAKEN_BRANCH = 2  # Manual: from 1 to 3 more cycles


@dataclass(frozen=True)
class _Instruction:
    address: int
    size: int
    kind: Kind
    cycles: int  # alone
    reads_memory: bool
    address_from: frozenset[str]
    writes: frozenset[str]

    @property
    def may_pipeline(self) -> bool:
        """Silicon: a 32-bit load may fail to, unless the instruction is aligned to a word."""
        return self.kind is Kind.LOAD and (self.size == 2 or self.address % 4 == 0)


def _instructions(address: int, code: bytes) -> Iterator[_Instruction]:
    import capstone  # slow to load, and no other timing needs it

    decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    decoder.detail = True
    for each, plain in zip(decoder.disasm(code, address), decode(code), strict=True):
        operands, _, place = each.op_str.partition("[")
        address_from = set(_REGISTER.findall(place))
        writes = {each.reg_name(register) for register in each.regs_access()[1]}
        if each.mnemonic.startswith(_ON_STACK + _MULTIPLE):
            base = "sp" if each.mnemonic.startswith(_ON_STACK) else _REGISTER.findall(operands)[0]
            # Its base is updated in its first cycle, long before the next instruction.
            address_from, writes = {base}, writes - {base}
            writes |= {base} & set(_REGISTER.findall(operands.partition("{")[2]))
        cycles = plain.cycles
        if plain.kind is Kind.STORE and len(address_from) == 1:
            cycles = 1  # Manual: with a constant offset. Silicon: with a register it takes 2.
        if "pc" in address_from:
            cycles += 1  # Manual: a literal's load may contend with the fetch unit.
        yield _Instruction(
            each.address,
            each.size,
            plain.kind,
            cycles,
            each.mnemonic.startswith(("ld", "pop", "vld", "vpop")),
            frozenset(address_from),
            frozenset(writes),
        )


def _is_pipelined(before: _Instruction, after: _Instruction) -> bool:
    """Manual: a load that follows a load takes one cycle fewer. A load and a store take 3."""
    return before.may_pipeline and after.may_pipeline


def _cycles(before: _Instruction | None, after: _Instruction) -> int:
    if before is None:
        return after.cycles
    # Both: an address must be ready a cycle early.
    waits_for_address = bool(before.writes & after.address_from)
    # Silicon: a store takes a second cycle if a load follows it.
    waits_for_store = before.kind is Kind.STORE and before.cycles == 1 and after.reads_memory
    return after.cycles - _is_pipelined(before, after) + waits_for_address + waits_for_store


class StrictPrices:
    """Hears of the data accesses of one run, and then prices its blocks."""

    def __init__(self, read: Callable[[int, int], bytes]) -> None:
        self._read = read
        self._was_in_flash = False
        # Both are by the instruction's address.
        self._unaligned: Counter[int] = Counter()
        self._changes_of_memory: Counter[int] = Counter()

    def is_notable(self, address: int, size: int) -> bool:
        return address % size != 0 or (address < _RAM) != self._was_in_flash

    def note(self, instruction: int, address: int, size: int) -> None:
        # Manual: an unaligned access is split in two, or a word at an odd address in three.
        if address % min(size, 4):
            self._unaligned[instruction] += 2 if size == 4 and address % 2 else 1
        # Silicon: loads pipeline only within one block of memory.
        if (address < _RAM) != self._was_in_flash:
            self._was_in_flash = not self._was_in_flash
            self._changes_of_memory[instruction] += 1

    def price(self, blocks: Sequence[Block]) -> Counter[int]:
        @cache
        def instructions(block: Block) -> list[_Instruction]:
            return list(_instructions(block[0], self._read(*block)))

        cycles_at = self._unaligned.copy()
        pipelined = set()
        for (block, following), times in Counter(pairwise([None, *blocks, None])).items():
            before = instructions(block)[-1] if block else None
            if before and (not following or before.address + before.size != following[0]):
                cycles_at[before.address] += times * _TAKEN_BRANCH
                before = None
            for each in instructions(following) if following else ():
                cycles_at[each.address] += times * _cycles(before, each)
                if before and _is_pipelined(before, each):
                    pipelined.add(each.address)
                before = each
        for address in pipelined & self._changes_of_memory.keys():
            cycles_at[address] += self._changes_of_memory[address]
        return cycles_at
