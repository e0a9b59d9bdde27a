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


def _split(asm: Thumb, places: Places, spare: str) -> None:
    """From r0 to r3."""
    for (word, is_odd), place in places.items():
        target = place if place == "r6" else spare
        asm(f"lsrs {target}, r{word}, #16" if is_odd else f"uxth {target}, r{word}")
        if place != "r6":
            asm.put(spare, place)


def _merge_shifted(asm: Thumb, words: list[str], shift: int, spare: str) -> None:
    """Shifts words[1:] left, taking in the top of words[0], which is kept."""
    for lower, word in reversed(list(pairwise(words))):
        asm(f"lsls {word}, {word}, #{shift}", f"lsrs {spare}, {lower}, #{32 - shift}")
        asm(f"orrs {word}, {spare}")


def multiply_half(asm: Thumb, out: int, *, keeps_high: bool = False) -> None:
    """32 bytes at sp + out = the 16 bytes at r7, times r3:r0.

    If it `keeps_high`, the high half is left in r3:r0 and not stored."""
    halves = [(word, is_odd) for is_odd in (1, 0) for word in range(4)]
    places = dict(zip(halves, [*_HIGH, f"[sp, #{SPILLED_HALVES}]", "r6"], strict=True))
    _split(asm, places, "r4")

    def add_row(window: list[str], half_of_a: Half, b_is_odd: int) -> None:
        asm(f"ldrh r4, [r7, #{4 * half_of_a[0] + 2 * half_of_a[1]}]")
        for word, total in enumerate(window):
            if places[word, b_is_odd] == "r6":
                asm("muls r4, r6", f"adcs {total}, r4")
            else:
                asm.get("r5", places[word, b_is_odd])
                asm("muls r5, r4", f"{'adcs' if word else 'adds'} {total}, r5")

    def retire(window: list[str], instruction: str) -> list[str]:
        """The lowest word is done, and its register takes the carry as the new top word."""
        asm(instruction, f"movs {window[0]}, #0", f"adcs {window[0]}, {window[0]}")
        return [*window[1:], window[0]]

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
    if not keeps_high:
        asm(f"add r4, sp, #{out + 16}", "stm r4!, {r0-r3}")


def _square_unlike_halves(asm: Thumb, places: Places, words: list[str], out: int) -> None:
    """Their sum is U, of seven words. Word 0 of the square is finished on the way."""
    *sums, zero, spare = words
    for total, word in zip((zero, *sums), range(4), strict=False):
        asm(f"mov {total}, {places[word, 1]}", f"muls {total}, r7")
    asm("muls r7, r7", f"lsls {spare}, {zero}, #17", f"lsrs {zero}, {zero}, #15")
    asm(f"adds r7, {spare}", f"str r7, [sp, #{out}]", f"mov r7, {places[0, 1]}", "muls r7, r7")
    asm.comment("Word 0 is done. The second square has room for the rest of 2^17 U0")
    asm(f"adcs r7, {zero}", f"str r7, [sp, #{SCRATCH}]", f"movs {zero}, #0")
    for row in range(1, 4):
        asm.get("r7", places[row, 0])
        for word, total in enumerate(words[row - 1 : row + 3]):
            is_new = word == 3 and total != zero
            product = total if is_new else spare
            asm(f"mov {product}, {places[word, 1]}", f"muls {product}, r7")
            asm(f"{'adcs' if word else 'adds'} {total}, {zero if is_new else spare}")
    asm.comment("U1 to U5 move up 16 bits, into place. U6 waits, so that word 6 cannot overflow")
    asm(f"str {zero}, [sp, #{SCRATCH + 4}]", f"lsrs {zero}, {sums[-1]}, #16")
    _merge_shifted(asm, sums, 16, spare)
    asm(f"lsls {sums[0]}, {sums[0]}, #16")


def square_half(asm: Thumb, out: int, *, keeps_high: bool = False) -> None:
    """32 bytes at sp + out = the square of r3:r0.

    If it `keeps_high`, the high half is left in r3:r0 and not stored."""
    words = [*registers(4, 6), *_WINDOW] if keeps_high else registers(0, 6)  # 1 to 7
    top = words[-1]  # which is spare until the end
    even, odd = ([(word, is_odd) for word in range(4)] for is_odd in (0, 1))
    spilled = [f"[sp, #{SPILLED_HALVES + offset}]" for offset in (0, 4)]
    places = dict(zip([*odd, *even[1:3], even[3], even[0]], [*_HIGH, *spilled], strict=True))
    _split(asm, places, "r7")
    asm.comment("Even halves times odd. r7 is the lowest half")
    _square_unlike_halves(asm, places, words, out)

    asm.comment("Like halves, added to that")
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
                asm.get("r7", places[held := first])
            asm.get(top, places[second])
            asm(f"muls {top}, r7", f"{'adcs' if step else 'adds'} {words[number + step]}, {top}")
        if number:
            asm("movs r7, #0", *(f"adcs {word}, r7" for word in words[number + len(chain) : 6]))
    asm.comment("U6, then the doubling, then the squares")
    asm(f"ldr r7, [sp, #{SCRATCH + 4}]", f"lsrs {top}, r7, #16", "lsls r7, r7, #16")
    asm(f"adds {words[5]}, r7", "movs r7, #0", f"adcs {top}, r7")
    asm.chain("adds", "adcs", (f"{word}, {word}" for word in words))
    asm(f"ldr r7, [sp, #{SCRATCH}]", f"adds {words[0]}, r7")
    for n, word in enumerate(words[1:], 2):
        asm.get("r7", places[divmod(n, 2)])
        asm("muls r7, r7", f"adcs {word}, r7")
    asm(f"add r7, sp, #{out + 4}", f"stm r7!, {{{'r4-r6' if keeps_high else 'r0-r6'}}}")
