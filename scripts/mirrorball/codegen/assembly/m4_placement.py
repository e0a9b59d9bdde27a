"""Places Cortex-M4's loads and stores, by seeded simulated annealing.

Under the strict rules a run of loads costs one cycle more than its length. A store costs one more
if a load follows it, and so does an access whose address the instruction before wrote.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_FURTHEST_MOVE = 24
_HOTTEST = 0.1


@dataclass(frozen=True)
class Instruction:
    text: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]

    @property
    def kind(self) -> str:
        return self.text.partition(" ")[0]


class _Node:
    """An instruction, whose sets of values are masks of bits."""

    def __init__(self, instruction: Instruction, bits: dict[str, int]) -> None:
        def mask(names: Sequence[str]) -> int:
            return sum({bits.setdefault(name, 1 << len(bits)) for name in names})

        self.instruction = instruction
        self.is_load, self.is_store = instruction.kind == "ldr", instruction.kind == "str"
        self.reads, self.writes = mask(instruction.reads), mask(instruction.writes)
        base, _, offset = instruction.text.partition("[")[2].partition(",")
        self.base = mask([base]) if base else 0
        # Stack slots are told apart. Two elements are the same or apart, so their words are too.
        place = mask([f"{base == 'sp'}{offset}"]) if base else 0
        self._needs = self.reads | place
        self._changes = self.writes | (place if self.is_store else 0)

    def commutes(self, other: "_Node") -> bool:
        return not (self._changes & (other._needs | other._changes) or other._changes & self._needs)

    def live_before(self, live_after: int) -> int:
        return live_after & ~self.writes | self.reads


def _penalty(first: _Node, second: _Node) -> int:
    starts_run = second.is_load and not first.is_load
    return starts_run + (first.is_store and second.is_load) + bool(first.writes & second.base)


class _Order:
    def __init__(self, nodes: list[_Node], registers: int) -> None:
        self.nodes, self._registers = nodes, registers
        self._live = [0] * len(nodes)  # after each
        self._update_live(0, len(nodes) - 1)

    def _update_live(self, first: int, last: int) -> None:
        for index in range(last, first, -1):
            self._live[index - 1] = self.nodes[index].live_before(self._live[index])

    def _fits(self, node: _Node, live_after: int) -> bool:
        return (live_after | node.writes).bit_count() <= self._registers

    def _places(self, index: int) -> Iterator[tuple[int, _Node, _Node]]:
        """Each index that the node could move to, with its neighbours there."""
        nodes, moving = self.nodes, self.nodes[index]
        yield index, nodes[index - 1], nodes[index + 1]
        live = self._live[index]
        for at in range(index - 1, max(index - _FURTHEST_MOVE, 0), -1):
            if not (moving.commutes(nodes[at]) and self._fits(nodes[at], live)):
                break
            live = nodes[at].live_before(live)
            if not self._fits(moving, live):
                break
            yield at, nodes[at - 1], nodes[at]
        for at in range(index + 1, min(index + _FURTHEST_MOVE, len(nodes) - 1)):
            between = moving.live_before(self._live[at])
            fits = self._fits(nodes[at], between) and self._fits(moving, self._live[at])
            if not (fits and moving.commutes(nodes[at])):
                break
            yield at, nodes[at], nodes[at + 1]

    def move(self, moving: _Node, chance: random.Random, odds: Sequence[float]) -> None:
        """`odds` has how likely a place is, by its cost."""
        index = self.nodes.index(moving)
        places, weights = [], []
        for at, before, after in self._places(index):
            cost = _penalty(before, moving) + _penalty(moving, after) - _penalty(before, after)
            places.append(at)
            weights.append(odds[cost + 3])
        (at,) = chance.choices(places, weights)
        first, last = sorted((index, at))
        self.nodes.insert(at, self.nodes.pop(index))
        self._update_live(first, last)


def placed(code: Sequence[Instruction], registers: int, effort: int) -> list[Instruction]:
    """Only loads, stores and constants move, each `effort` times. The last instruction stays."""
    bits: dict[str, int] = {}
    entry = Instruction("sub sp", (), ("sp",))
    order = _Order([_Node(each, bits) for each in (entry, *code)], registers)
    kinds = ("ldr", "str", "mov")
    movable = [node for node in order.nodes[1:-1] if node.instruction.kind in kinds]
    chance = random.Random(0)
    for step in range(effort):
        rarity = _HOTTEST * (1 - step / effort) ** 3  # of a place that costs one cycle more
        odds = [rarity**cost for cost in range(10)]
        for node in movable:
            order.move(node, chance, odds)
    return [node.instruction for node in order.nodes[1:]]
