"""Field arithmetic on Cortex-M0+: one level of Karatsuba over the products of m0_products.

Arguments arrive in r0, r1 and r2. Only r7 is preserved (see core/src/field_cortex_m.h).
"""

from collections.abc import Sequence

from .field_headers import CORTEX_M, FILE_HEADER
from .listing import Thumb, registers
from .m0_products import multiply_half, square_half

# The frame, with L = a0 b0, H = a1 b1 and M = |a0 - a1| |b0 - b1|. 96 to 135 is m0_products'.
_L, _H, _M, _DIFFERENCE, _MASK, _OUT, _A, _B = 0, 32, 64, 136, 152, 156, 160, 164
_HALF = registers(0, 3)


def write() -> str:
    asm = Thumb()
    asm.comment(FILE_HEADER)
    for part in (_mul, _square, _add, _sub, _mul_a24_add, _select, _lookup):
        part(asm)
    return str(asm)


def _difference(asm: Thumb) -> None:
    """r3:r0 = |low half - high half| of what r7 points at; r6 = -1 if that was negated."""
    asm("ldm r7!, {r0-r6}", "ldr r7, [r7]", "subs r0, r4", "sbcs r1, r5", "sbcs r2, r6")
    asm("sbcs r3, r7", "sbcs r6, r6", *(f"eors {word}, r6" for word in _HALF))
    asm("subs r0, r6", *(f"sbcs {word}, r6" for word in _HALF[1:]))


def _mul(asm: Thumb) -> None:
    with asm.function(*CORTEX_M.opening("mul")):
        asm("push {r0-r2, r7, lr}", f"sub sp, #{_OUT}", "mov r7, r1", "mov r8, r2")
        _difference(asm)
        asm.comment("r3:r0 = |a0 - a1|, where a = a0 + 2^128 a1; r6 = -1 if a0 < a1")
        asm(f"add r7, sp, #{_DIFFERENCE}", "stm r7!, {r0-r3}", "mov r9, r6", "mov r7, r8")
        _difference(asm)
        asm.comment("r3:r0 = |b0 - b1|. M is to be subtracted if the two signs agree")
        asm("mov r4, r9", "eors r6, r4", "mvns r6, r6", f"str r6, [sp, #{_MASK}]")
        asm(f"add r7, sp, #{_DIFFERENCE}")
        asm.comment("M = |a0 - a1| |b0 - b1|, below 2^256")
        multiply_half(asm, _M)
        for product in (_H, _L):
            asm.comment(f"{'H = a1 b1' if product == _H else 'L = a0 b0'}, below 2^256")
            asm(f"ldr r7, [sp, #{_A}]", f"ldr r0, [sp, #{_B}]")
            if product == _H:
                asm("adds r7, #16", "adds r0, #16")
            asm("ldm r0, {r0-r3}")
            multiply_half(asm, product, keeps_high=product == _L)
        asm(f"ldr r6, [sp, #{_MASK}]")
        _combine(asm, is_square=False)
        asm(f"add sp, #{_B + 4}", "pop {r7, pc}")


def _square(asm: Thumb) -> None:
    with asm.function(*CORTEX_M.opening("square")):
        asm("push {r0, r1, r7, lr}", f"sub sp, #{_OUT}", "mov r7, r1")
        _difference(asm)
        asm.comment("r3:r0 = |a0 - a1|, where a = a0 + 2^128 a1. M is its square")
        square_half(asm, _M)
        asm.comment("H = a1^2")
        asm(f"ldr r0, [sp, #{_A}]", "adds r0, #16", "ldm r0, {r0-r3}")
        square_half(asm, _H)
        asm.comment("L = a0^2")
        asm(f"ldr r0, [sp, #{_A}]", "ldm r0, {r0-r3}")
        square_half(asm, _L, keeps_high=True)
        _combine(asm, is_square=True)
        asm(f"add sp, #{_A + 4}", "pop {r7, pc}")


def _add_quarter(
    asm: Thumb, offset: int, first: str = "adds", rest: str = "adcs", *, masked: bool = False
) -> None:
    """Adds to r3:r0, and counts the carry in r5. r7 is zero."""
    for i, word in enumerate(_HALF):
        asm(f"ldr r4, [sp, #{offset + 4 * i}]", *["eors r4, r6"] * masked)
        asm(f"{rest if i else first} {word}, r4")
    asm("adcs r5, r7")


