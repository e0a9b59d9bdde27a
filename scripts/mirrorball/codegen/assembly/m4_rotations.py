"""Rotations that are never executed: the barrel shifter lines up the other operand instead."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    """Its value is the register's, rotated left by `owed`."""

    register: str
    owed: int = 0

    def rotated(self, left: int) -> "Word":
        return Word(self.register, (self.owed + left) % 32)

    def seen_from(self, other: "Word") -> str:
        """As the second operand of an instruction whose first is `other`."""
        right = (other.owed - self.owed) % 32
        return f"{self.register}, ror #{right}" if right else self.register


def combine(
    emit: Callable[[str], None], mnemonic: str, target: str, first: Word, second: Word
) -> Word:
    emit(f"{mnemonic} {target}, {first.register}, {second.seen_from(first)}")
    return Word(target, first.owed)
