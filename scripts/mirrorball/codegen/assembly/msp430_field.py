"""Field arithmetic on the MSP430's 16-bit multiplier: one level of Karatsuba over 128-bit halves.

Arguments arrive in r12, r13 and r14, and r4 to r10 are the caller's. An indirect read of a result
register needs one instruction between it and the write to OP2; an absolute read needs none.
"""

from .field_headers import FILE_HEADER, MSP430
from .listing import Msp430, registers
from .msp430_linear import MAC, MPY, OP2, SAVED, SUMEXT, point_at, reduce, write_linear_routines

_HALF = registers(4, 11)  # 128 bits
# The frame of a product, once L = a0 b0, H = a1 b1 and M = |a0 - a1| |b0 - b1| are in it.
# |b0 - b1| begins in M's top word, which is written last.
_L, _H, _M, _DIFFERENCE, _MASK, _B, _A, _OUT = 0, 32, 64, 94, 110, 112, 114, 116


def write() -> str:
    asm = Msp430()
    asm.comment(FILE_HEADER)
    for part in (_multiply_half, _square_half, _difference, _products, _combine):
        part(asm)
    write_linear_routines(asm)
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
        asm("mov r11, 28(r1)", f"mov #{asm.at(SUMEXT)}, r14", "clr r11", "clr r12")
        next_b = 0
        for column in range(15):
            words_of_b = range(max(0, column - 7), min(column, 7) + 1)
            asm.comment(f"Column {column}; {sums[1]}:{sums[0]} is the carry into it")
            if next_b != words_of_b[0]:
                asm(f"sub #{2 * (next_b - words_of_b[0])}, r15")
            if column == 7:
                asm("mov r4, 30(r1)", "mov 28(r1), r4")
            for count, j in enumerate(words_of_b):
                word = "30(r1)" if (column, j) == (7, 7) else a[column - j]
                asm(f"mov {word}, &{asm.at(MAC if count else MPY)}")
                if count > 1:
                    asm(f"{'mov' if count == 2 else 'add'} @r14, {sums[2]}")
                asm.move_next("r15", asm.multiplier + OP2)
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
        asm.load_next("r13", _HALF)
        asm.label("square_loaded_half")
        asm(f"mov #{asm.at(SUMEXT)}, r15", "clr r12", "clr r13")
        for column in range(15):
            asm.comment(f"Column {column}; {sums[1]}:{sums[0]} is the carry into it")
            lower = range(max(0, column - 7), (column + 1) // 2)
            for count, i in enumerate(lower):
                asm(f"mov {_HALF[i]}, &{asm.at(MAC if count else MPY)}")
                if count > 1:
                    asm(f"{'mov' if count == 2 else 'add'} @r15, {sums[2]}")
                asm(f"mov {_HALF[column - i]}, &{asm.at(OP2)}")
            asm(f"{'rla' if len(lower) > 2 else 'clr'} {sums[2]}")
            if lower:
                _add_result(asm, "r15", sums)
            if column % 2 == 0:
                if len(lower) > 1:
                    asm(f"add @r15, {sums[2]}")
                word = _HALF[column // 2]
                asm(f"mov {word}, &{asm.at(MAC if lower else MPY)}", f"mov {word}, &{asm.at(OP2)}")
            _add_result(asm, "r15", sums)
            asm(f"mov {sums[0]}, {2 + 2 * column}(r1)")
            sums = [*sums[1:], sums[0]]
        asm(f"mov {sums[0]}, 32(r1)", "ret")


def _difference(asm: Msp430) -> None:
    purpose = "r11:r4 = |low half - high half| of @r13; r15 = -1 if that was negated"
    with asm.function("difference", purpose, is_global=False):
        asm.load_next("r13", _HALF)
        asm.chain("sub", "subc", (f"@r13+, {word}" for word in _HALF))
        asm("subc r15, r15", *(f"xor r15, {word}" for word in _HALF))
        asm(*(f"{'subc' if i else 'sub'} r15, {word}" for i, word in enumerate(_HALF)), "ret")


def _products(asm: Msp430) -> None:
    """The frame grows by 32 bytes for each product, so each lands at the top of the stack."""
    with asm.function(*MSP430.opening("mul")):
        asm.save(SAVED)
        asm.mask_interrupts()
        asm.save(["r12", "r13", "r14"])
        asm(f"sub #{_B - _M}, r1", "mov r14, r13", "call #difference", "mov r15, r12")
        asm.comment("r11:r4 = |b0 - b1|, where b = b0 + 2^128 b1")
        _store_half(asm, _DIFFERENCE - _M)
        asm(f"mov {_A - _M}(r1), r13", "call #difference", "xor r15, r12", "inv r12")
        asm.comment("r11:r4 = |a0 - a1|; r12 = -1 if the signs agree. M is the product")
        asm(f"mov r12, {_MASK - _M}(r1)", "mov r1, r15", f"add #{_DIFFERENCE - _M}, r15")
        asm("call #multiply_loaded_half", "sub #32, r1")
        asm.comment("H = a1 b1, and then L = a0 b0")
        asm(f"mov {_A - _H}(r1), r13", f"mov {_B - _H}(r1), r15", "add #16, r13", "add #16, r15")
        asm("call #multiply_half", "sub #32, r1", f"mov {_A}(r1), r13", f"mov {_B}(r1), r15")
        asm("call #multiply_half", f"mov {_MASK}(r1), r12", "br #combine")
    with asm.function(*MSP430.opening("square")):
        asm.save(SAVED)
        asm.mask_interrupts()
        asm.save(["r12", "r13"])
        asm.comment("M = (a0 - a1)^2, where a = a0 + 2^128 a1")
        asm(f"sub #{_A - _M}, r1", "call #difference", "call #square_loaded_half", "sub #32, r1")
        asm.comment("H = a1^2, and then L = a0^2")
        asm(f"mov {_A - _H}(r1), r13", "add #16, r13", "call #square_half", "sub #32, r1")
        asm(f"mov {_A}(r1), r13", "call #square_half", "mov #-1, r12", "br #combine")


def _chain(asm: Msp430, pointer: str, *, first: str = "add") -> None:
    asm.chain(first, "addc", (f"@{pointer}+, {word}" for word in _HALF))


def _store_half(asm: Msp430, offset: int) -> None:
    asm(*(f"mov {word}, {offset + 2 * i}(r1)" for i, word in enumerate(_HALF)))


def _combine(asm: Msp430) -> None:
    """With T = L1 + H0, the product's quarters are L0, T + L0 ± M0, T + H1 ± M1 and H1."""
    purpose = "Adds L + H - M (r12 = -1) or L + H + M (r12 = 0) at bit 128, reduces and returns"
    with asm.function("combine", purpose, is_global=False):
        point_at(asm, "r14", _L + 16)
        asm.load_next("r14", _HALF)
        _chain(asm, "r14")
        asm.comment("The carry and r11:r4 are T = L1 + H0, where L = L0 + 2^128 L1 and so on")
        asm("clr r13", "adc r13", f"mov r13, {_MASK}(r1)")
        _store_half(asm, _H)
        point_at(asm, "r15", _M)
        for half in range(2):
            asm(*(f"mov @r15+, {word}" for word in _HALF), *(f"xor r12, {w}" for w in _HALF))
            if half:
                asm("add r13, r4", *(f"adc {word}" for word in _HALF[1:]))
                asm(f"mov {_MASK}(r1), r13", "addc r12, r13")
            point_at(asm, "r14", _H)
            if not half:
                asm("bit #1, r12")  # negating is inverting, and adding this carry
            _chain(asm, "r14", first="add" if half else "addc")
            asm("adc r13")
            if not half:
                point_at(asm, "r14", _L)
            _chain(asm, "r14")
            asm("adc r13")
            asm.comment(f"r11:r4 = {'T + H1 +- M1' if half else 'T + L0 +- M0'}; r13 is its carry")
            _store_half(asm, _H if half else _L + 16)
        reduce(asm, _OUT, has_carry=True)
