"""The condition flags of Thumb and of MSP430."""

from collections.abc import Mapping

from .operations import Block, Op, Slot

# The flags, kept so that most instructions set them by a move. N is the top bit of SIGN, and Z is
# whether RESULT is zero.
SIGN, RESULT, CARRY, OVERFLOW = map(Slot, range(120, 124))


def flags_as_word(block: Block, places: Mapping[str, int]) -> Slot:
    """`places` has the bit for each flag, by the condition that tests it."""
    word = block.constant(0)
    for condition, bit in places.items():
        flag = block.with_constant(Op.SHIFT_LEFT, condition_holds(block, condition), bit)
        word = block.compute(Op.OR, word, flag)
    return word


def set_flags_from(block: Block, word: Slot, places: Mapping[str, int]) -> None:
    flags = {condition: block.bits(word, bit, 1) for condition, bit in places.items()}
    block.assign(CARRY, flags["hs"])
    block.assign(RESULT, block.is_not(flags["eq"]))
    block.assign(SIGN, block.with_constant(Op.SHIFT_LEFT, flags["mi"], 31))
    block.assign(OVERFLOW, flags["vs"])


def condition_holds(block: Block, name: str) -> Slot:
    """By ARM's names for the conditions."""
    opposites = {"ne": "eq", "lo": "hs", "pl": "mi", "vc": "vs", "hi": "ls", "ge": "lt", "gt": "le"}
    match name:
        case "al":
            return block.constant(1)
        case "eq":
            return block.with_constant(Op.EQUAL, RESULT, 0)
        case "hs":
            return CARRY
        case "mi":
            return block.bits(SIGN, 31, 1)
        case "vs":
            return OVERFLOW
        case "ls":
            return block.compute(Op.OR, block.is_not(CARRY), condition_holds(block, "eq"))
        case "lt":
            return block.compute(Op.XOR, condition_holds(block, "mi"), OVERFLOW)
        case "le":
            return block.compute(Op.OR, condition_holds(block, "lt"), condition_holds(block, "eq"))
        case _:
            return block.is_not(condition_holds(block, opposites[name]))
