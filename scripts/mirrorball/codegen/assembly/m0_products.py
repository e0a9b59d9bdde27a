"""128-bit products on Cortex-M0+, whose multiplier returns only 32 bits.

Words are split into their even (low) and odd (high) 16-bit halves. Products of like halves fall on
word boundaries, and the rest fall 16 bits off, so the two kinds are summed apart and the second is
shifted once. `muls` keeps the carry flag, so a row of products is one chain of `adcs`. A product
is at most 2^32 - 2^17 + 1, so a small carry can always be added to one.
"""

from itertools import pairwise

from .listing import Thumb, registers

# Offsets from sp, shared with m0_field.
SCRATCH, SPILLED_HALVES = 96, 128
_WINDOW = registers(0, 3)
_HIGH = [*registers(8, 12), "lr"]
Half = tuple[int, int]  # the word, and 1 if odd
Places = dict[Half, str]


def _split(asm: Thumb, places: Places) -> None:
    """From r0 to r3."""
    for (word, is_odd), place in places.items():
        target = place if place == "r6" else "r4"
        asm(f"lsrs {target}, r{word}, #16" if is_odd else f"uxth {target}, r{word}")
        if place != "r6":
            asm(f"str r4, {place}" if place.startswith("[") else f"mov {place}, r4")


def _fetch(asm: Thumb, register: str, place: str) -> None:
    asm(f"{'ldr' if place.startswith('[') else 'mov'} {register}, {place}")


def _rotated(window: list[str]) -> list[str]:
    return [*window[1:], window[0]]


def _merge_shifted(asm: Thumb, words: list[str], shift: int, spare: str) -> None:
    """Shifts words[1:] left, taking in the top of words[0], which is kept."""
    for lower, word in reversed(list(pairwise(words))):
        asm(f"lsls {word}, {word}, #{shift}", f"lsrs {spare}, {lower}, #{32 - shift}")
        asm(f"orrs {word}, {spare}")


def multiply_half(asm: Thumb, out: int) -> None:
    """32 bytes at sp + out = the 16 bytes at r7, times r3:r0."""
    halves = [(word, is_odd) for is_odd in (1, 0) for word in range(4)]
    places = dict(zip(halves, [*_HIGH, f"[sp, #{SPILLED_HALVES}]", "r6"], strict=True))
    _split(asm, places)

    def add_row(window: list[str], half_of_a: Half, b_is_odd: int) -> None:
        asm(f"ldrh r4, [r7, #{4 * half_of_a[0] + 2 * half_of_a[1]}]")
        for word, total in enumerate(window):
            if places[word, b_is_odd] == "r6":
                asm("muls r4, r6", f"adcs {total}, r4")
            else:
                _fetch(asm, "r5", places[word, b_is_odd])
                asm("muls r5, r4", f"{'adcs' if word else 'adds'} {total}, r5")

    def retire(window: list[str], instruction: str) -> list[str]:
        """The lowest word is done, and its register takes the carry as the new top word."""
        asm(instruction, f"movs {window[0]}, #0", f"adcs {window[0]}, {window[0]}")
        return _rotated(window)

    asm.comment("Even halves times odd")
    window = _WINDOW
    asm("ldrh r4, [r7]")
    for word, total in enumerate(window):
        asm(f"mov {total}, {places[word, 1]}", f"muls {total}, r4")
    for word in range(4):
        if word:
            add_row(window, (word, 0), 1)
        add_row(window, (word, 1), 0)
        keep = f"str {window[0]}, [sp, #{SCRATCH + 4 * word}]" if word < 3 else "mov r5, r3"
        window = retire(window, keep)
    _merge_shifted(asm, ["r5", *window], 16, "r4")
    asm(f"add r4, sp, #{SCRATCH + 16}", "stm r4!, {r0-r3}", "mov r3, r5")
    asm(f"add r0, sp, #{SCRATCH}", "ldm r0, {r0-r2}")
    _merge_shifted(asm, window, 16, "r4")
    asm("lsls r0, r0, #16")
    asm.comment("Like halves, added to that")
    for word in range(4):
        add_row(window, (word, 0), 0)
        window = retire(window, f"str {window[0]}, [sp, #{out + 4 * word}]")
        add_row(window, (word, 1), 1)
    asm(f"add r4, sp, #{SCRATCH + 16}", "ldm r4, {r4-r7}")
    asm("adds r0, r4", "adcs r1, r5", "adcs r2, r6", "adcs r3, r7")
    asm(f"add r4, sp, #{out + 16}", "stm r4!, {r0-r3}")


