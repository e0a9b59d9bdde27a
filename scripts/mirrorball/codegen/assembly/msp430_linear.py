"""The MSP430's field routines that multiply only by constants, which both multipliers share."""

from collections.abc import Iterator
from contextlib import contextmanager

from .field_headers import MSP430
from .listing import Msp430, registers

MPY, MAC, OP2, RESLO, RESHI, SUMEXT = 0x0, 0x4, 0x8, 0xA, 0xC, 0xE  # from the multiplier's address
SAVED = registers(4, 10)
_L, _H = 0, 32  # a product's halves, at the top of the stack


def write_linear_routines(asm: Msp430) -> None:
    for part in (_add, _sub, _mul_a24_add, _select, _lookup, _multiply_limbs):
        part(asm)


def point_at(asm: Msp430, register: str, offset: int) -> None:
    asm(f"mov r1, {register}")
    if offset:
        asm(f"add #{offset}, {register}")


def reduce(asm: Msp430, out: int, *, has_carry: bool) -> None:
    """Stores low + 38 high through the pointer at `out`, the frame's last word, restores
    interrupts and returns. If it `has_carry`, r13 (0 to 2) is still to be added to word 8 of high.

    The top word goes first. What it has from bit 255 up enters word 0, times 19, so one pass does.
    """
    but = " but for r13 (0 to 2)" if has_carry else ""
    asm.comment(f"The product is whole{but}. Now low + 38 high, top word first")
    asm(f"mov #38, &{asm.at(MPY)}")
    if has_carry:
        asm(f"mov r13, &{asm.at(OP2)}", f"mov &{asm.at(RESLO)}, r13")
    asm(
        f"mov {_H + 30}(r1), &{asm.at(OP2)}", f"mov {_L + 30}(r1), r4", f"mov #{asm.at(RESLO)}, r10"
    )
    asm(f"mov #{asm.at(RESHI)}, r11", "mov @r11, r5", "add @r10, r4", "adc r5")
    asm("rla r4", "rlc r5", "rrc r4")
    asm(
        f"mov #19, &{asm.at(MPY)}", f"mov r5, &{asm.at(OP2)}", f"mov {out}(r1), r12", "mov @r10, r5"
    )
    asm.comment("r4, the top word, is below 2^15. r5 = 19 times what it lost enters word 0")
    asm(f"mov #38, &{asm.at(MPY)}", "mov r1, r14")
    point_at(asm, "r15", _H)
    low, high = "r5", "r6"
    for word in range(15):
        asm.move_next("r15", asm.multiplier + OP2)
        if word == 8 and has_carry:
            asm(f"addc r13, {low}")
        asm(f"{'addc' if word else 'add'} @r14+, {low}", f"mov @r11, {high}", f"adc {high}")
        asm(f"add @r10, {low}", f"mov {low}, {2 * word}(r12)")
        low, high = high, low
    asm.comment("Words 0 to 14 are done, and the top word has room for their carry")
    asm(f"addc {low}, r4", "mov r4, 30(r12)", f"add #{out + 2}, r1")
    asm.restore_interrupts()
    asm.restore_and_return(SAVED)


def _r15_times_19(asm: Msp430) -> None:
    """As 2 (8 + 1) + 1, which is faster than the multiplier and leaves interrupts alone."""
    asm("mov r15, r11", *["rla r15"] * 3, "add r11, r15", "rla r15", "add r11, r15")


@contextmanager
def _five_passes(asm: Msp430) -> Iterator[None]:
    """Of three words each. Unrolling them would save 1% of X25519, for 280 bytes."""
    asm("push r10", "mov #5, r10")
    asm.label("1")
    yield
    asm("add #6, r12", "dec r10", "jne 1b", "pop r10")


def _add(asm: Msp430) -> None:
    """As in the reduction, the top word goes first."""
    with asm.function(*MSP430.opening("add")):
        asm("mov 30(r13), r11", "clr r15", "add 30(r14), r11", "adc r15")
        asm("rla r11", "rlc r15", "rrc r11", "mov r11, 30(r12)")
        _r15_times_19(asm)
        asm.comment("The top word is below 2^15. r15 = 19 times what it lost enters word 0")
        with _five_passes(asm):
            low, high = "r15", "r11"
            for word in range(3):
                asm(f"{'addc' if word else 'add'} @r13+, {low}", f"clr {high}", f"adc {high}")
                asm(f"add @r14+, {low}", f"mov {low}, {2 * word}(r12)")
                low, high = high, low
            asm("adc r11", "mov r11, r15")
        asm.comment("Words 0 to 14 are done, and the top word has room for their carry")
        asm("add r15, 0(r12)", "ret")


