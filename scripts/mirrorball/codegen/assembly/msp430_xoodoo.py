"""Xoodoo on MSP430: one pass over the state for each round, a column at a time.

A lane is a pair of registers, low half first, so a rotation by 16 is a renaming.
"""

from mirrorball_ref.xoodoo import ROUND_CONSTANTS

from .listing import Msp430, registers

Lane = tuple[str, str]
_SAVED = registers(4, 10)
_STATE, _SPARE = "r12", "r15"


def _from_state(asm: Msp430, mnemonic: str, plane: int, x: int, lane: Lane) -> None:
    for half, word in enumerate(lane):
        offset = 16 * plane + 4 * (x % 4) + 2 * half
        asm(f"{mnemonic} {f'{offset}({_STATE})' if offset else f'@{_STATE}'}, {word}")


def _store(asm: Msp430, lane: Lane, plane: int, x: int) -> None:
    for half, word in enumerate(lane):
        asm(f"mov {word}, {16 * plane + 4 * (x % 4) + 2 * half}({_STATE})")


def _apply(asm: Msp430, mnemonic: str, source: Lane, target: Lane) -> None:
    asm(*(f"{mnemonic} {a}, {b}" for a, b in zip(source, target, strict=True)))


def _rotate_by_8(asm: Msp430, lane: Lane) -> None:
    low, high = lane
    asm(f"swpb {low}", f"swpb {high}", f"mov.b {low}, {_SPARE}", f"xor.b {high}, {_SPARE}")
    asm(f"xor {_SPARE}, {low}", f"xor {_SPARE}, {high}")


def _theta_effect(asm: Msp430, parity: Lane, effect: Lane) -> None:
    """effect = (parity <<< 5) ^ (parity <<< 14), as 8 - 3 and 16 - 2."""
    asm.rotate(parity, -2)
    _apply(asm, "mov", (parity[1], parity[0]), effect)
    asm.rotate(parity, -1)
    _rotate_by_8(asm, parity)
    _apply(asm, "xor", parity, effect)


def _parity(asm: Msp430, x: int, lane: Lane) -> None:
    for plane in range(3):
        _from_state(asm, "xor" if plane else "mov", plane, x, lane)


def _round(asm: Msp430) -> None:
    a, b, c, parity, effect = ((f"r{low}", f"r{low + 1}") for low in (4, 6, 8, 10, 13))
    asm.comment("Column 0 takes its middle lane from column 3, whose theta effect is kept")
    _parity(asm, 2, parity)
    _theta_effect(asm, parity, b)
    asm(f"mov {b[0]}, 0(r1)", f"mov {b[1]}, 2(r1)")
    _from_state(asm, "xor", 1, 3, b)
    _parity(asm, 3, parity)
    for x in range(4):
        asm.comment(f"Column {x}")
        if x < 3:
            _theta_effect(asm, parity, effect)
        else:
            asm(f"mov @r1, {effect[0]}", f"mov 2(r1), {effect[1]}")
        _from_state(asm, "mov", 0, x, a)
        _from_state(asm, "mov", 2, x, c)
        if x < 2:
            _apply(asm, "mov", a, parity)
            _apply(asm, "xor", c, parity)
            _from_state(asm, "xor", 1, x, parity)
        _apply(asm, "xor", effect, a)
        _apply(asm, "xor", effect, c)
        if x < 3:
            _from_state(asm, "xor", 1, x, effect)  # the next column's middle lane
        if x == 0:
            asm(f"mov 12(r1), {_SPARE}", f"xor @{_SPARE}+, {a[0]}", f"mov {_SPARE}, 12(r1)")
        _rotate_by_8(asm, c)
        asm.rotate(c, 3)
        for first, second, third in ((a, b, c), (b, c, a), (c, a, b)):
            for half in range(2):
                asm(f"mov {third[half]}, {_SPARE}", f"bic {second[half]}, {_SPARE}")
                asm(f"xor {_SPARE}, {first[half]}")
        asm.rotate(b, 1)
        _rotate_by_8(asm, c)
        _store(asm, a, 0, x)
        _store(asm, b, 1, x)
        if x < 2:  # its place is still to be read
            asm(f"mov {c[0]}, {4 + 4 * x}(r1)", f"mov {c[1]}, {6 + 4 * x}(r1)")
        else:
            _store(asm, c, 2, x + 2)
        b, effect = effect, b
    asm(*(f"mov {4 + offset}(r1), {40 + offset}({_STATE})" for offset in range(0, 8, 2)))


def write() -> str:
    asm = Msp430()
    with asm.permutation("mb_xoodoo", 12):
        asm.save([*_SAVED, "#constants"])
        asm("sub #12, r1")
        asm.label("1")
        _round(asm)
        asm("cmp #constants + 24, 12(r1)", "jeq 2f", "br #1b")
        asm.label("2")
        asm(*(f"clr {offset}(r1)" for offset in range(0, 12, 2)), "add #14, r1")
        asm.restore_and_return(_SAVED)
        asm.label("constants")
        asm(f".word {', '.join(map(hex, ROUND_CONSTANTS))}")
    return str(asm)
