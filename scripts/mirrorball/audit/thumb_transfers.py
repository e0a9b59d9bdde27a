"""The Thumb instructions that load, store and branch."""

from mirrorball.targets.decoders.instruction import Memory, Register
from mirrorball.targets.decoders.thumb import LR, MULTIPLE, PC

from .flags import condition_holds
from .operations import LOADS, STORES, Op, Slot
from .thumb_step import Meaning, Step


def _place(i: Step) -> tuple[Slot, Slot, int]:
    """Its base, its offset, and the step by which the base then moves."""
    match i.operands[-1]:
        case Memory(int(base), distance, index, step):
            offset = Slot(index.number) if index else i.block.constant(distance)
            if index and index.shift:
                offset = i.block.with_constant(Op.SHIFT_LEFT, offset, index.shift[1])
            return i.aligned_pc if base == PC else Slot(base), offset, step
        case other:
            raise ValueError(other)


def _transfer(i: Step) -> None:
    block, size, (base, offset, step) = i.block, i.instruction.width, _place(i)
    new_base = block.with_constant(Op.ADD, base, step) if step else None
    places = [(base, offset)]
    if (count := len(i.operands) - 1) > 1:
        start = block.compute(Op.ADD, base, offset)
        places = [(start, block.constant(4 * n)) for n in range(count)]
    target = None
    for index, (a, b) in enumerate(places):
        if "ld" not in i.name and "pop" not in i.name:
            block.compute(STORES[size], a, b, i.read(index))
            continue
        value = block.compute(LOADS[size], a, b)
        if i.name in ("ldrsb", "ldrsh"):
            value = block.bits(value, 0, 8 * size, is_signed=True)
        if i.operands[index] == Register(PC):
            target = value
        else:
            i.write(index, value)
    if new_base is not None:
        block.assign(base, new_base)
    if target is not None:
        block.jump(target)


def _move_with_fpu(i: Step) -> None:
    half = len(i.operands) // 2
    for target, source in zip(range(half), range(half, len(i.operands)), strict=True):
        i.write(target, i.read(source))


def _jump(i: Step) -> None:
    block, is_indirect = i.block, isinstance(i.operands[0], Register)
    target = i.read(0) if is_indirect else block.constant(i.address + i.number(0))
    target = block.compute(Op.MOVE, target)
    if i.name in ("bl", "blx"):
        block.assign(Slot(LR), block.constant(i.following | 1))
    block.jump(target)


def _branch(i: Step) -> None:
    if i.name in ("cbz", "cbnz"):
        is_zero = i.block.with_constant(Op.EQUAL, i.read(0), 0)
        is_taken = is_zero if i.name == "cbz" else i.block.is_not(is_zero)
    elif i.instruction.conditions:
        is_taken = condition_holds(i.block, *i.instruction.conditions)
    else:
        _jump(i)
        return
    i.block.branch(is_taken, i.address + i.number(-1), i.following)


def _jump_by_table(i: Step) -> None:
    block, (table, index, _) = i.block, _place(i)
    if table == i.aligned_pc:  # here alone, pc is not aligned
        table = block.constant(i.following)
    entry = block.compute(LOADS[i.instruction.width], table, index)
    block.jump(block.compute(Op.ADD_THREE, entry, entry, block.constant(i.following)))


_NAMES: dict[Meaning, str] = {
    _transfer: "ldr ldrb ldrh ldrsb ldrsh ldrd str strb strh strd vldr vstr " + " ".join(MULTIPLE),
    _move_with_fpu: "vmov",
    _jump: "bl bx blx",
    _branch: "b cbz cbnz",
    _jump_by_table: "tbb tbh",
    lambda _: None: "nop pld",
}
TRANSFERS = {name: meaning for meaning, names in _NAMES.items() for name in names.split()}