def _sub(asm: Msp430) -> None:
    """The top word's difference is t - n 2^15, with t >= 2^15 and n from 0 to 3. So 19 n is taken
    from word 0, and t can lend the two borrows that may reach it."""
    with asm.function(*MSP430.opening("sub")):
        asm("mov 30(r13), r11", "sub 30(r14), r11", "subc r15, r15", "rla r11", "rlc r15")
        asm("inv r15", "incd r15", "setc", "rrc r11", "mov r11, 30(r12)")
        _r15_times_19(asm)
        asm.comment("The top word is at least 2^15. r15 = 19 n, n <= 3, leaves word 0")
        with _five_passes(asm):
            for word in range(3):
                asm("mov @r13+, r11", f"{'subc' if word else 'sub'} r15, r11", "subc r15, r15")
                asm("and #1, r15", "sub @r14+, r11", f"mov r11, {2 * word}(r12)")
            asm("subc r11, r11", "and #1, r11", "add r11, r15")
        asm.comment("Words 0 to 14 are done, and the top word can lend their borrow")
        asm("sub r15, 0(r12)", "ret")


def _mul_a24_add(asm: Msp430) -> None:
    """121666 = 2^16 + 56130, so each word of a is also added one place up."""
    with asm.function(*MSP430.opening("mul_a24_add")):
        saved = ["r9", "r10"]
        asm.save(saved)
        asm.mask_interrupts()
        asm.comment("Two words a pass. 121666 = 2^16 + 56130, and r10 is the word of a before")
        asm(f"mov #56130, &{asm.at(MPY)}", "clr r15", "clr r10", "mov #8, r9")
        asm.label("1")
        for word, (low, high) in enumerate((("r15", "r11"), ("r11", "r15"))):
            asm(f"clr {high}", f"add r10, {low}", f"adc {high}", "mov @r13+, r10")
            asm(f"mov r10, &{asm.at(OP2)}", f"add @r14+, {low}", f"adc {high}")
            asm(f"add &{asm.at(RESLO)}, {low}", f"addc &{asm.at(RESHI)}, {high}")
            asm(f"mov {low}, {2 * word}(r12)")
        asm("add #4, r12", "dec r9", "jne 1b")
        asm.comment("r9:r15 = all from bit 255 up, below 2^18")
        asm("add r10, r15", "adc r9", "rla r11", "rlc r15", "rlc r9", "rrc r11", "mov r11, -2(r12)")
        asm(f"mov #19, &{asm.at(MPY)}", f"mov r9, &{asm.at(OP2)}", f"mov &{asm.at(RESLO)}, r9")
        asm.comment("The top word is below 2^15, so adding 19 times what it lost cannot overflow")
        asm(
            f"mov r15, &{asm.at(OP2)}",
            f"add &{asm.at(RESHI)}, r9",
            f"add &{asm.at(RESLO)}, -32(r12)",
        )
        asm("addc r9, -30(r12)", *(f"adc {offset}(r12)" for offset in range(-28, 0, 2)))
        asm.restore_interrupts()
        asm.restore_and_return(saved)


def _select(asm: Msp430) -> None:
    with asm.function(*MSP430.opening("select")):
        asm.comment("With r14 = -bit, out ^= (out ^ a) & r14, two words a pass")
        asm("inv r14", "inc r14", "mov #8, r11")
        asm.label("1")
        for _ in range(2):
            asm("mov @r13+, r15", "xor @r12+, r15", "and r14, r15", "xor r15, -2(r12)")
        asm("dec r11", "jne 1b", "ret")


def _lookup(asm: Msp430) -> None:
    """Four words at a time, masked by r11."""
    words, saved = registers(6, 9), registers(5, 10)
    with asm.function(*MSP430.opening("lookup")):
        asm.save(saved)
        asm("mov #4, r5")
        asm.label("1")
        asm(*(f"clr {word}" for word in words), "clr r10")
        asm.label("2")
        asm.comment("r11 = -1 if entry r10 is the one wanted, and 0 if not")
        asm("mov r14, r11", "xor r10, r11", "sub #1, r11", "subc r11, r11")
        for word in words:
            asm("mov @r13+, r15", "and r11, r15", f"bis r15, {word}")
        asm("add #24, r13", "inc r10", "cmp #8, r10", "jne 2b")
        asm.comment("r9:r6 holds four words of the entry wanted")
        asm(*(f"mov {word}, {2 * i}(r12)" for i, word in enumerate(words)))
        asm("add #8, r12", "sub #248, r13", "dec r5", "jne 1b")
        asm.restore_and_return(saved)


def _multiply_limbs(asm: Msp430) -> None:
    purpose = (
        "mb_wide mb_multiply_limbs(mb_limb a, mb_limb b)\n"
        "Registers: r12 = a, r13 = b; returns a b in r13:r12. Keeps r4 to r10.\n"
        "Bounds: a and b may be any 16-bit numbers."
    )
    with asm.function("mb_multiply_limbs", purpose):
        asm.mask_interrupts("r14")
        asm(f"mov r12, &{asm.at(MPY)}", f"mov r13, &{asm.at(OP2)}")
        asm(f"mov &{asm.at(RESLO)}, r12", f"mov &{asm.at(RESHI)}, r13")
        asm.restore_interrupts("r14")
        asm("ret")
