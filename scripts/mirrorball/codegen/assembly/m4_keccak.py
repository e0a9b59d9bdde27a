"""Keccak-f[1600] on Cortex-M4. Rounds go back and forth between two copies on the stack.

A lane is held as its even bits and its odd bits, so that its rotations are 32-bit ones, and those
are left owing. Only theta's effect on column 0 is really rotated, which makes every round owe the
same amounts.
"""

from mirrorball_ref.keccak import ROUND_CONSTANTS

from .keccak_layout import MOVES
from .listing import Thumb
from .m4_rotations import Word, combine
from .m4_schedule import Program, aligned

Lane = tuple[Word, Word]
_COPY_BYTES, _NEXT_CONSTANT, _SLOTS = 200, 400, 404
# Each row's even and odd halves, in an order in which neighbours share the most of theta's effects.
_HALF_ROWS = ((0, 0), (1, 1), (4, 0), (2, 1), (3, 0), (0, 1), (1, 0), (4, 1), (2, 0), (3, 1))
_KEPT = 2  # the last half rows of a round stay in registers for the next one's parities
_BY_TARGET = {move.target: move for move in MOVES}
_SWAPS = ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555))


def _rotated(lane: Lane, left: int) -> Lane:
    even, odd = lane
    if left % 2:
        return odd.rotated((left + 1) // 2), even.rotated(left // 2)
    return even.rotated(left // 2), odd.rotated(left // 2)


def _theta_effects(program: Program, source: int, owed: list[int], kept: set[int]) -> list[Lane]:
    def parity(x: int, half: int) -> Word:
        # The first term fixes what the sum owes, so it is the lane that came from column 0.
        lanes = sorted(range(x, 25, 5), key=lambda lane: _BY_TARGET[lane].source % 5)
        words = [2 * lane + half for lane in lanes]
        program(*(f"ldr $s{w}, [sp, #{source + 4 * w}]" for w in words if w not in kept))
        total, *terms = (Word(f"$s{word}", owed[word]) for word in words)
        for term in terms:
            total = combine(program, "eor", f"$p{x}_{half}", total, term)
        return total

    parities = [(parity(x, 0), parity(x, 1)) for x in range(5)]
    effects: dict[int, Lane] = {}
    for x in (0, 2, 4, 1, 3):  # each frees a parity's registers for the next
        before, after = parities[x - 1], _rotated(parities[(x + 1) % 5], 1)
        even, odd = (combine(program, "eor", f"$d{x}_{h}", before[h], after[h]) for h in range(2))
        effects[x] = even, odd
    for word in effects[0]:
        if word.owed:
            program(f"ror {word.register}, {word.register}, #{32 - word.owed}")
    effects[0] = Word("$d0_0"), Word("$d0_1")
    return [effects[x] for x in range(5)]


def _round(program: Program, source: int, target: int, owed: list[int]) -> list[int]:
    """`owed` has the rotation that each word of the source owes. Returns the target's."""
    last_rows = _HALF_ROWS[-_KEPT:] if source else ()
    kept = {2 * (x + 5 * y) + half for y, half in last_rows for x in range(5)}
    effects = _theta_effects(program, source, owed, kept)
    result = [0] * 50
    for y, half in _HALF_ROWS:
        moves = [_BY_TARGET[x + 5 * y] for x in range(5)]
        row = []
        for x, move in enumerate(moves):
            word = 2 * move.source + (half ^ move.rotation % 2)
            program(f"ldr $b{x}, [sp, #{source + 4 * word}]")
            effect = effects[move.source % 5][word % 2]
            mixed = combine(program, "eor", f"$b{x}", effect, Word(f"$b{x}", owed[word]))
            row.append(_rotated((mixed, mixed), move.rotation)[half])
        for x in (1, 2, 3, 4, 0):
            term = combine(program, "bic", "$t", row[(x + 2) % 5], row[(x + 1) % 5])
            word = 2 * (x + 5 * y) + half
            result[word] = combine(program, "eor", f"$s{word}", row[x], term).owed
            if word < 2:
                program(f"ldr $next, [sp, #{_NEXT_CONSTANT}]")
                program(f"ldr $constant, [$next, #{4 * half + (8 if source else 0)}]")
                program(f"eor $s{word}, $s{word}, $constant")
            program(f"str $s{word}, [sp, #{target + 4 * word}]")
    return result


def _conversion(asm: Thumb, name: str, purpose: str, *, inverse: bool) -> None:
    """Each swap trades the bit that picks a word for one bit of the position in it. The swap of
    halves needs a third register, so it moves every lane along by one."""
    with asm.function(name, purpose, is_global=False):
        for lane in range(5) if inverse else reversed(range(5)):
            first, second, third = (f"r{2 * lane + i}" for i in range(3))
            if not inverse:
                asm(f"pkhtb {third}, {second}, {first}, asr #16")
                asm(f"pkhbt {second}, {first}, {second}, lsl #16")
            for shift, mask in reversed(_SWAPS) if inverse else _SWAPS:
                asm(
                    f"eor {first}, {third}, {second}, lsr #{shift}",
                    f"and {first}, {first}, #{mask:#x}",
                )
                asm(
                    f"eor {third}, {third}, {first}",
                    f"eor {second}, {second}, {first}, lsl #{shift}",
                )
            if inverse:
                asm(f"pkhbt {first}, {second}, {third}, lsl #16")
                asm(f"pkhtb {second}, {third}, {second}, asr #16")
        asm("bx lr")


def _interleaved(constant: int) -> str:
    halves = (sum((constant >> 2 * i + half & 1) << i for i in range(32)) for half in range(2))
    return ", ".join(map(hex, halves))


def write() -> str:
    owed = [0] * 50
    for _ in range(2):  # the second pass reaches the fixed point
        owed = _round(Program(), 0, 0, owed)
    program = Program()
    _round(program, _COPY_BYTES, 0, _round(program, 0, _COPY_BYTES, owed))
    program(f"ldr $next, [sp, #{_NEXT_CONSTANT}]", "ldr $constant, [$next, #16]")
    program("add $next, $next, #16", f"str $next, [sp, #{_NEXT_CONSTANT}]", "cmp $constant, #-1")
    rounds = program.compile({}, first_slot=_SLOTS, effort=60)
    frame = rounds.end_of_slots
    rows = [list(enumerate(owed[10 * y : 10 * y + 10], start=1)) for y in range(5)]

    asm = Thumb()
    _conversion(
        asm, "interleave", "Parts the even and odd bits of r0 to r9, into r1 to r10", inverse=False
    )
    _conversion(asm, "deinterleave", "The inverse", inverse=True)
    with asm.permutation("mb_keccak_f1600", 50):
        asm("push {r0, r4-r11, lr}", f"sub sp, #{frame}", "mov r11, r0", "mov r12, sp")
        for row in rows:
            asm("ldm r11!, {r0-r9}", "bl interleave")
            asm(*(f"ror r{i}, r{i}, #{left}" for i, left in row if left), "stm r12!, {r1-r10}")
        asm("movw r0, #:lower16:constants", "movt r0, #:upper16:constants")
        asm(f"str r0, [sp, #{_NEXT_CONSTANT}]")
        asm(".balign 4")
        asm.label("1")
        asm(*aligned(rounds.lines), "bne 1b", f"ldr r11, [sp, #{frame}]", "mov r12, sp")
        for row in rows:
            asm("ldm r12!, {r1-r10}", *(f"ror r{i}, r{i}, #{32 - left}" for i, left in row if left))
            asm("bl deinterleave", "stm r11!, {r0-r9}")
        asm("mov r12, sp", *(f"movs r{i}, #0" for i in range(10)))
        asm(*["stm r12!, {r0-r9}"] * (frame // 40), f"stm r12!, {{r0-r{frame % 40 // 4 - 1}}}")
        asm(f"add sp, #{frame + 4}", "pop {r4-r11, pc}")
        asm(".balign 4")
        asm.label("constants")
        asm(*(f".word {_interleaved(constant)}" for constant in ROUND_CONSTANTS), ".word -1")
    return str(asm)
