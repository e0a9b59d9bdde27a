"""Salsa20 in NEON. A register holds a diagonal of the matrix, so one instruction serves all four
quarter rounds. Two blocks take turns, so that each hides the other's latency."""

from collections.abc import Sequence

from .listing import Neon

Block = Sequence[int]  # the numbers of its four q registers
_BLOCKS = (range(8, 12), range(12, 16))
_HEADER = """\
void mb_salsa20_blocks(uint32_t matrix[16], const uint8_t *in, uint8_t *out, size_t blocks)
XORs whole blocks with the keystream, and advances the counter. It is tested, and not proved.
Registers: r0 = matrix, r1 = in, r2 = out, r3 = blocks. Keeps r4 to r11 and d8 to d15.
Bounds: blocks may be 0. in and out may be the same buffer, and need no alignment."""


def _skew(asm: Neon, block: Block) -> None:
    """Lane l of each register comes from the register l places later. That makes rows into
    diagonals, and with the registers in reverse order it makes diagonals into rows."""
    asm(*(f"vswp d{2 * block[i] + 1}, d{2 * block[i + 2] + 1}" for i in range(2)))
    asm("vmov.i64 q0, #0xffffffff00000000", f"vmov q1, q{block[0]}")
    asm(*(f"vbit q{to}, q{source}, q0" for to, source in zip(block, [*block[1:], 1], strict=True)))


def _round(asm: Neon, blocks: Sequence[Block]) -> None:
    for step, left in enumerate((7, 9, 13, 18)):
        turns = []
        for number, block in enumerate(blocks):
            before, last, changed = (block[(step + offset) % 4] for offset in (-1, 0, 1))
            total, rotated = 2 * number, 2 * number + 1
            turns.append(
                (
                    f"vadd.i32 q{total}, q{last}, q{before}",
                    f"vshl.i32 q{rotated}, q{total}, #{left}",
                    f"vsri.32 q{rotated}, q{total}, #{32 - left}",
                    f"veor q{changed}, q{changed}, q{rotated}",
                )
            )
        for instructions in zip(*turns, strict=True):
            asm(*instructions)
    # This transposes the matrix, but that the second and fourth diagonals have changed places.
    for place in (1, 2, 3):
        asm(*(f"vext.32 q{b[place]}, q{b[place]}, q{b[place]}, #{4 - place}" for b in blocks))


def _count(asm: Neon, counter: str) -> None:
    asm("vmov.i8 d0, #0xff", f"vsub.i64 {counter}, {counter}, d0")


def _blocks(asm: Neon, blocks: Sequence[Block]) -> None:
    for number, block in enumerate(blocks):
        asm(f"vldm r0, {{d{2 * block[0]}-d{2 * block[3] + 1}}}")
        if number:
            _count(asm, f"d{2 * block[2]}")
        _skew(asm, block)
    asm.comment("A block's registers hold the diagonals that start at words 0, 4, 8 and 12.")
    asm("mov r12, #10")
    asm.label("1")
    _round(asm, blocks)
    _round(asm, [(a, d, c, b) for a, b, c, d in blocks])
    asm("subs r12, #1", "bne 1b")
    for block in blocks:
        _skew(asm, block[::-1])
        asm.comment("This block's registers hold rows again.")
        asm("vldm r0, {d0-d7}", *(f"vadd.i32 q{q}, q{q}, q{i}" for i, q in enumerate(block)))
        _count(asm, "d4")
        asm("vstr d4, [r0, #32]", "vld1.8 {d0-d3}, [r1]!", "vld1.8 {d4-d7}, [r1]!")
        asm(*(f"veor q{i}, q{i}, q{q}" for i, q in enumerate(block)))
        asm("vst1.8 {d0-d3}, [r2]!", "vst1.8 {d4-d7}, [r2]!")


def write() -> str:
    asm = Neon()
    with asm.function("mb_salsa20_blocks", _HEADER):
        asm("b .Lnext")
        asm.label(".Ltwo_blocks")
        _blocks(asm, _BLOCKS)
        asm.label(".Lnext")
        asm("subs r3, #2", "bhs .Ltwo_blocks", "tst r3, #1", "beq .Ldone")
        _blocks(asm, _BLOCKS[:1])
        asm.label(".Ldone")
        asm("bx lr")
    return str(asm)
