"""Field arithmetic on the MSP430's 16-bit multiplier: one level of Karatsuba over 128-bit halves.

Arguments arrive in r12, r13 and r14, and r4 to r10 are the caller's. An indirect read of a result
register needs one instruction between it and the write to OP2; an absolute read needs none.
"""

from .field_headers import FILE_HEADER, MSP430
from .listing import Msp430, registers

MPY, MAC, OP2, RESLO, RESHI, SUMEXT = 0x130, 0x134, 0x138, 0x13A, 0x13C, 0x13E
_SAVED = registers(4, 10)
_HALF = registers(4, 11)  # 128 bits
# The frame of a product, once L = a0 b0, H = a1 b1 and M = |a0 - a1| |b0 - b1| are in it.
_L, _H, _M, _DIFFERENCE, _MASK, _B, _A, _OUT, _FRAME = 0, 32, 64, 96, 112, 114, 116, 118, 120


def write() -> str:
    asm = Msp430()
    asm.comment(FILE_HEADER)
    for part in (_multiply_half, _square_half, _difference, _products, _combine):
        part(asm)
    for part in (_add, _sub, _mul_a24_add, _select, _lookup, _multiply_limbs):
        part(asm)
    return str(asm)


def _add_result(asm: Msp430, pointer: str, sums: list[str]) -> None:
    """Adds the multiplier's 33 bits. `pointer` starts and ends at SUMEXT."""
    asm(f"sub #4, {pointer}", f"add @{pointer}+, {sums[0]}", f"addc @{pointer}+, {sums[1]}")
    asm(f"addc @{pointer}, {sums[2]}")


def _multiply_half(asm: Msp430) -> None:
    """Column by column. Word 0 of a is dead by the time word 7 is needed, so they share r4."""
    a, sums = [*registers(4, 10), "r4"], registers(11, 13)
    with asm.function("multiply_half", "32 bytes at 2(sp) = @r13 * @r15", is_global=False):
        asm(*(f"mov @r13+, {word}" for word in a[:7]), "mov @r13, r11")
        asm.label("multiply_loaded_half")
        asm("mov r11, 32(r1)", f"mov #{SUMEXT:#x}, r14", "clr r11", "clr r12")
        next_b = 0
        for column in range(15):
            words_of_b = range(max(0, column - 7), min(column, 7) + 1)
            asm.comment(f"Column {column}; {sums[1]}:{sums[0]} is the carry into it")
            if next_b != words_of_b[0]:
                asm(f"sub #{2 * (next_b - words_of_b[0])}, r15")
            if column == 7:
                asm("mov r4, 30(r1)", "mov 32(r1), r4")
            for count, j in enumerate(words_of_b):
                word = "30(r1)" if (column, j) == (7, 7) else a[column - j]
                asm(f"mov {word}, &{MAC if count else MPY:#x}")
                if count > 1:
                    asm(f"{'mov' if count == 2 else 'add'} @r14, {sums[2]}")
                asm.move_next("r15", OP2)
            next_b = words_of_b[-1] + 1
            if len(words_of_b) < 3:
                asm(f"clr {sums[2]}")
            _add_result(asm, "r14", sums)
            asm(f"mov {sums[0]}, {2 + 2 * column}(r1)")
            sums = [*sums[1:], sums[0]]
        asm(f"mov {sums[0]}, 32(r1)", "ret")


