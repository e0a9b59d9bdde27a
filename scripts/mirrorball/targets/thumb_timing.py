"""What Thumb instructions cost with no pipelining and no wait states, as on Cortex-M0+."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import pairwise

from mirrorball.support.errors import CheckFailedError

Block = tuple[int, int]  # its address and size


class Kind(Enum):
    LOAD = auto()
    STORE = auto()
    CALL = auto()
    RETURN_BY_POP = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Instruction:
    kind: Kind
    cycles: int  # if it neither branches nor is pipelined


_PLAIN = Instruction(Kind.OTHER, 1)
_SINGLE = Instruction(Kind.STORE, 2), Instruction(Kind.LOAD, 2)


def _narrow(code: int) -> Instruction:
    if code >> 11 == 0b01001:  # from a literal pool
        return _SINGLE[1]
    if code >> 12 == 0b0101:  # with a register as the offset
        return _SINGLE[code >> 9 & 7 >= 3]
    if 0b0110 <= code >> 12 <= 0b1001:
        return _SINGLE[code >> 11 & 1]
    if code >> 12 == 0b1100:  # ldm, stm
        return Instruction(Kind.OTHER, 1 + (code & 0xFF).bit_count())
    if code & 0xF600 == 0xB400:  # push, pop
        kind = Kind.RETURN_BY_POP if code >> 8 == 0xBD else Kind.OTHER
        return Instruction(kind, 1 + (code & 0x1FF).bit_count())
    return _PLAIN


def _floating_point(first: int, second: int) -> Instruction:
    """The FPU's registers may hold integers. Its arithmetic has no price here."""
    if first & 0xFFE0 == 0xEC40:  # vmov of two registers
        return Instruction(Kind.OTHER, 2)
    if first & 0xFF20 == 0xED00:  # vldr, vstr
        return Instruction(Kind.OTHER, 2 + (second >> 8 & 1))
    if first & 0xFE00 == 0xEC00:  # vldm, vstm, vpush, vpop
        return Instruction(Kind.OTHER, 1 + (second & 0xFF))
    if second & 0x10 or (first & 0xFFBF == 0xEEB0 and second & 0xC0 != 0xC0):  # vmov
        return _PLAIN
    raise CheckFailedError("floating-point arithmetic was run, and the timing rules do not have it")


def _wide(first: int, second: int) -> Instruction:
    if first & 0xFC00 == 0xEC00:
        return _floating_point(first, second)
    if first & 0xFE40 == 0xE800:  # ldm, stm, push, pop
        return Instruction(Kind.OTHER, 1 + second.bit_count())
    if first & 0xFE40 == 0xE840:  # ldrd and strd; or a table branch or an exclusive access
        return Instruction(Kind.OTHER, 3 if first & 0x120 else 2)
    if first & 0xFE00 == 0xF800:
        return _SINGLE[first >> 4 & 1]
    if first & 0xFFD0 == 0xFB90:
        raise CheckFailedError("a division was run, and its time depends on its operands")
    if first >> 11 == 0b11110 and second & 0xD000 == 0xD000:
        return Instruction(Kind.CALL, 1)
    return _PLAIN


def encodings(code: bytes) -> Iterator[tuple[int, ...]]:
    """Each instruction's one or two halfwords."""
    halves = iter(memoryview(code).cast("H"))
    for first in halves:
        yield (first, next(halves)) if first >= 0xE800 else (first,)


def decode(code: bytes) -> Iterator[Instruction]:
    return (_wide(*each) if len(each) == 2 else _narrow(*each) for each in encodings(code))


def price_on_m0plus(blocks: Sequence[Block], read: Callable[[int, int], bytes]) -> Counter[int]:
    """The cycles of a run, by the address of each block."""

    @cache
    def instructions(block: Block) -> list[Instruction]:
        return list(decode(read(*block)))

    cycles_at: Counter[int] = Counter()
    nowhere = (-1, 0)
    for (block, following), times in Counter(pairwise([*blocks, nowhere])).items():
        cycles = sum(instruction.cycles for instruction in instructions(block))
        if sum(block) != following[0]:  # it ends in a taken branch
            cycles += 2 if instructions(block)[-1].kind in (Kind.CALL, Kind.RETURN_BY_POP) else 1
        cycles_at[block[0]] += times * cycles
    return cycles_at
