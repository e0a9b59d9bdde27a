"""Which routines are proved on each target, and the name of each one's contract in Field.v."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Routine:
    symbol: str
    contract: str
    is_compiled: bool = False  # from C. It calls the others, and its proof uses theirs.
    keeps_c_registers: bool = False  # as compiled code does too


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
