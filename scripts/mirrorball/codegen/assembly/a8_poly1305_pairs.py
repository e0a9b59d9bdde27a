"""Poly1305 in NEON, on two blocks at a time.

A number is five limbs of 26 bits, each in a d register that has two lanes. One lane sums the even
blocks and the other the odd ones, each by Horner's rule in r^2. After the last pair the odd lane is
multiplied by r alone, and the two lanes are added.
"""

from collections.abc import Sequence
from itertools import pairwise

from .listing import Neon

_INPUT = [f"d{n}" for n in range(5)]
_FACTOR = [f"d{n}" for n in range(5, 10)]
_FIVE_FACTOR = {limb: f"d{9 + limb}" for limb in range(1, 5)}  # since 2^130 = 5 (mod p)
_SUM = [f"d{n}" for n in range(16, 21)]
_FIVE = "d21"
_COLUMNS = [f"q{n}" for n in range(11, 16)]
_OVER_26_BITS = "#0xfc000000"
_HEADER = """\
void mb_poly1305_pairs(mb_poly1305 *poly, const uint8_t *data, size_t pairs)
As mb_poly1305_block on twice that many whole blocks. It is tested, and not proved.
Registers: r0 = poly, r1 = data, r2 = pairs. Keeps r4 to r11 and d8 to d15.
Bounds: pairs is at least 1. The sum is below 6 * 2^128 before, and below 2^130 + 2^106 after."""


def _split(asm: Neon) -> None:
    """Four words in d0 to d3 become the input's five limbs."""
    asm("vshr.u32 d4, d3, #8")
    for limb in (3, 2, 1):
        asm(f"vshl.i32 d{limb}, d{limb}, #{6 * limb}")
        asm(f"vsri.32 d{limb}, d{limb - 1}, #{32 - 6 * limb}")
    asm(f"vbic.i32 q0, {_OVER_26_BITS}", f"vbic.i32 q1, {_OVER_26_BITS}")


def _load_into_both_lanes(asm: Neon, pointer: str) -> None:
    asm(f"vld4.32 {{d0[], d1[], d2[], d3[]}}, [{pointer}]")
    _split(asm)


def _scale_factor(asm: Neon) -> None:
    asm(*(f"vmul.i32 {to}, {_FACTOR[limb]}, {_FIVE}" for limb, to in _FIVE_FACTOR.items()))


def _set_factor(asm: Neon, limbs: Sequence[str]) -> None:
    asm(*(f"vmov {to}, {limb}" for to, limb in zip(_FACTOR, limbs, strict=True)))
    _scale_factor(asm)


def _multiply(asm: Neon) -> None:
    """The sum becomes the input times the factor."""
    for i, limb in enumerate(_INPUT):
        for place, column in enumerate(_COLUMNS):
            factor = _FACTOR[place - i] if i <= place else _FIVE_FACTOR[place - i + 5]
            asm(f"{'vmlal' if i else 'vmull'}.u32 {column}, {limb}, {factor}")
    asm.comment(
        "The input's limbs were at most 2^27 + 64 and the factor's 2^26 + 64. So the top column\n"
        "is below 11 * 2^52, and five times its carry, with a limb, is below 56 * 2^26 < 2^32."
    )
    asm(*(f"vsra.u64 {high}, {low}, #26" for low, high in pairwise(_COLUMNS)))
    asm(*(f"vmovn.i64 {limb}, {column}" for limb, column in zip(_SUM, _COLUMNS, strict=True)))
    asm(f"vshrn.i64 d0, {_COLUMNS[4]}, #26")
    asm(*(f"vbic.i32 {limbs}, {_OVER_26_BITS}" for limbs in ("q8", "q9", "d20")))
    asm(f"vmla.i32 d16, d0, {_FIVE}", "vsra.u32 d17, d16, #26", f"vbic.i32 d16, {_OVER_26_BITS}")


def _take_pair(asm: Neon) -> None:
    asm("vld4.32 {d0-d3}, [r1]!")
    _split(asm)
    asm("vorr.i32 d4, #0x01000000")  # bit 128
    asm("vadd.i32 q0, q0, q8", "vadd.i32 q1, q1, q9", "vadd.i32 d4, d4, d20")
    _multiply(asm)


def _store_sum(asm: Neon) -> None:
    asm(*(f"vpaddl.u32 {limb}, {limb}" for limb in _SUM))
    asm("vshr.u64 d0, d20, #26", f"vbic.i32 d20, {_OVER_26_BITS}", f"vmla.i32 d16, d0, {_FIVE}")
    asm.comment("The lanes are added. The top limb has 26 bits, and the others are below 2^28.")
    asm(*(f"vshl.i64 {_SUM[limb]}, {_SUM[limb]}, #{32 - 6 * limb}" for limb in range(1, 5)))
    asm("vadd.i64 d17, d17, d16")
    asm(*(f"vsra.u64 {high}, {low}, #32" for low, high in pairwise(_SUM[1:])))
    asm(*(f"vst1.32 {{{word}[0]}}, [r0]!" for word in _SUM[1:4]), "vstr d20, [r0]")


def write() -> str:
    asm = Neon()
    with asm.function("mb_poly1305_pairs", _HEADER):
        asm("vpush {d8-d13}", f"vmov.i32 {_FIVE}, #5", "add r3, r0, #20")
        _load_into_both_lanes(asm, "r3")
        _set_factor(asm, _INPUT)
        _multiply(asm)
        _set_factor(asm, _SUM)
        asm.comment("The factor is r^2 in both lanes.")
        _load_into_both_lanes(asm, "r0")
        asm("add r12, r0, #16", "vld1.32 {d16[]}, [r12]", "vsli.32 d4, d16, #24")
        asm(*(f"vshr.u64 {to}, {limb}, #32" for to, limb in zip(_SUM, _INPUT, strict=True)))
        asm.comment("The sum so far is in the even lane, and the odd lane is zero.")
        asm("b 2f")
        asm.label("1")
        _take_pair(asm)
        asm.label("2")
        asm("subs r2, #1", "bne 1b")
        _load_into_both_lanes(asm, "r3")
        asm(*(f"vsli.64 {to}, {limb}, #32" for to, limb in zip(_FACTOR, _INPUT, strict=True)))
        _scale_factor(asm)
        asm.comment("The factor is r^2 in the even lane, and r in the odd one.")
        _take_pair(asm)
        _store_sum(asm)
        asm("vpop {d8-d13}", "bx lr")
    return str(asm)
