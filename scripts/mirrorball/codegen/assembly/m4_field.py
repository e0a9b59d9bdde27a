"""Field arithmetic on Cortex-M4, built on `umaal`: a product plus two words, in one cycle.

Arguments arrive from r0 up. Only r7 is preserved (see core/src/field_cortex_m.h).
"""

from collections import defaultdict
from itertools import count

from .field_headers import CORTEX_M, FILE_HEADER
from .listing import Thumb
from .m4_schedule import ALL_REGISTERS, NOTE, SCRATCH_REGISTERS, Program

_BINARY = ("$out", "$a", "$b")
_LAST_CARRY = "The top word had room for the last carry, so the result is below 2^256"


class _Columns:
    """The words still to be summed at each position of a product."""

    def __init__(self, program: Program, prefix: str) -> None:
        self._program = program
        self._names = (f"${prefix}{number}" for number in count())
        self.words: dict[int, list[str]] = defaultdict(list)

    def _take(self, position: int) -> str:
        if self.words[position]:
            return self.words[position].pop()
        zero = next(self._names)
        self._program(f"mov {zero}, #0")
        return zero

    def add_product(self, position: int, x: str, y: str, *, alone: bool = False) -> None:
        """Unless `alone`, it takes in two of the position's words."""
        if alone or not self.words[position]:
            mnemonic, low, high = "umull", next(self._names), next(self._names)
        else:
            mnemonic, low, high = "umaal", self._take(position), self._take(position)
        self._program(f"{mnemonic} {low}, {high}, {x}, {y}")
        self.words[position].append(low)
        self.words[position + 1].append(high)

    def result(self) -> list[str]:
        return [word for position in range(16) for word in self.words[position]]


def _load(program: Program, name: str, *indices: int) -> None:
    program(*(f"ldr ${name}{i}, [${name}, #{4 * i}]" for i in indices))


def _fold_top(program: Program, top: str, carry: str) -> None:
    """What carry:top has from bit 255 up moves to `carry`, times 19, to enter word 0. The top word
    is then below 2^31, and can take the last carry, so one pass does."""
    program(f"adds {top}, {top}, {top}", f"adc {carry}, {carry}, {carry}", f"lsr {top}, {top}, #1")
    program("mov $nineteen, #19", f"mul {carry}, {carry}, $nineteen")
    program.note("The top word is below 2^31. That product, 19 times what it lost, enters word 0")


def _reduce(program: Program, words: list[str]) -> None:
    program.note("All 16 words of the product are known. Now low + 38 high, top word first")
    program("mov $factor, #38", "mov $carry, #0", f"umaal {words[7]}, $carry, $factor, {words[15]}")
    _fold_top(program, words[7], "$carry")
    for i in range(7):
        program(f"umaal {words[i]}, $carry, $factor, {words[i + 8]}")
        program(f"str {words[i]}, [$out, #{4 * i}]")
    program(f"add {words[7]}, {words[7]}, $carry")
    program.note(_LAST_CARRY)
    program(f"str {words[7]}, [$out, #28]")


def _mul() -> Program:
    """Half of a stays in registers while b passes by, twice."""
    program = Program()
    columns = _Columns(program, "w")
    for half in (range(4), range(4, 8)):
        _load(program, "a", *half)
        for j in range(8):
            _load(program, "b", j)
            for i in half:
                columns.add_product(i + j, f"$a{i}", f"$b{j}", alone=j == 0 and i < 4)
            if (half[0], j) != (4, 7):
                program.note(f"Summed so far: words {half[0]} to {half[-1]} of a, by 0 to {j} of b")
    _reduce(program, columns.result())
    return program


