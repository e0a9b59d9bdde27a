"""Which processor a compiler builds for, and which of its instructions vary in time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from .instruction_set import InstructionSet
from .msp430 import Msp430
from .riscv import RiscV
from .thumb import Thumb

Macros = Mapping[str, str]


@dataclass(frozen=True)
class Processor:
    name: str
    instruction_set: Callable[[], InstructionSet]
    needs_alignment: bool = True
    is_msp430: bool = False
    assumption: str | None = None  # about its timing, which differs from chip to chip


def processor_for(macros: Macros) -> Processor | None:
    """By the compiler's predefined macros. None if it cannot be simulated."""
    if macros.get("__BYTE_ORDER__") != "__ORDER_LITTLE_ENDIAN__":
        return None
    if macros.get("__ARM_ARCH_PROFILE") in ("77", "'M'"):
        return _cortex_m(macros)
    if macros.get("__riscv_xlen") == "32":
        return _riscv(macros)
    if "__MSP430__" in macros:
        return Processor("MSP430", Msp430, is_msp430=True)
    return None


def _distrusts_multiplier(macros: Macros) -> bool:
    return macros.get("MB_SOFTWARE_MULTIPLY", "0") != "0"


def _cortex_m(macros: Macros) -> Processor:
    is_m3, has_thumb_2 = "__ARM_ARCH_7M__" in macros, macros["__ARM_ARCH_ISA_THUMB"] == "2"
    names = {"6": "ARMv6-M", "7": "ARMv7-M" if is_m3 else "ARMv7E-M"}
    name = names.get(macros["__ARM_ARCH"], f"ARMv8-M {'Mainline' if has_thumb_2 else 'Baseline'}")
    return Processor(
        name,
        partial(Thumb, long_multiplies_vary=is_m3, multiplies_vary=_distrusts_multiplier(macros)),
        needs_alignment="__ARM_FEATURE_UNALIGNED" not in macros,
    )


def _riscv(macros: Macros) -> Processor:
    is_distrusted = _distrusts_multiplier(macros)
    instruction_set = partial(RiscV, multiplies_vary=is_distrusted)
    if "__riscv_mul" not in macros:
        return Processor("RV32 without M", instruction_set)
    assumption = (
        "This takes mul and mulh to have a fixed time, as the Zkt extension promises. "
        "If your chip's multiplier ends early, add -DMB_SOFTWARE_MULTIPLY."
    )
    return Processor(
        "RV32 with M", instruction_set, assumption=None if is_distrusted else assumption
    )
