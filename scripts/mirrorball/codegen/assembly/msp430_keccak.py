"""Keccak-f[1600] on MSP430. Theta, rho and pi go from the state to the stack, and chi goes back."""

from mirrorball_ref.keccak import ROUND_CONSTANTS

from .keccak_layout import MOVES, Move
from .listing import Msp430, registers

_SAVED = registers(4, 10)
_LANE, _EFFECT = registers(4, 7), registers(8, 11)
_PARITY, _FRAME = 200, 240


def _parities(asm: Msp430) -> None:
    asm("mov r1, r14", "mov #20, r15")
    asm.label("2")
    asm("mov @r12+, r4", *(f"xor {40 * row - 2}(r12), r4" for row in range(1, 5)))
    asm(f"mov r4, {_PARITY}(r14)", "incd r14", "dec r15", "jne 2b", "sub #40, r12")


def _move(asm: Msp430, move: Move) -> None:
    """Only the distance to the nearest whole byte is really rotated."""
    asm(*(f"mov {8 * move.source + 2 * i}(r12), {word}" for i, word in enumerate(_LANE)))
    asm(*(f"xor {effect}, {word}" for effect, word in zip(_EFFECT, _LANE, strict=True)))
    whole_bytes = min(range(9), key=lambda n: 5 * abs(move.rotation - 8 * n) + 16 * (n % 2))
    asm.rotate(_LANE, move.rotation - 8 * whole_bytes)
    for i, word in enumerate(_LANE):
        low, high = (8 * move.target + (2 * i + whole_bytes + byte) % 8 for byte in range(2))
        if whole_bytes % 2:
            asm(f"mov.b {word}, {low}(r1)", f"swpb {word}", f"mov.b {word}, {high}(r1)")
        else:
            asm(f"mov {word}, {low}(r1)")


def _chi(asm: Msp430) -> None:
    row = registers(4, 8)
    asm("mov r1, r14", "mov #5, r15")
    asm.label("3")
    asm("mov #4, r11")
    asm.label("4")
    asm("mov @r14+, r4", *(f"mov {8 * x - 2}(r14), {row[x]}" for x in range(1, 5)))
    for x in range(5):
        asm(f"mov {row[(x + 2) % 5]}, r9", f"bic {row[(x + 1) % 5]}, r9", f"xor {row[x]}, r9")
        asm(f"mov r9, {8 * x}(r12)")
    asm("incd r12", "dec r11", "jne 4b", "add #32, r12", "add #32, r14", "dec r15", "jne 3b")
    asm("sub #200, r12")


def write() -> str:
    asm = Msp430()
    with asm.permutation("mb_keccak_f1600", 50):
        asm.save(_SAVED)
        asm(f"sub #{_FRAME}, r1", "mov #constants, r13")
        asm.label("1")
        _parities(asm)
        for x in range(5):
            asm.comment(f"Column {x}")
            after, before = (_PARITY + 8 * ((x + step) % 5) for step in (1, -1))
            asm(*(f"mov {after + 2 * i}(r1), {word}" for i, word in enumerate(_EFFECT)))
            asm.rotate(_EFFECT, 1)
            asm(*(f"xor {before + 2 * i}(r1), {word}" for i, word in enumerate(_EFFECT)))
            for move in MOVES[x::5]:
                _move(asm, move)
        _chi(asm)
        for offset in range(0, 8, 2):
            asm("mov @r13+, r4", f"xor r4, {offset}(r12)")
        asm("cmp #constants + 192, r13", "jeq 5f", "br #1b")
        asm.label("5")
        asm(f"mov #{_FRAME // 2}, r15")
        asm.label("6")
        asm("clr 0(r1)", "incd r1", "dec r15", "jne 6b")
        asm.restore_and_return(_SAVED)
        asm.label("constants")
        asm(*(f".quad {constant:#x}" for constant in ROUND_CONSTANTS))
    return str(asm)
