"""The comment that opens each field routine: its prototype, its registers and its bounds."""

from dataclasses import dataclass

_BINARY = ("mb_fe *out", "const mb_fe *a", "const mb_fe *b")
_ANY = "Inputs may be any 256-bit numbers, and so may the result. Any of them may alias."
_APART = "Inputs may be any 256-bit numbers, and so may the results. They may not alias."
_ROUTINES = {
    "add": (_BINARY, "out = a + b (mod p)", _ANY),
    "add_twice": (_BINARY, "out = 2 a + b (mod p)", _ANY),
    "sub": (_BINARY, "out = a - b (mod p)", _ANY),
    "mul": (_BINARY, "out = a b (mod p)", _ANY),
    "square": (_BINARY[:2], "out = a^2 (mod p)", _ANY),
    "mul_a24_add": (_BINARY, "out = 121666 a + b (mod p)", _ANY),
    "add_sub": (
        ("mb_fe *sum", *_BINARY[1:], "mb_fe *difference"),
        "sum = a + b and difference = a - b (mod p)",
        "Inputs may be any 256-bit numbers, and so may the results. Only sum may not alias.",
    ),
    "butterfly": (
        ("mb_fe *a", "mb_fe *b"),
        "(a, b) becomes (a + b, a - b) (mod p)",
        _APART,
    ),
    "sub_a24_add": (
        ("mb_fe *a", "mb_fe *b"),
        "(a, b) becomes (a - b, 121666 (a - b) + b) (mod p)",
        _APART,
    ),
    "square_either": (
        (*_BINARY, "unsigned bit"),
        "out = b^2 if bit is 1, and a^2 if it is 0 (mod p)",
        "Any 256-bit numbers. bit is 0 or 1, and may be secret. Only out and a may alias.",
    ),
    "select": (
        (*_BINARY[:2], "unsigned bit"),
        "out = a if bit is 1, and is unchanged if it is 0",
        "bit is 0 or 1, and may be secret. out may be a.",
    ),
    "lookup": (
        ("mb_fe *out", "const mb_fe column[8]", "unsigned index"),
        "out = column[index], having read all eight",
        "index is 0 to 7, and may be secret. out may be one of the entries.",
    ),
}
FILE_HEADER = (
    "Integers modulo p = 2^255 - 19, least significant word first.\n"
    "proofs/machine/Field.v has each routine's contract, and `mirrorball verify` proves it."
)


@dataclass(frozen=True)
class Convention:
    prefix: str
    first_argument: int
    keeps: str

    def opening(self, routine: str) -> tuple[str, str]:
        """The routine's symbol, and its comment."""
        parameters, result, bounds = _ROUTINES[routine]
        names = [each.split()[-1].strip("*").partition("[")[0] for each in parameters]
        places = [f"r{number} = {name}" for number, name in enumerate(names, self.first_argument)]
        symbol = self.prefix + routine
        lines = (
            f"void {symbol}({', '.join(parameters)})",
            f"{result}.",
            f"Registers: {', '.join(places)}. Keeps {self.keeps}.",
            f"Bounds: {bounds}",
        )
        return symbol, "\n".join(lines)


MSP430 = Convention("mb_fe_", 12, "r4 to r10, but not the multiplier's")
CORTEX_A = Convention("mb_fe_", 0, "r4 to r11 and d8 to d15")
CORTEX_M = Convention("mb_raw_", 0, "r7 and no other")