def _square_half(asm: Msp430) -> None:
    """A column's cross products are added twice, the second time with its square."""
    sums = registers(12, 14)
    with asm.function("square_half", "32 bytes at 2(sp) = the square of @r13", is_global=False):
        asm(*(f"mov @r13+, {word}" for word in _HALF))
        asm.label("square_loaded_half")
        asm(f"mov #{SUMEXT:#x}, r15", "clr r12", "clr r13")
        for column in range(15):
            asm.comment(f"Column {column}; {sums[1]}:{sums[0]} is the carry into it")
            lower = range(max(0, column - 7), (column + 1) // 2)
            for count, i in enumerate(lower):
                asm(f"mov {_HALF[i]}, &{MAC if count else MPY:#x}")
                if count > 1:
                    asm(f"{'mov' if count == 2 else 'add'} @r15, {sums[2]}")
                asm(f"mov {_HALF[column - i]}, &{OP2:#x}")
            asm(f"{'rla' if len(lower) > 2 else 'clr'} {sums[2]}")
            if lower:
                _add_result(asm, "r15", sums)
            if column % 2 == 0:
                if len(lower) > 1:
                    asm(f"add @r15, {sums[2]}")
                word = _HALF[column // 2]
                asm(f"mov {word}, &{MAC if lower else MPY:#x}", f"mov {word}, &{OP2:#x}")
            _add_result(asm, "r15", sums)
            asm(f"mov {sums[0]}, {2 + 2 * column}(r1)")
            sums = [*sums[1:], sums[0]]
        asm(f"mov {sums[0]}, 32(r1)", "ret")


def _difference(asm: Msp430) -> None:
    purpose = "r11:r4 = |low half - high half| of @r13; r15 = -1 if that was negated"
    with asm.function("difference", purpose, is_global=False):
        asm(*(f"mov @r13+, {word}" for word in _HALF))
        asm(*(f"{'subc' if i else 'sub'} @r13+, {word}" for i, word in enumerate(_HALF)))
        asm("subc r15, r15", *(f"xor r15, {word}" for word in _HALF))
        asm(*(f"{'subc' if i else 'sub'} r15, {word}" for i, word in enumerate(_HALF)), "ret")


def _products(asm: Msp430) -> None:
    """The frame grows by 32 bytes for each product, so each lands at the top of the stack."""
    with asm.function(*MSP430.opening("mul")):
        asm.save([*_SAVED, "r12", "r13", "r14"])
        asm(f"sub #{_B - _M}, r1", "mov r14, r13", "call #difference", "mov r15, r12")
        asm.comment("r11:r4 = |b0 - b1|, where b = b0 + 2^128 b1")
        asm(*(f"mov {w}, {_DIFFERENCE - _M + 2 * i}(r1)" for i, w in enumerate(_HALF)))
        asm(f"mov {_A - _M}(r1), r13", "call #difference", "xor r15, r12", "inv r12")
        asm.comment("r11:r4 = |a0 - a1|; r12 = -1 if the signs agree. M is the product")
        asm(f"mov r12, {_MASK - _M}(r1)", "mov r1, r15", f"add #{_DIFFERENCE - _M}, r15")
        asm("call #multiply_loaded_half", "sub #32, r1")
        asm.comment("H = a1 b1, and then L = a0 b0")
        asm(f"mov {_A - _H}(r1), r13", f"mov {_B - _H}(r1), r15", "add #16, r13", "add #16, r15")
        asm("call #multiply_half", "sub #32, r1", f"mov {_A}(r1), r13", f"mov {_B}(r1), r15")
        asm("call #multiply_half", f"mov {_MASK}(r1), r12", "br #combine")
    with asm.function(*MSP430.opening("square")):
        asm.save([*_SAVED, "r12", "r13"])
        asm.comment("M = (a0 - a1)^2, where a = a0 + 2^128 a1")
        asm(f"sub #{_A - _M}, r1", "call #difference", "call #square_loaded_half", "sub #32, r1")
        asm.comment("H = a1^2, and then L = a0^2")
        asm(f"mov {_A - _H}(r1), r13", "add #16, r13", "call #square_half", "sub #32, r1")
        asm(f"mov {_A}(r1), r13", "call #square_half", "mov #-1, r12", "br #combine")


def _point_at(asm: Msp430, register: str, offset: int) -> None:
    asm(f"mov r1, {register}")
    if offset:
        asm(f"add #{offset}, {register}")


def _chain(asm: Msp430, pointer: str, *, first: str = "add") -> None:
    asm(*(f"{'addc' if i else first} @{pointer}+, {word}" for i, word in enumerate(_HALF)))


def _store_half(asm: Msp430, offset: int) -> None:
    asm(*(f"mov {word}, {offset + 2 * i}(r1)" for i, word in enumerate(_HALF)))


def _combine(asm: Msp430) -> None:
    """With T = L1 + H0, the product's quarters are L0, T + L0 ± M0, T + H1 ± M1 and H1."""
    purpose = "Adds L + H - M (r12 = -1) or L + H + M (r12 = 0) at bit 128, reduces and returns"
    with asm.function("combine", purpose, is_global=False):
        _point_at(asm, "r14", _L + 16)
        asm(*(f"mov @r14+, {word}" for word in _HALF))
        _chain(asm, "r14")
        asm.comment("The carry and r11:r4 are T = L1 + H0, where L = L0 + 2^128 L1 and so on")
        asm("clr r13", "adc r13", f"mov r13, {_MASK}(r1)")
        _store_half(asm, _H)
        _point_at(asm, "r15", _M)
        for half in range(2):
            asm(*(f"mov @r15+, {word}" for word in _HALF), *(f"xor r12, {w}" for w in _HALF))
            if half:
                asm("add r13, r4", *(f"adc {word}" for word in _HALF[1:]))
                asm(f"mov {_MASK}(r1), r13", "addc r12, r13")
            _point_at(asm, "r14", _H)
            if not half:
                asm("bit #1, r12")  # negating is inverting, and adding this carry
            _chain(asm, "r14", first="add" if half else "addc")
            asm("adc r13")
            if not half:
                _point_at(asm, "r14", _L)
            _chain(asm, "r14")
            asm("adc r13")
            asm.comment(f"r11:r4 = {'T + H1 +- M1' if half else 'T + L0 +- M0'}; r13 is its carry")
            _store_half(asm, _H if half else _L + 16)
        _reduce(asm)


def _reduce(asm: Msp430) -> None:
    """low + 38 high, where r13 (0 to 2) is still to be added to word 8 of high.

    The top word goes first. What it has from bit 255 up enters word 0, times 19, so one pass does.
    """
    asm.comment("The product is whole but for r13 (0 to 2). Now low + 38 high, top word first")
    asm(f"mov #38, &{MPY:#x}", f"mov r13, &{OP2:#x}", f"mov &{RESLO:#x}, r13")
    asm(f"mov {_H + 30}(r1), &{OP2:#x}", f"mov {_L + 30}(r1), r4", f"mov #{RESLO:#x}, r10")
    asm(f"mov #{RESHI:#x}, r11", "mov @r11, r5", "add @r10, r4", "adc r5")
    asm("rla r4", "rlc r5", "rrc r4")
    asm(f"mov #19, &{MPY:#x}", f"mov r5, &{OP2:#x}", f"mov {_OUT}(r1), r12", "mov @r10, r5")
    asm.comment("r4, the top word, is below 2^15. r5 = 19 times what it lost enters word 0")
    asm(f"mov #38, &{MPY:#x}", "mov r1, r14")
    _point_at(asm, "r15", _H)
    low, high = "r5", "r6"
    for word in range(15):
        asm.move_next("r15", OP2)
        if word == 8:
            asm(f"addc r13, {low}")
        asm(f"{'addc' if word else 'add'} @r14+, {low}", f"mov @r11, {high}", f"adc {high}")
        asm(f"add @r10, {low}", f"mov {low}, {2 * word}(r12)")
        low, high = high, low
    asm.comment("Words 0 to 14 are done, and the top word has room for their carry")
    asm(f"addc {low}, r4", "mov r4, 30(r12)", f"add #{_FRAME}, r1")
    asm.restore_and_return(_SAVED)


def _times_19(asm: Msp430, register: str) -> None:
    asm(f"mov #19, &{MPY:#x}", f"mov {register}, &{OP2:#x}", f"mov &{RESLO:#x}, {register}")


def _add(asm: Msp430) -> None:
    """As in the reduction, the top word goes first."""
    with asm.function(*MSP430.opening("add")):
        asm("mov 30(r13), r11", "clr r15", "add 30(r14), r11", "adc r15")
        asm("rla r11", "rlc r15", "rrc r11", "mov r11, 30(r12)")
        _times_19(asm, "r15")
        asm.comment("The top word is below 2^15. r15 = 19 times what it lost enters word 0")
        low, high = "r15", "r11"
        for word in range(15):
            asm(f"addc @r13+, {low}", f"clr {high}", f"adc {high}", f"add @r14+, {low}")
            asm(f"mov {low}, {2 * word}(r12)")
            low, high = high, low
        asm.comment("Words 0 to 14 are done, and the top word has room for their carry")
        asm(f"addc {low}, 30(r12)", "ret")


def _sub(asm: Msp430) -> None:
    """The top word's difference is t - n 2^15, with t >= 2^15 and n from 0 to 3. So 19 n is taken
    from word 0, and t can lend the two borrows that may reach it."""
    with asm.function(*MSP430.opening("sub")):
        asm("mov 30(r13), r11", "sub 30(r14), r11", "subc r15, r15", "rla r11", "rlc r15")
        asm("inv r15", "incd r15", "setc", "rrc r11", "mov r11, 30(r12)")
        _times_19(asm, "r15")
        asm.comment("The top word is at least 2^15. r15 = 19 n, n <= 3, leaves word 0")
        for word in range(15):
            asm("mov @r13+, r11", f"{'subc' if word else 'sub'} r15, r11", "subc r15, r15")
            asm("and #1, r15", "sub @r14+, r11", f"mov r11, {2 * word}(r12)")
        asm.comment("Words 0 to 14 are done, and the top word can lend their borrow")
        asm("subc r15, 30(r12)", "ret")


def _mul_a24_add(asm: Msp430) -> None:
    """121666 = 2^16 + 56130, so each word of a is also added one place up."""
    with asm.function(*MSP430.opening("mul_a24_add")):
        saved = ["r9", "r10"]
        asm.save(saved)
        asm.comment("Two words a pass. 121666 = 2^16 + 56130, and r10 is the word of a before")
        asm(f"mov #56130, &{MPY:#x}", "clr r15", "clr r10", "mov #8, r9")
        asm.label("1")
        for word, (low, high) in enumerate((("r15", "r11"), ("r11", "r15"))):
            asm(f"clr {high}", f"add r10, {low}", f"adc {high}", "mov @r13+, r10")
            asm(f"mov r10, &{OP2:#x}", f"add @r14+, {low}", f"adc {high}")
            asm(f"add &{RESLO:#x}, {low}", f"addc &{RESHI:#x}, {high}")
            asm(f"mov {low}, {2 * word}(r12)")
        asm("add #4, r12", "dec r9", "jne 1b")
        asm.comment("r9:r15 = all from bit 255 up, below 2^18")
        asm("add r10, r15", "adc r9", "rla r11", "rlc r15", "rlc r9", "rrc r11", "mov r11, -2(r12)")
        _times_19(asm, "r9")
        asm.comment("The top word is below 2^15, so adding 19 times what it lost cannot overflow")
        asm(f"mov r15, &{OP2:#x}", f"add &{RESHI:#x}, r9", f"add &{RESLO:#x}, -32(r12)")
        asm("addc r9, -30(r12)", *(f"adc {offset}(r12)" for offset in range(-28, 0, 2)))
        asm.restore_and_return(saved)


def _select(asm: Msp430) -> None:
    with asm.function(*MSP430.opening("select")):
        asm.comment("With r14 = -bit, out ^= (out ^ a) & r14, four words a pass")
        asm("inv r14", "inc r14", "mov #4, r11")
        asm.label("1")
        for _ in range(4):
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
        "Registers: r12 = a, r13 = b; returns a b in r13:r12. Keeps all others.\n"
        "Bounds: a and b may be any 16-bit numbers."
    )
    with asm.function("mb_multiply_limbs", purpose):
        asm(f"mov r12, &{MPY:#x}", f"mov r13, &{OP2:#x}")
        asm(f"mov &{RESLO:#x}, r12", f"mov &{RESHI:#x}, r13", "ret")
