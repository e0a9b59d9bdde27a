"""Looks in the simulator for an input on which a routine that was not proved goes wrong."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mirrorball.support.errors import CheckFailedError
from mirrorball.targets.machine import Machine

from .routines import Routine

PRIME = 2**255 - 19
_TRIES = 2000
_BYTES = 32
_ARITHMETIC: dict[str, Callable[[int, int], tuple[int, ...]]] = {
    "add": lambda a, b: (a + b,),
    "add_twice": lambda a, b: (2 * a + b,),
    "sub": lambda a, b: (a - b,),
    "add_sub": lambda a, b: (a + b, a - b),
    "mul": lambda a, b: (a * b,),
    "square": lambda a, _: (a * a,),
    "mul_a24_add": lambda a, b: (121666 * a + b,),
}
_IN_PLACE: dict[str, Callable[[int, int], tuple[int, ...]]] = {
    "butterfly": lambda a, b: (a + b, a - b),
    "sub_a24_add": lambda a, b: (a - b, 121666 * (a - b) + b),
}


@dataclass(frozen=True)
class Counterexample:
    inputs: dict[str, int]
    fault: str


def _elements(generator: random.Random) -> Iterator[int]:
    """Mostly runs of ones and zeros, along which a carry travels."""
    while True:
        width = generator.choice((16, 32, 64, 128, 256))
        top = 2**width
        value = 0
        for _ in range(256 // width):
            small = generator.randrange(40)
            limbs = (0, top - 1, small, top - 1 - small, top // 2 - 1, generator.randrange(top))
            value = value << width | generator.choice(limbs)
        yield value


class _Trial:
    """Elements lie in numbered slots, at the start of the free memory."""

    def __init__(self, machine: Machine, routine: Routine) -> None:
        self._machine, self._routine = machine, routine
        self._generator = random.Random(0)
        self._elements = _elements(self._generator)
        self.inputs: dict[str, int] = {}

    def _address(self, slot: int) -> int:
        return -(-self._machine.image.symbols["stack_limit"] // 4) * 4 + _BYTES * slot

    def _fill(self, slot: int, name: str) -> int:
        value = self.inputs[name] = next(self._elements)
        self._machine.write(self._address(slot), value.to_bytes(_BYTES, "little"))
        return value

    def _read(self, slot: int) -> int:
        return int.from_bytes(self._machine.read(self._address(slot), _BYTES), "little")

    def _arithmetic(self) -> bool:
        a = self._fill(1, "a")
        b = 0 if self._routine.contract == "square" else self._fill(2, "b")
        self._machine.call_briefly(self._routine.symbol, [self._address(n) for n in range(4)])
        results = zip((0, 3), _ARITHMETIC[self._routine.contract](a, b), strict=False)
        return all((self._read(slot) - right) % PRIME == 0 for slot, right in results)

    def _in_place(self) -> bool:
        results = _IN_PLACE[self._routine.contract](self._fill(0, "a"), self._fill(1, "b"))
        self._machine.call_briefly(self._routine.symbol, [self._address(0), self._address(1)])
        return all((self._read(slot) - right) % PRIME == 0 for slot, right in enumerate(results))

    def _square_either(self) -> bool:
        entries = [self._fill(1, "a"), self._fill(2, "b")]
        bit = self.inputs["bit"] = self._generator.randrange(2)
        self._machine.call_briefly(self._routine.symbol, [*map(self._address, range(3)), bit])
        return (self._read(0) - entries[bit] ** 2) % PRIME == 0

    def _reduction(self) -> bool:
        a = self._fill(0, "a")
        self._machine.call_briefly(self._routine.symbol, [self._address(0)])
        return self._read(0) == a % PRIME

    def _choice(self, name: str, entries: list[int]) -> bool:
        chosen = self.inputs[name] = self._generator.randrange(len(entries))
        arguments = [self._address(0), self._address(1), chosen]
        self._machine.call_briefly(self._routine.symbol, arguments)
        return self._read(0) == entries[chosen]

    def _limbs(self) -> bool:
        a, b = (next(self._elements) % 2**16 for _ in "ab")
        self.inputs.update(a=a, b=b)
        low, high, *_ = self._machine.call_briefly(self._routine.symbol, [a, b])
        return low + (high << 16) == a * b

    def is_right(self) -> bool:
        match self._routine.contract:
            case "select":
                return self._choice("bit", [self._fill(0, "out"), self._fill(1, "a")])
            case "lookup":
                return self._choice("index", [self._fill(1 + n, f"column[{n}]") for n in range(8)])
            case "reduce":
                return self._reduction()
            case "multiply_limbs":
                return self._limbs()
            case "square_either":
                return self._square_either()
            case name if name in _IN_PLACE:
                return self._in_place()
            case _:
                return self._arithmetic()


def find_counterexample(
    machine: Machine, routine: Routine, tries: int = _TRIES
) -> Counterexample | None:
    """For a field routine, with arguments that do not alias. That there is none proves nothing."""
    trial = _Trial(machine, routine)
    for _ in range(tries):
        try:
            if not trial.is_right():
                return Counterexample(trial.inputs, "the result is wrong")
        except CheckFailedError as error:
            return Counterexample(trial.inputs, str(error))
    return None
