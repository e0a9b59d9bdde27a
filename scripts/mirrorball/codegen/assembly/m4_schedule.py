"""Turns straight-line code on named values into Cortex-M4 instructions.

Registers are allocated by spilling the value whose next use is furthest. Loads and stores are then
moved so that they pipeline: a run of loads costs one cycle extra, unless a store follows it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

ALL_REGISTERS = (*(f"r{number}" for number in range(13)), "lr")
# For a routine that saves nothing.
SCRATCH_REGISTERS = tuple(name for name in ALL_REGISTERS if name not in ("r7", "lr"))
_REGISTER = re.compile(r"\b(?:r\d+|lr)\b")
_VALUE = re.compile(r"\$\w+")
NOTE = " @ "  # between an instruction and its note, which may name no register


@dataclass(frozen=True)
class _Instruction:
    text: str
    reads: frozenset[str]
    writes: frozenset[str]

    @property
    def kind(self) -> str:
        return self.text.partition(" ")[0]

    @property
    def place(self) -> str:
        """Stack slots are told apart. Any two pointers may be equal."""
        address = self.text[self.text.index("[") :]
        return address if address.startswith("[sp") else "elsewhere"


def _parse(text: str, operand: re.Pattern[str]) -> _Instruction:
    mnemonic, _, rest = text.partition(" ")
    names = operand.findall(rest)
    written = {"str": 0, "cmp": 0, "umull": 2, "umaal": 2}.get(mnemonic, 1)
    reads = names if mnemonic == "umaal" else names[written:]
    return _Instruction(text, frozenset(reads), frozenset(names[:written]))


class Program:
    """Instructions are written with $names for registers, and always with all their operands."""

    def __init__(self) -> None:
        self._code: list[_Instruction] = []

    def __call__(self, *instructions: str) -> None:
        self._code += (_parse(text, _VALUE) for text in instructions)

    def note(self, text: str) -> None:
        """Says what holds after the last instruction, which must not be a load or a store."""
        last = self._code[-1]
        self._code[-1] = replace(last, text=f"{last.text}{NOTE}{text}")

    def compile(
        self, arguments: Sequence[str], available: Sequence[str], first_slot: int = 0
    ) -> tuple[list[str], int]:
        """The instructions, and where their stack slots end. `arguments` arrive from r0 up."""
        allocator = _Allocator(self._code, arguments, available, first_slot)
        code = _pipelined([_parse(text, _REGISTER) for text in allocator.run()])
        return [each.text for each in code], allocator.end_of_slots


class _Allocator:
    def __init__(
        self,
        code: list[_Instruction],
        arguments: Sequence[str],
        available: Sequence[str],
        first_slot: int,
    ) -> None:
        self._code = code
        self._held = {value: f"r{number}" for number, value in enumerate(arguments)}
        # Taking the register that has been free longest leaves loads the most room to move.
        self._free = [name for name in available if name not in self._held.values()]
        self._slots: dict[str, int] = {}
        self._first_slot = self.end_of_slots = first_slot
        self._output: list[str] = []

    def _next_read(self, value: str, start: int) -> int | None:
        for index in range(start, len(self._code)):
            if value in self._code[index].reads:
                return index
            if value in self._code[index].writes:
                break
        return None

    def _take(self, now: int, protected: frozenset[str]) -> str:
        if self._free:
            return self._free.pop(0)
        candidates = [value for value in self._held if value not in protected]
        victim = max(candidates, key=lambda value: self._next_read(value, now) or 0)
        if victim not in self._slots:
            slot = self._first_slot
            while slot in self._slots.values():
                slot += 4
            self._slots[victim] = slot
            self.end_of_slots = max(self.end_of_slots, slot + 4)
            self._output.append(f"str {self._held[victim]}, [sp, #{slot}]")
        return self._held.pop(victim)

    def _release_dead(self, values: frozenset[str], now: int) -> None:
        for value in sorted(values):
            if self._next_read(value, now + 1) is None:
                self._free.append(self._held.pop(value))
                self._slots.pop(value, None)

    def run(self) -> list[str]:
        for now, instruction in enumerate(self._code):
            used = instruction.reads | instruction.writes
            for value in sorted(instruction.reads - self._held.keys()):
                self._held[value] = self._take(now, used)
                self._output.append(f"ldr {self._held[value]}, [sp, #{self._slots[value]}]")
            names = dict(self._held)
            self._release_dead(instruction.reads - instruction.writes, now)
            for value in sorted(instruction.writes):
                if value not in self._held:
                    names[value] = self._held[value] = self._take(now, instruction.writes)
                self._slots.pop(value, None)
            self._output.append(_substituted(instruction.text, names))
            self._release_dead(instruction.writes, now)
        return self._output


def _substituted(text: str, names: dict[str, str]) -> str:
    return _VALUE.sub(lambda match: names[match[0]], text)


def _commute(memory: _Instruction, other: _Instruction) -> bool:
    if memory.writes & (other.reads | other.writes) or memory.reads & other.writes:
        return False
    kinds = {memory.kind, other.kind}
    return not (kinds <= {"ldr", "str"} and "str" in kinds and memory.place == other.place)


def _saving(first: _Instruction, second: _Instruction) -> int:
    """An address cannot come from the load just before it."""
    if first.kind != "ldr" or second.kind not in ("ldr", "str"):
        return 0
    return int(not any(f"[{name}," in second.text for name in first.writes))


def _pipelined(code: list[_Instruction]) -> list[_Instruction]:
    """Moves one load or store at a time to its best place. Among equals a load goes earliest, which
    lets two runs of loads merge."""
    edge = _Instruction("nop", frozenset(), frozenset())
    code = [edge, *code, edge]
    for _ in range(4):
        for moving in [each for each in code if each.kind in ("ldr", "str")]:
            first = last = next(i for i, each in enumerate(code) if each is moving)
            del code[first]
            while first > 1 and _commute(moving, code[first - 1]):
                first -= 1
            while last < len(code) - 1 and _commute(moving, code[last]):
                last += 1
            gains = {
                at: _saving(code[at - 1], moving)
                + _saving(moving, code[at])
                - _saving(code[at - 1], code[at])
                for at in range(first, last + 1)
            }
            code.insert(max(gains, key=gains.__getitem__), moving)
    return code[1:-1]
