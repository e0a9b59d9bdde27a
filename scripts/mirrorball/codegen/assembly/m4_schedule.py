"""Turns straight-line code on named values into Cortex-M4 instructions.

Where registers run out, the value whose next use is furthest is spilled. Loads and stores are then
placed for the strict timing rules (m4_placement), and only after that are registers chosen.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from .m4_placement import Instruction, placed

ALL_REGISTERS = (*(f"r{number}" for number in range(13)), "lr")
NOTE = " @ "  # between an instruction and its note, which may name no value
_VALUE = re.compile(r"\$\w+")
_SLOT = re.compile(r"%\w+")
_WRITTEN = {"str": 0, "cmp": 0, "bx": 0, "umull": 2, "umaal": 2}
_MAY_BE_NARROW = re.compile(r"(adds?|subs|cmp|ldr|str) |(adcs|sbcs) [^#]*$")
_NARROW_ACCESS = re.compile(r"(ldr|str) r[0-7], \[(r[0-7]|sp), #\d+\]")


def _parse(text: str) -> Instruction:
    mnemonic, _, rest = text.partition(" ")
    names = _VALUE.findall(rest)
    written = _WRITTEN.get(mnemonic, 1)
    reads = names if mnemonic == "umaal" else names[written:]
    return Instruction(text, tuple(reads), tuple(names[:written]))


@dataclass(frozen=True)
class Code:
    lines: list[str]
    end_of_slots: int


class Program:
    """Instructions are written with $names for registers, and always with all their operands."""

    def __init__(self) -> None:
        self._code: list[Instruction] = []

    def __call__(self, *instructions: str) -> None:
        self._code += map(_parse, instructions)

    def note(self, text: str) -> None:
        """Says what holds after the last instruction, which must not be a load or a store."""
        last = self._code[-1]
        self._code[-1] = replace(last, text=f"{last.text}{NOTE}{text}")

    def compile(
        self,
        arguments: Mapping[str, str],
        available: Sequence[str] = ALL_REGISTERS,
        *,
        first_slot: int = 0,
        effort: int = 100,
    ) -> Code:
        """`arguments` has the register in which each value arrives. The last line stays last."""
        spilled = _Spiller(self._code, list(arguments), len(available)).run()
        code = placed(spilled, len(available), effort)
        registers = _assigned([(i.reads, i.writes) for i in code], arguments, available)
        slots = _assigned(
            list(map(_slots_of, code)), {}, [str(first_slot + 4 * n) for n in range(99)]
        )
        lines = [
            _SLOT.sub(lambda m: slots[m[0]], _VALUE.sub(lambda m: registers[m[0]], each.text))
            for each in code
        ]
        return Code(lines, max((int(at) + 4 for at in slots.values()), default=first_slot))


def _slots_of(instruction: Instruction) -> tuple[Sequence[str], Sequence[str]]:
    slots = _SLOT.findall(instruction.text)
    return ((), slots) if instruction.kind == "str" else (slots, ())


class _Spiller:
    """Gives each stay of a value in a register a name of its own."""

    def __init__(self, code: list[Instruction], arguments: list[str], registers: int) -> None:
        self._code, self._registers = code, registers
        self._held = {value: value for value in arguments}
        self._slots: dict[str, str] = {}
        self._numbers = count()
        self._output: list[Instruction] = []

    def _next_read(self, value: str, start: int) -> int | None:
        for index in range(start, len(self._code)):
            if value in self._code[index].reads:
                return index
            if value in self._code[index].writes:
                break
        return None

    def _hold(self, value: str, now: int, protected: Sequence[str]) -> str:
        while len(self._held) >= self._registers:
            candidates = [each for each in self._held if each not in protected]
            victim = max(candidates, key=lambda each: self._next_read(each, now) or 0)
            stay = self._held.pop(victim)
            if victim not in self._slots:
                self._slots[victim] = f"%{next(self._numbers)}"
                self._output.append(_parse(f"str {stay}, [sp, #{self._slots[victim]}]"))
        self._held[value] = f"{value}_{next(self._numbers)}"
        return self._held[value]

    def _release_dead(self, values: Sequence[str], now: int) -> None:
        for value in values:
            if self._next_read(value, now + 1) is None:
                self._held.pop(value, None)
                self._slots.pop(value, None)

    def run(self) -> list[Instruction]:
        for now, each in enumerate(self._code):
            for value in each.reads:
                if value not in self._held:
                    stay = self._hold(value, now, each.reads)
                    self._output.append(_parse(f"ldr {stay}, [sp, #{self._slots[value]}]"))
            read = [self._held[value] for value in each.reads]
            self._release_dead([value for value in each.reads if value not in each.writes], now)
            for value in each.writes:
                self._slots.pop(value, None)
                if each.kind != "umaal":  # which alone must write where it reads
                    self._held.pop(value, None)
                    self._hold(value, now, each.writes)
            written = [self._held[value] for value in each.writes]
            names = iter(read if each.kind == "umaal" else written + read)
            self._output.append(_parse(_filled(each.text, names)))
            self._release_dead(each.writes, now)
        return self._output


def _filled(text: str, names: Iterator[str]) -> str:
    return _VALUE.sub(lambda _: next(names), text)


def _assigned(
    uses: Sequence[tuple[Sequence[str], Sequence[str]]],
    given: Mapping[str, str],
    places: Sequence[str],
) -> dict[str, str]:
    """The first free place for each name, from what each instruction reads and writes."""
    last_use = {name: now for now, (reads, writes) in enumerate(uses) for name in (*reads, *writes)}
    chosen, live = dict(given), set(given)
    for now, (_, writes) in enumerate(uses):
        live = {name for name in live if last_use[name] > now or name in writes}
        for name in writes:
            if name not in live:
                taken = {chosen[each] for each in live}
                chosen[name] = next(place for place in places if place not in taken)
                live.add(name)
    return chosen


def aligned(lines: Sequence[str], start: int = 0) -> list[str]:
    """Chooses widths, so that no 32-bit load in a run straddles a word. `start` is an offset."""
    kinds = [line.partition(" ")[0] for line in lines]
    is_narrow = [bool(_NARROW_ACCESS.fullmatch(line)) for line in lines]
    offset, last_narrow = start, None
    for index, kind in enumerate(kinds):
        is_in_run = kind == "ldr" and kinds[max(index - 1, 0) : index + 2].count("ldr") > 1
        if is_narrow[index]:
            offset, last_narrow = offset + 2, index
        elif is_in_run and offset % 4 and last_narrow is not None:
            is_narrow[last_narrow], offset = False, 0
    return [
        line.replace(" ", ".w ", 1) if _MAY_BE_NARROW.match(line) and not narrow else line
        for line, narrow in zip(lines, is_narrow, strict=True)
    ]