def _combine(asm: Thumb, *, is_square: bool) -> None:
    """Adds L + H ± M at bit 128, and reduces. r3:r0 is L1. M is subtracted in a square, and
    otherwise if r6 is -1, by adding its complement and 1.

    With T = L1 + H0, the product's quarters are L0, T + L0 ± M0, T + H1 ± M1 and H1."""
    asm("movs r7, #0", "movs r5, #0")
    _add_quarter(asm, _H)
    asm.comment("r5:r3:r0 = T = L1 + H0, where L = L0 + 2^128 L1 and so on")
    asm(*(f"mov r{8 + i}, {word}" for i, word in enumerate(_HALF)), "mov r12, r5")
    _add_quarter(asm, _L)
    if is_square:
        _add_quarter(asm, _M, "subs", "sbcs")
    else:
        asm("lsrs r4, r6, #1")
        _add_quarter(asm, _M, "adcs", masked=True)
    asm.comment("r3:r0 = T + L0 +- M0, the product's second quarter; r5 is its carry")
    asm(f"add r4, sp, #{_L + 16}", "stm r4!, {r0-r2}", "mov lr, r3")
    asm(*(f"mov {word}, r{8 + i}" for i, word in enumerate(_HALF)))
    asm("adds r0, r5", *(f"adcs {word}, r7" for word in _HALF[1:]), "mov r5, r12")
    asm("sbcs r5, r7" if is_square else "adcs r5, r6")
    _add_quarter(asm, _H + 16)
    if is_square:
        asm("adds r7, #0")  # which clears the carry
        _add_quarter(asm, _M + 16, "sbcs", "sbcs")
    else:
        _add_quarter(asm, _M + 16, masked=True)
    _reduce(asm)


def _times_38(asm: Thumb, word: str, carry_in: str | None) -> None:
    """r6:word = 38 word + r6, with r4 = 38 and r7 = 0."""
    asm(f"uxth r5, {word}", "muls r5, r4", *[f"{carry_in} r5, r6"] * bool(carry_in))
    asm(f"lsrs {word}, {word}, #16", f"muls {word}, r4", f"lsrs r6, {word}, #16")
    asm(f"lsls {word}, {word}, #16", f"adds {word}, r5", "adcs r6, r7")


def _reduce(asm: Thumb) -> None:
    """low + 38 high. r3:r0 is the third quarter, r5 (0 to 2) its carry, and lr the top of low.

    The top word goes first. What it has from bit 255 up enters word 0, times 19, so one pass does.
    """
    asm.comment("r3:r0 is the third quarter, and r5 (0 to 2) its carry. Now low + 38 high")
    asm("movs r4, #38", "muls r5, r4", "mov r8, r5", "mov r9, r0", f"ldr r0, [sp, #{_H + 28}]")
    _times_38(asm, "r0", None)
    asm("mov r5, lr", "adds r0, r5", "adcs r6, r7", "adds r0, r0", "adcs r6, r6", "lsrs r0, r0, #1")
    asm("mov lr, r0", "mov r0, r9", "movs r5, #19", "muls r6, r5")
    asm.comment("lr, the top word, is below 2^31. r6 = 19 times what it lost enters word 0")
    for word in range(7):
        if word == 4:
            asm(f"ldr r5, [sp, #{_OUT}]", "stm r5!, {r0-r3}", "mov r9, r5", "add r6, r8")
            asm(f"add r0, sp, #{_H + 16}", "ldm r0, {r0-r2}")
        _times_38(asm, _HALF[word % 4], "adcs" if word else "adds")
        asm(f"ldr r5, [sp, #{_L + 4 * word}]", f"adds {_HALF[word % 4]}, r5")
    asm.comment("Words 0 to 6 are done, and the top word has room for their carry")
    asm("mov r3, lr", "adcs r3, r6", "mov r5, r9", "stm r5!, {r0-r3}")


def _all_words(asm: Thumb, first: str, rest: str, keep_carry: Sequence[str], done: str) -> None:
    """Adds or subtracts, in blocks. r6 carries between them, and r8 is the top word."""
    for number, size in enumerate((3, 3, 1)):
        words = registers(3, 2 + size)
        asm(f"ldm r1!, {{{', '.join(words)}}}", f"{rest if number else first} r3, r6")
        asm("movs r6, #0", *(f"{rest} {word}, r6" for word in words[1:]), *keep_carry)
        for i, word in enumerate(words):
            asm("ldm r2!, {r7}", f"{rest if i else first} {word}, r7")
        if size == 3:
            asm("stm r0!, {r3-r5}")
    asm.comment(f"Words 0 to 6 are done, and the top word {done}")
    asm("mov r4, r8", f"{rest} r4, r6", "stm r0!, {r3, r4}", "mov r7, r12", "bx lr")


def _add(asm: Thumb) -> None:
    """As in the reduction, the top word goes first."""
    with asm.function(*CORTEX_M.opening("add")):
        asm("ldr r3, [r1, #28]", "ldr r4, [r2, #28]", "movs r6, #0", "adds r3, r4", "adcs r6, r6")
        asm("adds r3, r3", "adcs r6, r6", "lsrs r3, r3, #1", "mov r8, r3")
        asm("movs r4, #19", "muls r6, r4", "mov r12, r7")
        asm.comment("r8, the top word, is below 2^31. r6 = 19 times what it lost enters word 0")
        _all_words(asm, "adds", "adcs", ["adcs r6, r6"], "has room for their carry")