def _square_unlike_halves(asm: Thumb, places: Places) -> None:
    """Leaves their sum, doubled and shifted into place, at SCRATCH."""
    window = _rotated(_WINDOW)
    asm("movs r7, #0")
    for row in range(4):
        _fetch(asm, "r4", places[row, 0])
        for word, total in enumerate(window):
            product = "r5" if row and word < 3 else total
            asm(f"mov {product}, {places[word, 1]}", f"muls {product}, r4")
            if row:
                asm(f"{'adcs' if word else 'adds'} {total}, {'r5' if word < 3 else 'r7'}")
        if row < 3:
            asm(f"lsls r5, {window[0]}, #17", *["orrs r5, r6"] * bool(row))
            asm(f"lsrs r6, {window[0]}, #15", f"str r5, [sp, #{SCRATCH + 4 * row}]")
            window = _rotated(window)
    asm("lsrs r4, r3, #15")
    _merge_shifted(asm, window, 17, "r5")
    asm("lsls r0, r0, #17", "orrs r0, r6", f"add r5, sp, #{SCRATCH + 12}", "stm r5!, {r0-r4}")


def square_half(asm: Thumb, out: int) -> None:
    """32 bytes at sp + out = the square of r3:r0."""
    even, odd = ([(word, is_odd) for word in range(4)] for is_odd in (0, 1))
    spilled = [f"[sp, #{SPILLED_HALVES + offset}]" for offset in (0, 4)]
    places = dict(zip([*odd, *even[1:3], even[0], even[3]], [*_HIGH, *spilled], strict=True))
    _split(asm, places)
    asm.comment("Even halves times odd")
    _square_unlike_halves(asm, places)

    asm.comment("Like halves: word n of the sum is in r(n - 1)")
    chains = (
        [
            *((even[0], half) for half in even[1:]),
            *((even[3], half) for half in even[1:3]),
            (odd[3], odd[2]),
        ],
        [(odd[0], odd[1]), (odd[0], odd[2]), (odd[0], odd[3]), (odd[1], odd[3])],
        [(even[1], even[2]), (odd[1], odd[2])],
    )
    for number, chain in enumerate(chains):
        held = None
        for step, (first, second) in enumerate(chain):
            if first != held:
                _fetch(asm, "r7", places[held := first])
            total = f"r{number + step}"
            product = "r6" if number else total
            _fetch(asm, product, places[second])
            asm(f"muls {product}, r7")
            if number:
                asm(f"{'adcs' if step else 'adds'} {total}, r6")
        if number:
            asm("movs r6, #0", *(f"adcs r{n}, r6" for n in range(number + len(chain), 6)))
    asm.comment("Word 0, whose carry enters the doubling; then the squares, and the other sum")
    _fetch(asm, "r6", places[even[0]])
    asm("muls r6, r6", f"ldr r7, [sp, #{SCRATCH}]", "adds r6, r7", f"str r6, [sp, #{out}]")
    asm("movs r6, #0", *(f"adcs r{n}, r{n}" for n in range(7)))
    for n in range(7):
        _fetch(asm, "r7", places[divmod(n + 1, 2)])
        asm("muls r7, r7", f"{'adcs' if n else 'adds'} r{n}, r7")
    for n in range(7):
        asm(f"ldr r7, [sp, #{SCRATCH + 4 + 4 * n}]", f"{'adcs' if n else 'adds'} r{n}, r7")
    asm(f"add r7, sp, #{out + 4}", "stm r7!, {r0-r6}")
