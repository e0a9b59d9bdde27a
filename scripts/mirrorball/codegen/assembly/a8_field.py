"""The field in NEON, on the same eight 32-bit words as the portable C.

NEON has no carry flag, so each routine sums into 64-bit lanes that have room to spare, and carries
once at the end. A product of two words would leave no room. So one factor is cut into 16-bit
halves, and one `vmlal` multiplies both halves by a word of the other. A half is also small enough
to be multiplied by 38 = 2^256 (mod p) beforehand, so the upper columns need no lanes of their own.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from .field_headers import CORTEX_A
from .listing import Neon

_WORDS = range(8)


def _word(index: int) -> str:
    return f"d{index // 2}[{index % 2}]"


def _halves(index: int) -> str:
    return f"d{4 + index}"


def _column(index: int) -> str:
    return f"q{8 + index}"


def _carry(asm: Neon, lanes: range, bits: int) -> None:
    """Each lane keeps its upper bits, which are dropped when the lanes are packed."""
    asm(*(f"vsra.u64 d{16 + lane + 1}, d{16 + lane}, #{bits}" for lane in lanes))


@contextmanager
def _product(asm: Neon, routine: str) -> Iterator[None]:
    """The body fills the columns, from a's words in d0 to d3 and b's halves in d4 to d11."""
    with asm.function(*CORTEX_A.opening(routine)):
        asm("vpush {d8-d11}", "vld1.32 {d0-d3}, [r1]")
        if routine == "mul":
            asm("vld1.32 {d4-d7}, [r2]")
        source = 4 if routine == "mul" else 0
        asm(*(f"vmovl.u16 q{2 + index}, d{source + index}" for index in reversed(range(4))))
        asm("vmov.i32 d16, #38")
        yield
        asm.comment(
            "Lane n is in d(16 + n), and has the weight 2^(16 n). Each is below\n"
            "(1 + 7 * 38) 2^48 < 2^57, and the top two are below 2^51."
        )
        _carry(asm, range(12, 15), 16)
        asm("vshr.u64 d0, d31, #15", "vmov.i64 q1, #0xffff")
        asm("vand q14, q14, q1", "vand q15, q15, q1", "vbic.i32 d31, #0x8000")
        asm("vshl.i64 d1, d0, #1", "vshl.i64 d2, d0, #4")
        asm(*(f"vadd.i64 d16, d16, d{index}" for index in range(3)))
        asm.comment(
            "Bit 255 and those above have gone to lane 0, times 19. Lanes 12 to 15 hold 63 bits,\n"
            "and the carry into them is below 2^42, so the result fits."
        )
        _carry(asm, range(15), 16)
        asm(*(f"vuzp.32 q{index}, q{index + 1}" for index in range(8, 16, 2)))
        asm("vuzp.16 q8, q10", "vuzp.16 q12, q14")
        asm("vst1.32 {d16-d17}, [r0]!", "vst1.32 {d24-d25}, [r0]", "vpop {d8-d11}", "bx lr")


def _accumulate(asm: Neon, column: int, terms: list[tuple[int, int]], *, adds: bool) -> None:
    for number, (halved, whole) in enumerate(terms):
        mnemonic = "vmlal.u32" if adds or number else "vmull.u32"
        asm(f"{mnemonic} {_column(column)}, {_halves(halved)}, {_word(whole)}")


def _wrap(asm: Neon, index: int) -> None:
    """In each column below `index`, this word's products are those that pass 2^256."""
    asm(f"vmul.i32 {_halves(index)}, {_halves(index)}, d16")


def _mul(asm: Neon) -> None:
    with _product(asm, "mul"):
        for column in reversed(_WORDS):
            if column < 7:
                _wrap(asm, column + 1)
            _accumulate(asm, column, [(i, (column - i) % 8) for i in _WORDS], adds=False)


