"""Which routines are proved on each target, and the name of each one's contract in Field.v."""

from dataclasses import dataclass

# For each contract: how many leading arguments it restricts, and in words the calls that it covers.
_CONTRACTS = {
    **dict.fromkeys(("add", "add_twice", "sub", "mul", "mul_a24_add"), (3, "any elements")),
    "square": (2, "any elements"),
    "reduce": (1, "any element"),
    "add_sub": (4, "a sum that aliases nothing"),
    **dict.fromkeys(("butterfly", "sub_a24_add"), (2, "two elements that do not alias")),
    "square_either": (4, "a bit of 0 or 1, and a second input that aliases nothing"),
    "select": (3, "a bit of 0 or 1"),
    "lookup": (3, "an index from 0 to 7"),
    "multiply_limbs": (0, "any limbs"),
    "ladder_double": (1, "any ladder"),
    "ladder_climb": (5, "bits 253 to 3 after a 1, and bits 252 to 0 after a 0"),
}


@dataclass(frozen=True)
class Routine:
    symbol: str
    contract: str
    is_compiled: bool = False  # from C. It calls the others, and its proof uses theirs.
    keeps_c_registers: bool = False  # as compiled code does too

    @property
    def restricted_arguments(self) -> int:
        return _CONTRACTS[self.contract][0]

    @property
    def scope(self) -> str:
        return _CONTRACTS[self.contract][1]


@dataclass(frozen=True)
class Processor:
    coq_name: str
    routines: tuple[Routine, ...]

    def convention(self, routine: Routine) -> str:
        is_as_in_c = routine.is_compiled or routine.keeps_c_registers
        return f"Field.{self.coq_name}_{'c' if is_as_in_c else 'field'}"


def _field(prefix: str, *more: str) -> list[Routine]:
    names = ("add", "sub", *more, "mul", "square", "mul_a24_add", "select", "lookup")
    reduce = Routine("mb_fe_reduce", "reduce", keeps_c_registers=True)
    return [*(Routine(prefix + name, name) for name in names), reduce]


_FUSED = ("add_twice", "add_sub", "butterfly", "sub_a24_add", "square_either")
_LADDER = (
    Routine("mb_ladder_double", "ladder_double", is_compiled=True),
    Routine("mb_ladder_climb", "ladder_climb", is_compiled=True),
)
_MSP430 = (*_field("mb_fe_"), Routine("mb_multiply_limbs", "multiply_limbs"), *_LADDER)
PROCESSORS = {
    "msp430": Processor("msp430", _MSP430),
    "msp430-mpy32": Processor("msp430_mpy32", _MSP430),
    "cortex-m0plus": Processor("cortex_m0plus", (*_field("mb_raw_"), *_LADDER)),
    "cortex-m4": Processor("cortex_m4", (*_field("mb_raw_", *_FUSED), *_LADDER)),
}
