"""Field arithmetic on the MSP430's 32-bit multiplier, column by column over 32-bit limbs.

The multiplier takes 11 cycles from the write of OP2L, and must not be written to meanwhile. That
leaves 7 after OP2H. Moving a pointer, loading the next limb and counting the carry fill them.
"""

from collections.abc import Callable

from .field_headers import FILE_HEADER, MSP430
from .listing import Msp430, registers
from .msp430_linear import SAVED, SUMEXT, reduce, write_linear_routines

_MULTIPLIER = 0x4C0
_MPY32, _MAC32, _OP2_32, _RES0 = 0x10, 0x18, 0x20, 0x24  # each is a low word, then a high one
_RESULT, _A, _B, _CARRY = registers(12, 15)  # pointers: to RES0, into each factor, and to SUMEXT
_LIMB = ("r9", "r10")
_OUT = 64  # above the product


class _Product:
    """`sums` holds five words from the current column up."""

    def __init__(self, asm: Msp430) -> None:
        self.asm, self.sums = asm, registers(4, 8)
        self._next_limb = {_A: 0, _B: 0}

    def _point(self, pointer: str, limb: int) -> None:
        if step := 4 * (limb - self._next_limb[pointer]):
            self.asm(f"{'add' if step > 0 else 'sub'} #{abs(step)}, {pointer}")
        self._next_limb[pointer] = limb + 1

    def _write_from(self, pointer: str, register: int) -> None:
        for half in (0, 2):
            self.asm.move_next(pointer, _MULTIPLIER + register + half)

    def load(self, limb: int) -> None:
        self._point(_A, limb)
        self.asm.load_next(_A, _LIMB)

    def write_loaded(self, register: int) -> None:
        self.asm(*(f"mov {w}, &{self.asm.at(register + 2 * i)}" for i, w in enumerate(_LIMB)))

    def multiply(self, pairs: list[tuple[int, int]]) -> None:
        """Leaves their sum in the multiplier, and all of its carries but the last in sums[4]."""
        clear = [f"clr {word}" for word in self.sums[3:]]
        for count, (i, j) in enumerate(pairs):
            if count == 0:
                self._point(_A, i)
                self._write_from(_A, _MPY32)
            else:
                self.load(i)
                self.asm(*(clear if count == 1 else [f"add @{_CARRY}, {self.sums[4]}"]))
                self.write_loaded(_MAC32)
            self._point(_B, j)
            self._write_from(_B, _OP2_32)
        if len(pairs) < 2:
            self.asm(*clear)

    def add_result(self) -> None:
        """Each word is read just as it becomes ready. The pointer starts and ends after RES3."""
        self.asm(f"sub #8, {_RESULT}")
        self.asm.chain("add", "addc", (f"@{_RESULT}+, {word}" for word in self.sums[:4]))
        self.asm(f"addc @{_CARRY}, {self.sums[4]}")

    def store(self, column: int) -> None:
        self.asm(*(f"mov {self.sums[i]}, {4 * column + 2 * i}(r1)" for i in range(2)))
        self.sums = [*self.sums[2:], *self.sums[:2]]


def _pairs(column: int) -> list[tuple[int, int]]:
    return [(column - j, j) for j in range(max(0, column - 7), min(column, 7) + 1)]


def _mul_column(product: _Product, column: int) -> None:
    product.multiply(_pairs(column))
    product.add_result()


def _square_column(product: _Product, column: int) -> None:
    """The cross products are added twice, the second time with the column's square."""
    asm, carries = product.asm, product.sums[4]
    cross = [(i, j) for i, j in _pairs(column) if i > j]
    product.multiply(cross)
    if len(cross) > 2:
        asm(f"rla {carries}")
    if cross:
        product.add_result()
    if column % 2 == 0:
        if len(cross) > 1:
            asm(f"add @{_CARRY}, {carries}")
        product.load(column // 2)
        product.write_loaded(_MAC32 if cross else _MPY32)
        product.write_loaded(_OP2_32)
    product.add_result()


def _routine(asm: Msp430, name: str, add_column: Callable[[_Product, int], None]) -> None:
    with asm.function(*MSP430.opening(name)):
        asm.save(SAVED)
        asm.mask_interrupts()
        asm("push r12", f"sub #{_OUT}, r1", *[f"mov {_A}, {_B}"] * (name == "square"))
        asm(f"mov #{asm.at(_RES0 + 8)}, {_RESULT}", f"mov #{asm.at(SUMEXT)}, {_CARRY}")
        product = _Product(asm)
        asm(*(f"clr {word}" for word in product.sums[:3]))
        for column in range(15):
            asm.comment(f"Column {column}; {':'.join(product.sums[2::-1])} is the carry into it")
            add_column(product, column)
            product.store(column)
        product.store(15)
        asm("br #reduce")


def write() -> str:
    asm = Msp430(_MULTIPLIER)
    asm.comment(FILE_HEADER)
    _routine(asm, "mul", _mul_column)
    _routine(asm, "square", _square_column)
    with asm.function("reduce", "Reduces the 64 bytes at sp, and returns", is_global=False):
        reduce(asm, _OUT, has_carry=False)
    write_linear_routines(asm)
    return str(asm)
