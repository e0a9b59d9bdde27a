"""Field arithmetic on Cortex-M4, built on `umaal`: a product plus two words, in one cycle.

Arguments arrive from r0 up. Only r7 is preserved (see core/src/field_cortex_m.h).
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from .field_headers import CORTEX_M, FILE_HEADER
from .listing import Thumb
from .m4_schedule import ALL_REGISTERS, NOTE, Program, aligned

_BINARY = ("$out", "$a", "$b")
_LAST_CARRY = "The top word had room for the last carry, so the result is below 2^256"


class _Columns:
    """The words still to be summed at each position of a product."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._names = (f"$w{number}" for number in count())
        self.words: dict[int, list[str]] = defaultdict(list)

    def take(self, position: int) -> str:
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
            mnemonic, low, high = "umaal", self.take(position), self.take(position)
        self._program(f"{mnemonic} {low}, {high}, {x}, {y}")
        self.words[position].append(low)
        self.words[position + 1].append(high)


def _load(program: Program, name: str, *indices: int) -> None:
    program(*(f"ldr ${name}{i}, [${name}, #{4 * i}]" for i in indices))


def _fold_top(program: Program, top: str, carry: str) -> None:
    """What carry:top has from bit 255 up moves to `carry`, times 19, to enter word 0. The top word
    is then below 2^31, and can take the last carry, so one pass does. It is left doubled."""
    program(f"adds {top}, {top}, {top}", f"adc {carry}, {carry}, {carry}")
    program("mov $nineteen, #19", f"mul {carry}, {carry}, $nineteen")
    program.note("The top word keeps 31 bits. That product, 19 times what it lost, enters word 0")


def _store_top(program: Program, top: str, carry: str, out: str) -> None:
    program(f"add {top}, {carry}, {top}, lsr #1")
    program.note(_LAST_CARRY)
    program(f"str {top}, [{out}, #28]")


def _reduce(program: Program, columns: _Columns) -> None:
    """Position 7 may still have two words."""
    program.note("The product is whole. Now low + 38 high, top word first")
    top, carry = columns.take(7), columns.take(7)
    program("mov $factor, #38", f"umaal {top}, {carry}, $factor, {columns.take(15)}")
    _fold_top(program, top, carry)
    for i in range(7):
        word = columns.take(i)
        program(f"umaal {word}, {carry}, $factor, {columns.take(i + 8)}")
        program(f"str {word}, [$out, #{4 * i}]")
    _store_top(program, top, carry, "$out")


def _mul(program: Program) -> None:
    """Half of a stays in registers while b passes by, twice."""
    columns = _Columns(program)
    for half in (range(4), range(4, 8)):
        _load(program, "a", *half)
        for j in range(8):
            _load(program, "b", j)
            for i in half:
                is_alone = (j == 0 and i < 4) or (i, j) == (0, 7)
                columns.add_product(i + j, f"$a{i}", f"$b{j}", alone=is_alone)
            if (half[0], j) != (4, 7):
                program.note(f"Summed so far: words {half[0]} to {half[-1]} of a, by 0 to {j} of b")
    _reduce(program, columns)


def _square_loaded(program: Program, fetch: Callable[[int], None]) -> None:
    """Column by column. Word j is multiplied by itself, and by twice the words below it.

    Each word is doubled in place once it has been squared. The bit that the doubling carries into
    word j also counts, so word j is added once more if that bit is set."""
    columns = _Columns(program)
    for position in range(15):
        j = position // 2
        if position < 8:
            fetch(position)
        if position % 2 == 1:
            program(f"and $extra{j + 1}, $a{j + 1}, $a{j}, asr #31")
            columns.words[position + 1].append(f"$extra{j + 1}")
            program(f"{'adcs' if j else 'adds'} $a{j}, $a{j}, $a{j}")
        for number, i in enumerate(range(max(0, position - 7), j + 1)):
            is_alone = position == 7 and number == 0
            columns.add_product(position, f"$a{i}", f"$a{position - i}", alone=is_alone)
        if position < 14:
            program.note(f"Column {position} is summed")
    _reduce(program, columns)


def _square(program: Program) -> None:
    _square_loaded(program, lambda i: _load(program, "a", i))


def _spread_bit(program: Program) -> None:
    program("rsb $bit, $bit, #0", "uadd8 $bit, $bit, $bit")
    program.note("All four GE flags are the bit, and `sel` follows them")


def _square_either(program: Program) -> None:
    _spread_bit(program)
    for i in range(8):
        _load(program, "a", i)
        _load(program, "b", i)
        program(f"sel $a{i}, $b{i}, $a{i}")
    _square_loaded(program, lambda _: None)


def _select(program: Program) -> None:
    _spread_bit(program)
    for i in range(8):
        _load(program, "out", i)
        _load(program, "a", i)
        program(f"sel $out{i}, $a{i}, $out{i}", f"str $out{i}, [$out, #{4 * i}]")