def _square() -> Program:
    """Column by column. Multiplying a column's cross products by 2 also adds in its square."""
    program = Program()
    cross, total = _Columns(program, "c"), _Columns(program, "w")
    program("mov $two, #2")
    for position in range(15):
        if position < 8:
            _load(program, "a", position)
        pairs = range(max(0, position - 7), (position + 1) // 2)
        for number, i in enumerate(pairs):
            # Each further product takes one word away, and one must be left.
            is_short = len(cross.words[position]) < len(pairs) - number
            cross.add_product(position, f"$a{i}", f"$a{position - i}", alone=is_short)
        if position % 2 == 0:
            total.add_product(position, f"$a{position // 2}", f"$a{position // 2}", alone=True)
        if position:
            (word,) = cross.words[position]
            total.add_product(position, word, "$two")
            program.note(f"Column {position} has its square and twice its cross products")
    first, second = total.words[15]
    program(f"add {first}, {first}, {second}")
    total.words[15] = [first]
    _reduce(program, total.result())
    return program


def _add(factor: int) -> Program:
    """out = factor a + b."""
    program = Program()
    program(f"movw $factor, #{factor % 2**16}", "mov $carry, #0")
    if factor >> 16:
        program(f"orr $factor, $factor, #{factor >> 16 << 16}")
    for i in (7, *range(7)):
        _load(program, "a", i)
        _load(program, "b", i)
        program(f"umaal $b{i}, $carry, $a{i}, $factor")
        if i == 7:
            _fold_top(program, "$b7", "$carry")
        else:
            program(f"str $b{i}, [$out, #{4 * i}]")
    program("add $b7, $b7, $carry")
    program.note(_LAST_CARRY)
    program("str $b7, [$out, #28]")
    return program


def _subtract_fold(program: Program, out: str) -> None:
    """$d7:$d0 less the borrow is t - n 2^255, with t >= 2^255 and n <= 3. Stores t - 19n."""
    program("sbc $n, $d7, $d7", "adds $spare, $d7, $d7", "adc $n, $n, $n", "rsb $n, $n, #1")
    program("orr $d7, $d7, #0x80000000", "mov $nineteen, #19", "mul $n, $n, $nineteen")
    program.note("The difference is t - n 2^255, with t >= 2^255 and n <= 3. Now t - 19 n")
    for i in range(8):
        program(f"sbcs $d{i}, $d{i}, #0" if i else "subs $d0, $d0, $n")
        program(f"str $d{i}, [{out}, #{4 * i}]")


def _sub() -> Program:
    program = Program()
    for i in range(8):
        _load(program, "a", i)
        _load(program, "b", i)
        program(f"{'sbcs' if i else 'subs'} $d{i}, $a{i}, $b{i}")
    _subtract_fold(program, "$out")
    return program


def _add_sub() -> Program:
    """`umaal` leaves the flags alone, so the sum runs beside the difference's borrows."""
    program = Program()
    program("ldr $top, [$b, #28]", "mov $one, #1", "mov $carry, #0")
    _load(program, "a", 7)
    program("umaal $top, $carry, $a7, $one")
    _fold_top(program, "$top", "$carry")
    for i in range(7):
        _load(program, "a", i)
        _load(program, "b", i)
        program(f"{'sbcs' if i else 'subs'} $d{i}, $a{i}, $b{i}")
        program(f"umaal $b{i}, $carry, $a{i}, $one", f"str $b{i}, [$out, #{4 * i}]")
    _load(program, "a", 7)
    _load(program, "b", 7)
    program("add $top, $top, $carry", "str $top, [$out, #28]", "sbcs $d7, $a7, $b7")
    _subtract_fold(program, "$difference")
    return program


def _select() -> Program:
    program = Program()
    program("rsb $b, $b, #0", "uadd8 $b, $b, $b")
    program.note("All four GE flags are the bit, and `sel` follows them")
    for i in range(8):
        _load(program, "out", i)
        _load(program, "a", i)
        program(f"sel $out{i}, $a{i}, $out{i}", f"str $out{i}, [$out, #{4 * i}]")
    return program


def _lookup(asm: Thumb) -> None:
    """Each entry up to the index replaces the one before. r2 holds the index in every byte."""
    kept, fresh = ("r3", "r4", "r5", "r6", "r8", "r9", "r10", "r11"), ("r0", "r7", "r12", "lr")
    with asm.function(*CORTEX_M.opening("lookup")):
        asm("push {r0, r7, lr}", "mov r0, #0x01010101", "mul r2, r2, r0")
        asm(f"ldm r1!, {{{', '.join(kept)}}}")
        for entry in range(1, 8):
            asm.comment(f"Entry {entry} replaces the one before, if index >= {entry}")
            asm(*["mov r0, #0x01010101"] * (entry > 1), "ssub8 r2, r2, r0")
            for half in (kept[:4], kept[4:]):
                asm(f"ldm r1!, {{{', '.join(fresh)}}}")
                asm(*(f"sel {old}, {new}, {old}" for old, new in zip(half, fresh, strict=True)))
        asm("ldr r0, [sp], #4", *(f"str {word}, [r0, #{4 * i}]" for i, word in enumerate(kept)))
        asm("pop {r7, pc}")


def write() -> str:
    asm = Thumb()
    asm.comment(FILE_HEADER)
    for name, program, arguments, saves in (
        ("mul", _mul(), _BINARY, True),
        ("square", _square(), _BINARY[:2], True),
        ("add", _add(1), _BINARY, False),
        ("sub", _sub(), _BINARY, False),
        ("add_sub", _add_sub(), (*_BINARY, "$difference"), False),
        ("mul_a24_add", _add(121666), _BINARY, False),
        ("select", _select(), _BINARY, False),
    ):
        code, frame = program.compile(arguments, ALL_REGISTERS if saves else SCRATCH_REGISTERS)
        if frame:
            code = [f"sub sp, #{frame}", *code, f"add sp, #{frame}"]
        with asm.function(*CORTEX_M.opening(name)):
            for line in ["push {r7, lr}", *code, "pop {r7, pc}"] if saves else [*code, "bx lr"]:
                instruction, _, note = line.partition(NOTE)
                asm(instruction)
                if note:
                    asm.comment(note)
    _lookup(asm)
    return str(asm)