def _sub(asm: Thumb) -> None:
    """The top word's difference is t - n 2^31, with t >= 2^31 and n from 0 to 3. So 19 n is taken
    from word 0, and t can lend the two borrows that may reach it."""
    with asm.function(*CORTEX_M.opening("sub")):
        asm("ldr r3, [r1, #28]", "ldr r4, [r2, #28]", "subs r3, r4", "sbcs r4, r4", "adds r3, r3")
        asm("adcs r4, r4", "movs r6, #1", "orrs r3, r6", "rors r3, r6", "mov r8, r3", "subs r6, r4")
        asm("movs r4, #19", "muls r6, r4", "mov r12, r7")
        asm.comment("r8, the top word, is at least 2^31. r6 = 19 n, n <= 3, leaves word 0")
        _all_words(asm, "subs", "sbcs", ["sbcs r6, r6", "rsbs r6, r6, #0"], "can lend their borrow")


def _mul_a24_add(asm: Thumb) -> None:
    """121666 is twice 60833, which fits a half. The top word goes first."""

    def word(index: int, high: str, carry: str | None) -> None:
        asm(f"ldrh r4, [r1, #{4 * index}]", f"ldrh r5, [r1, #{4 * index + 2}]")
        asm("muls r4, r3", "muls r5, r3", f"lsrs {high}, r5, #16", "lsls r5, r5, #16")
        asm("adds r4, r5", "movs r5, #0", f"adcs {high}, r5", "adds r4, r4", f"adcs {high}, {high}")
        spare = carry or "r7"
        if carry:
            asm(f"adds r4, {carry}", f"adcs {high}, r5")
        asm(f"ldr {spare}, [r2, #{4 * index}]", f"adds r4, {spare}", f"adcs {high}, r5")

    with asm.function(*CORTEX_M.opening("mul_a24_add")):
        asm("mov r12, r7", "movs r3, #237", "lsls r3, r3, #8", "adds r3, #161")
        asm.comment("r3 = 60833, half of 121666. The top word goes first")
        word(7, "r6", None)
        asm("adds r4, r4", "adcs r6, r6", "lsrs r4, r4, #1", "mov r8, r4")
        asm("movs r4, #19", "muls r6, r4")
        asm.comment("r8, the top word, is below 2^31. r6 = 19 times what it lost enters word 0")
        carry, high = "r6", "r7"
        for index in range(7):
            word(index, high, carry)
            asm(f"str r4, [r0, #{4 * index}]")
            carry, high = high, carry
        asm.comment("Words 0 to 6 are done, and the top word has room for their carry")
        asm(f"add {carry}, r8", f"str {carry}, [r0, #28]", "mov r7, r12", "bx lr")


def _select(asm: Thumb) -> None:
    with asm.function(*CORTEX_M.opening("select")):
        asm.comment("out ^= (out ^ a) * bit, four words at a time")
        asm("mov r12, r7")
        for _ in range(2):
            asm("ldm r1!, {r3-r6}")
            for i, word in enumerate(registers(3, 6)):
                asm(f"ldr r7, [r0, #{4 * i}]", f"eors {word}, r7", f"muls {word}, r2")
                asm(f"eors {word}, r7")
            asm("stm r0!, {r3-r6}")
        asm("mov r7, r12")
        asm("bx lr")


def _lookup(asm: Thumb) -> None:
    """Four words at a time, masked by r7. r2 counts down, and borrows at the entry wanted."""
    words = registers(3, 6)
    with asm.function(*CORTEX_M.opening("lookup")):
        asm("mov r12, r7", "mov r8, r0", "movs r0, #16", "adds r0, r1", "mov r9, r0")
        asm.label("1")
        asm.comment("Each pass gathers four words. r7 = -1 at the entry wanted, and 0 elsewhere")
        asm(*(f"movs {word}, #0" for word in words))
        for _ in range(8):
            asm("subs r2, #1", "sbcs r7, r7")
            for i, word in enumerate(words):
                asm(f"ldr r0, [r1, #{4 * i}]", "ands r0, r7", f"orrs {word}, r0")
            asm("adds r1, #32")
        asm.comment("r6:r3 holds four words of the entry wanted")
        asm("mov r0, r8", "stm r0!, {r3-r6}", "mov r8, r0", "adds r2, #8", "subs r1, #240")
        asm("cmp r1, r9", "bne 2f", "b 1b")
        asm.label("2")
        asm("mov r7, r12", "bx lr")