def _scale_and_add(program: Program, factor: int, a: str = "a", out: str = "$out") -> None:
    """out = factor a + b. Any `a` but the argument of that name is in registers already."""
    program(f"movw $factor, #{factor % 2**16}", "mov $carry, #0")
    if factor >> 16:
        program(f"orr $factor, $factor, #{factor >> 16 << 16}")
    for i in (7, *range(7)):
        _load(program, a, *[i] if a == "a" else [])
        _load(program, "b", i)
        program(f"umaal $b{i}, $carry, ${a}{i}, $factor")
        if i == 7:
            _fold_top(program, "$b7", "$carry")
        else:
            program(f"str $b{i}, [{out}, #{4 * i}]")
    _store_top(program, "$b7", "$carry", out)


def _lend(program: Program) -> None:
    """$d7 less the borrow is t - n 2^31, with t >= 2^31 and n <= 3. Leaves t in $d7, and n."""
    program("sbc $n, $d7, $d7", "adds $spare, $d7, $d7", "adc $n, $n, $n", "rsb $n, $n, #1")
    program("orr $d7, $d7, #0x80000000")


def _subtract(program: Program, out: str) -> None:
    """Leaves a - b in $d0 to $d7 too."""
    for i in range(8):
        _load(program, "a", i)
        _load(program, "b", i)
        program(f"{'sbcs' if i else 'subs'} $d{i}, $a{i}, $b{i}")
    _lend(program)
    program("mov $nineteen, #19", "mul $n, $n, $nineteen")
    program.note("The difference is t - n 2^255, with t >= 2^255 and n <= 3. Now t - 19 n")
    for i in range(8):
        program(f"sbcs $d{i}, $d{i}, #0" if i else "subs $d0, $d0, $n")
        program(f"str $d{i}, [{out}, #{4 * i}]")


def _sub_a24_add(program: Program) -> None:
    _subtract(program, "$a")
    _scale_and_add(program, 121666, "d", "$b")


def _sum_and_difference(
    program: Program, total: str = "$out", difference: str = "$difference"
) -> None:
    """A word at a time, with a - b as (a + b) - 2b. `umaal` leaves the flags to the borrows."""
    _load(program, "a", 7)
    _load(program, "b", 7)
    program("subs $d7, $a7, $b7")
    _lend(program)
    program.note("The difference's top word has lent n 2^31, and is at least 2^31")
    program("mov $one, #1", "mov $carry, #0", "umaal $a7, $carry, $b7, $one")
    _fold_top(program, "$a7", "$carry")
    program("mla $owed, $n, $nineteen, $carry")
    program.note("The difference does not want that product, and also owes 19 n")
    for i in range(7):
        _load(program, "a", i)
        _load(program, "b", i)
        program(f"umaal $a{i}, $carry, $b{i}, $one", f"umaal $b{i}, $owed, $b{i}, $one")
        program(f"{'sbcs' if i else 'subs'} $b{i}, $a{i}, $b{i}")
        program(f"str $a{i}, [{total}, #{4 * i}]", f"str $b{i}, [{difference}, #{4 * i}]")
    program("sbc $d7, $d7, $owed", "add $d7, $d7, $carry", f"str $d7, [{difference}, #28]")
    _store_top(program, "$a7", "$carry", total)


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


def _routine(
    asm: Thumb,
    name: str,
    body: Callable[[Program], None],
    arguments: Sequence[str],
    *,
    pushes_r7: bool = False,
) -> None:
    """Unless r7 is pushed, the return address is a value like any other, and may be spilled."""
    program = Program()
    body(program)
    arriving = {value: f"r{number}" for number, value in enumerate(arguments)}
    if pushes_r7:
        code = program.compile(arriving)
        enter, lines, leave = ["push {r7, lr}"], code.lines, "pop {r7, pc}"
    else:
        program("bx $return")
        registers = [register for register in ALL_REGISTERS if register != "r7"]
        code = program.compile(arriving | {"$return": "lr"}, registers)
        enter, lines, leave = [], code.lines[:-1], code.lines[-1]
    frame = code.end_of_slots
    enter += [f"sub sp, #{frame}"] if frame else []
    lines = [*enter, *aligned(lines, 2 * len(enter)), *([f"add sp, #{frame}"] if frame else [])]
    with asm.function(*CORTEX_M.opening(name)):
        for line in (*lines, leave):
            instruction, _, note = line.partition(NOTE)
            asm(instruction)
            if note:
                asm.comment(note)


def write() -> str:
    asm = Thumb()
    asm.comment(FILE_HEADER)
    _routine(asm, "mul", _mul, _BINARY, pushes_r7=True)
    _routine(asm, "square", _square, _BINARY[:2])
    _routine(asm, "square_either", _square_either, (*_BINARY, "$bit"))
    _routine(asm, "add", partial(_scale_and_add, factor=1), _BINARY)
    _routine(asm, "add_twice", partial(_scale_and_add, factor=2), _BINARY)
    _routine(asm, "sub", partial(_subtract, out="$out"), _BINARY)
    _routine(asm, "add_sub", _sum_and_difference, (*_BINARY, "$difference"))
    in_place = partial(_sum_and_difference, total="$a", difference="$b")
    _routine(asm, "butterfly", in_place, _BINARY[1:])
    _routine(asm, "mul_a24_add", partial(_scale_and_add, factor=121666), _BINARY)
    _routine(asm, "sub_a24_add", _sub_a24_add, _BINARY[1:])
    _routine(asm, "select", _select, ("$out", "$a", "$bit"))
    _lookup(asm)
    return str(asm)
