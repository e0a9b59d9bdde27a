"""The micro-operations that core/audit/tracker.c runs, and a block of them under construction.

Each works on 32-bit slots. A slot is a register, a flag, a temporary or a constant.
"""

from enum import IntEnum, IntFlag, auto
from typing import NamedTuple, NewType

Slot = NewType("Slot", int)
REGISTER_SLOTS, FIRST_CONSTANT = 128, 1024  # temporaries lie between
_NOTHING = Slot(REGISTER_SLOTS - 1)  # for an operand or a result that an operation lacks
WORD_MASK = 0xFFFF_FFFF


class Op(IntEnum):
    MOVE = 0
    AND = auto()
    OR = auto()
    XOR = auto()
    ADD = auto()
    SUBTRACT = auto()
    ADD_THREE = auto()
    CARRY = auto()  # out of a + b + c
    OVERFLOW = auto()  # whether the signed sum of a and b, which came to c, overflowed
    LESS = auto()  # unsigned
    EQUAL = auto()
    SELECT = auto()  # a if c, else b
    SHIFT_LEFT = auto()  # each shift may be by 32 or more
    SHIFT_RIGHT = auto()
    SHIFT_SIGNED = auto()
    MULTIPLY = auto()
    MULTIPLY_HIGH = auto()  # unsigned
    DIVIDE = auto()  # unsigned, and 0 for a divisor of 0
    LEADING_ZEROS = auto()
    DECLASSIFY = auto()
    # The rest do more than give a result.
    LOAD_1 = auto()  # from a + b
    LOAD_2 = auto()
    LOAD_4 = auto()
    STORE_1 = auto()  # c, to a + b
    STORE_2 = auto()
    STORE_4 = auto()
    JUMP_IF = auto()  # to b, if a
    CHECK = auto()  # reports the leak c, if a or b is secret
    PAUSE = auto()  # returns to Python, which may go on from a


LOADS = {1: Op.LOAD_1, 2: Op.LOAD_2, 4: Op.LOAD_4}
STORES = {1: Op.STORE_1, 2: Op.STORE_2, 4: Op.STORE_4}


class Leak(IntFlag):
    BRANCH = 1
    ADDRESS = 2
    VARIABLE_TIME = 4
    HELPER = 8


class Operation(NamedTuple):
    code: Op
    out: Slot
    a: Slot
    b: Slot
    c: Slot
    address: int