def _square(asm: Neon) -> None:
    with _product(asm, "square"):
        for column in reversed(_WORDS):
            if (
                3 <= column < 7
            ):  # the higher word of a product is halved, and to wrap it is 4 or more
                _wrap(asm, column + 1)
            terms = [(i, (column - i) % 8) for i in _WORDS]
            _accumulate(asm, column, [(i, j) for i, j in terms if i > j], adds=False)
            asm(f"vshl.i64 {_column(column)}, {_column(column)}, #1")
            _accumulate(asm, column, [(i, j) for i, j in terms if i == j], adds=True)


@contextmanager
def _sum(asm: Neon, routine: str) -> Iterator[None]:
    """The body fills q8 to q11, from a in d0 to d3 and b in d4 to d7."""
    with asm.function(*CORTEX_A.opening(routine)):
        asm("vld1.32 {d0-d3}, [r1]", "vld1.32 {d4-d7}, [r2]")
        yield
        asm.comment("Lane n is in d(16 + n), has the weight 2^(32 n), and is below 2^50.")
        asm("vshr.u64 d0, d23, #31", "vbic.i32 d23, #0x80000000", "vmov.i32 d1, #19")
        asm("vmlal.u32 q8, d0, d1")  # d0's upper half is zero, so lane 1 gains nothing
        asm.comment("The top word has 31 bits, and the carry into it is below 2^19, so it fits.")
        _carry(asm, range(7), 32)
        asm("vuzp.32 q8, q9", "vuzp.32 q10, q11")
        asm("vst1.32 {d16-d17}, [r0]!", "vst1.32 {d20-d21}, [r0]", "bx lr")


def _sums(asm: Neon) -> None:
    with _sum(asm, "add"):
        asm(*(f"vaddl.u32 q{8 + i}, d{i}, d{4 + i}" for i in range(4)))
    with _sum(asm, "sub"):
        asm(*(f"vsubl.u32 q{8 + i}, d{i}, d{4 + i}" for i in range(4)))
        asm.comment("4 p keeps every lane positive. Its lanes are 2^33 - 2, less 74 in the first.")
        asm("vmov.i64 q0, #0xffffffff", "vadd.i64 q0, q0, q0")
        asm(*(f"vadd.i64 q{8 + i}, q{8 + i}, q0" for i in range(4)))
        asm("vmov.i32 d0, #74", "vshr.u64 d0, d0, #32", "vsub.i64 d16, d16, d0")
    with _sum(asm, "mul_a24_add"):
        asm(*(f"vmovl.u32 q{8 + i}, d{4 + i}" for i in range(4)))
        asm("movw r3, #121666 % 65536", "movt r3, #121666 / 65536", "vdup.32 d4, r3")
        asm(*(f"vmlal.u32 q{8 + i}, d{i}, d4" for i in range(4)))


def _choices(asm: Neon) -> None:
    with asm.function(*CORTEX_A.opening("select")):
        asm("vdup.32 q8, r2", "vld1.32 {d0-d3}, [r0]", "vld1.32 {d4-d7}, [r1]", "vneg.s32 q8, q8")
        asm("vbit q0, q2, q8", "vbit q1, q3, q8", "vst1.32 {d0-d3}, [r0]", "bx lr")
    with asm.function(*CORTEX_A.opening("lookup")):
        asm("vdup.32 q8, r2", "vmov.i32 q9, #1", "vld1.32 {d0-d3}, [r1]!")
        for _ in range(7):
            asm("vsub.i32 q8, q8, q9", "vld1.32 {d4-d7}, [r1]!", "vceq.i32 q10, q8, #0")
            asm("vbit q0, q2, q10", "vbit q1, q3, q10")
        asm("vst1.32 {d0-d3}, [r0]", "bx lr")


def write() -> str:
    asm = Neon()
    asm.comment(
        "Integers modulo p = 2^255 - 19, least significant word first.\n"
        "These routines are tested, and not proved."
    )
    _mul(asm)
    _square(asm)
    _sums(asm)
    _choices(asm)
    return str(asm)
