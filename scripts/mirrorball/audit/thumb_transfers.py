"""The Thumb instructions that load, store and branch."""

import struct

from .instruction_set import condition_holds
from .operations import LOADS, STORES, Op, Slot
from .thumb_operands import CONDITIONS, LR, PC, REGISTERS, Instruction, Meaning, number, words_of

_SIZES = {"b": 1, "h": 2}


def _place(i: Instruction, text: str) -> tuple[Slot, Slot]:
    """The base and the offset in `[r1, r2, lsl #2]`."""
    base, *rest = text.strip("[]!").split(", ")
    offset = i.value_of(rest[0]) if rest else i.block.constant(0)
    if rest[1:]:
        offset = i.block.with_constant(Op.SHIFT_LEFT, offset, number(rest[1].split()[1]))
    return i.aligned_pc if base == "pc" else REGISTERS[base], offset


def _transfer(
    i: Instruction, registers: list[Slot], place: tuple[Slot, Slot], new_base: Slot | None
) -> None:
    block, (base, offset) = i.block, place
    size, is_load = _SIZES.get(i.name[-1], 4), "ld" in i.name or "pop" in i.name
    if i.name.endswith(("db", "push")):
        size = 4
    if len(registers) == 1:
        places = [place]
    else:
        start = block.compute(Op.ADD, base, offset)
        places = [(start, block.constant(4 * n)) for n in range(len(registers))]
    target = None
    for register, (a, b) in zip(registers, places, strict=True):
        if not is_load:
            block.compute(STORES[size], a, b, register)
            continue
        value = block.compute(LOADS[size], a, b)
        if i.name in ("ldrsb", "ldrsh"):
            value = block.bits(value, 0, 8 * size, is_signed=True)
        if register == PC:
            target = value
        else:
            block.assign(register, value)
    if new_base is not None:
        block.assign(base, new_base)
    if target is not None:
        block.jump(target)


def _single(i: Instruction) -> None:
    where = next(index for index, text in enumerate(i.operands) if text.startswith("["))
    registers = [word for name in i.operands[:where] for word in words_of(name)]
    base, offset = _place(i, i.operands[where])
    new_base = None
    if i.operands[where].endswith("!"):
        new_base = i.block.compute(Op.ADD, base, offset)
    elif i.operands[where + 1 :]:
        new_base = i.block.compute(Op.ADD, base, i.read(-1))
    _transfer(i, registers, (base, offset), new_base)


def _multiple(i: Instruction) -> None:
    names = i.operands[-1].strip("{}").split(", ")
    registers = [word for name in names for word in words_of(name)]
    pointer = i.operands[0] if len(i.operands) == 2 else "sp!"
    base, descends = REGISTERS[pointer.rstrip("!")], i.name.endswith(("db", "push"))
    step = i.block.constant((-4 if descends else 4) * len(registers))
    new_base = i.block.compute(Op.ADD, base, step) if pointer.endswith("!") else None
    _transfer(i, registers, (base, step if descends else i.block.constant(0)), new_base)


def _move_with_fpu(i: Instruction) -> None:
    if i.operands[1].startswith("#"):
        is_double = i.operands[0].startswith("d")
        data = struct.pack("<d" if is_double else "<f", float(i.operands[1][1:]))
        constants = [i.block.constant(word) for (word,) in struct.iter_unpack("<I", data)]
        words = [*words_of(i.operands[0]), *constants]
    else:
        words = [word for name in i.operands for word in words_of(name)]
    half = len(words) // 2
    for target, source in zip(words[:half], words[half:], strict=True):
        i.block.assign(target, source)


def _jump(i: Instruction) -> None:
    target = i.block.compute(Op.MOVE, i.read(0))
    if i.name in ("bl", "blx"):
        i.block.assign(LR, i.block.constant(i.following | 1))
    i.block.jump(target)


def _branch(i: Instruction) -> None:
    if i.name in ("cbz", "cbnz"):
        is_zero = i.block.with_constant(Op.EQUAL, i.read(0), 0)
        is_taken = is_zero if i.name == "cbz" else i.block.is_not(is_zero)
    else:
        is_taken = condition_holds(i.block, i.name[1:])
    i.block.branch(is_taken, number(i.operands[-1]), i.following)


def _jump_by_table(i: Instruction) -> None:
    block, (table, index) = i.block, _place(i, i.operands[0])
    if i.operands[0].startswith("[pc"):
        table = block.constant(i.following)
    entry = block.compute(LOADS[_SIZES[i.name[-1]]], table, index)
    block.jump(block.compute(Op.ADD_THREE, entry, entry, block.constant(i.following)))


_NAMES: dict[Meaning, str] = {
    _single: "ldr ldrb ldrh ldrsb ldrsh ldrd str strb strh strd vldr vstr",
    _multiple: "ldm ldmdb stm stmdb push pop vldmia vldmdb vstmia vstmdb vpush vpop",
    _move_with_fpu: "vmov",
    _jump: "b bl bx blx",
    _branch: "cbz cbnz " + " ".join(f"b{condition}" for condition in CONDITIONS[:-1]),
    _jump_by_table: "tbb tbh",
    lambda _: None: "nop pld",
}
TRANSFERS = {name: meaning for meaning, names in _NAMES.items() for name in names.split()}