class Block:
    """Straight-line code, with exits. All of a program's blocks share the two tables."""

    def __init__(self, constants: dict[int, Slot], conditions: dict[int, tuple[str, ...]]) -> None:
        self.conditions = conditions  # what is left of one of Thumb's `it` blocks, by address
        self.operations: list[Operation] = []
        self.has_ended = False
        self._constants = constants
        self._address = 0
        self._next_temporary = REGISTER_SLOTS

    def begin_instruction(self, address: int) -> None:
        self._address, self._next_temporary = address, REGISTER_SLOTS

    def constant(self, value: int) -> Slot:
        unused = Slot(FIRST_CONSTANT + len(self._constants))
        return self._constants.setdefault(value & WORD_MASK, unused)

    def compute(self, code: Op, a: Slot, b: Slot = _NOTHING, c: Slot = _NOTHING) -> Slot:
        out = Slot(self._next_temporary)
        self._next_temporary += 1
        self.operations.append(Operation(code, out, a, b, c, self._address))
        return out

    def with_constant(self, code: Op, a: Slot, value: int) -> Slot:
        return self.compute(code, a, self.constant(value))

    def assign(self, register: Slot, value: Slot) -> None:
        operation = Operation(Op.MOVE, register, value, _NOTHING, _NOTHING, self._address)
        self.operations.append(operation)

    def jump_if(self, condition: Slot, target: Slot) -> None:
        self.compute(Op.JUMP_IF, condition, target)

    def jump(self, target: Slot) -> None:
        self.jump_if(self.constant(1), target)
        self.has_ended = True

    def branch(self, condition: Slot, taken: int, otherwise: int) -> None:
        self.jump_if(condition, self.constant(taken))
        self.jump(self.constant(otherwise))

    def check(self, leak: Leak, a: Slot, b: Slot = _NOTHING) -> None:
        self.compute(Op.CHECK, a, b, self.constant(leak))

    def complement(self, a: Slot) -> Slot:
        return self.with_constant(Op.XOR, a, WORD_MASK)

    def is_not(self, truth: Slot) -> Slot:
        return self.with_constant(Op.XOR, truth, 1)

    def bits(self, a: Slot, lowest: int, width: int, *, is_signed: bool = False) -> Slot:
        if is_signed:
            on_top = self.with_constant(Op.SHIFT_LEFT, a, 32 - lowest - width)
            return self.with_constant(Op.SHIFT_SIGNED, on_top, 32 - width)
        low = self.with_constant(Op.SHIFT_RIGHT, a, lowest) if lowest else a
        return low if lowest + width == 32 else self.with_constant(Op.AND, low, 2**width - 1)

    def multiply_high(self, a: Slot, b: Slot, a_is_signed: bool, b_is_signed: bool) -> Slot:
        high = self.compute(Op.MULTIPLY_HIGH, a, b)
        for factor, other, is_signed in ((a, b, a_is_signed), (b, a, b_is_signed)):
            if is_signed:  # a negative factor was taken to be 2^32 more than it is
                excess = self.compute(Op.AND, self._sign_mask(factor), other)
                high = self.compute(Op.SUBTRACT, high, excess)
        return high

    def divide(self, a: Slot, b: Slot, is_signed: bool) -> Slot:
        """Its time depends on its operands on every processor."""
        self.check(Leak.VARIABLE_TIME, a, b)
        if not is_signed:
            return self.compute(Op.DIVIDE, a, b)
        sizes = (self._negated_if(each, self._sign_mask(each)) for each in (a, b))
        quotient = self.compute(Op.DIVIDE, *sizes)
        return self._negated_if(quotient, self._sign_mask(self.compute(Op.XOR, a, b)))

    def _sign_mask(self, a: Slot) -> Slot:
        return self.with_constant(Op.SHIFT_SIGNED, a, 31)

    def _negated_if(self, a: Slot, mask: Slot) -> Slot:
        return self.compute(Op.SUBTRACT, self.compute(Op.XOR, a, mask), mask)

    def as_helper(self) -> None:
        """A helper may move a secret, as memcpy does, but not compute on one.

        Whatever it does is blamed on its caller."""
        checked = []
        for operation in self.operations:
            if Op.MOVE < operation.code < Op.DECLASSIFY:
                leak = self.constant(Leak.HELPER)
                checked.append(Operation(Op.CHECK, _NOTHING, operation.a, operation.b, leak, 0))
            checked.append(operation._replace(address=0))
        self.operations = checked

    def simplified(self) -> list[Operation]:
        """Without results that nothing reads, which most flags are, and without needless moves."""
        kept: list[Operation] = []
        dead_registers: set[Slot] = set()
        live_temporaries: set[Slot] = set()
        move = None  # the next operation, if it is the last use of a temporary
        for operation in reversed(self.operations):
            code, out = operation.code, operation.out
            is_read = (
                out in live_temporaries if out >= REGISTER_SLOTS else out not in dead_registers
            )
            if not is_read and code < Op.LOAD_1:
                continue
            if move and move.a == out:
                kept[-1] = operation._replace(out=move.out)
            else:
                kept.append(operation)
            live_temporaries.discard(out)
            dead_registers.add(out)
            if code in (Op.JUMP_IF, Op.PAUSE):
                dead_registers.clear()
            inputs = {operation.a, operation.b, operation.c}
            is_last_use = REGISTER_SLOTS <= operation.a < FIRST_CONSTANT and (
                operation.a not in live_temporaries
            )
            move = kept[-1] if code is Op.MOVE and is_last_use else None
            live_temporaries |= inputs
            dead_registers -= inputs
        return kept[::-1]
