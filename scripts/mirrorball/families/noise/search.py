"""Finds the cheapest patterns for which Coq's checker accepts some claims.

This only selects. What it selects is then analysed like any other pattern.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count, product

from mirrorball.model.search import Bounds
from mirrorball.provers.coq import check_theorems
from mirrorball.roles.primitives import CIPHERTEXT
from mirrorball.support.errors import CheckFailedError
from mirrorball_ref.catalogue import HFS_NAMES, NAMES, PQ_NAMES, named_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.layout import layout_of
from mirrorball_ref.pattern import Pattern, Role

from .claims import (
    BREAK_CLAIMS,
    HIDING_LEVELS,
    PAYLOAD_CLAIMS,
    REPLY_CLAIMS,
    hiding_claim_id,
    outlines,
    payload_claim_id,
    transport_claim_id,
)
from .coq_terms import coq_goal, coq_header, coq_list, coq_script
from .enumeration import valid_patterns
from .goals import Goal
from .lowering import script_of
from .protocol import PatternProtocol
from .questions import named_goal
from .script import Script

_LINES_IN_A_LIST = 200  # Coq reads one long list far more slowly than several short ones


def searchable_claims(bounds: Bounds) -> list[str]:
    names = []
    for with_psk in (False, True):
        for name in (*PAYLOAD_CLAIMS, *BREAK_CLAIMS):
            if with_psk or name != "no-reflection":
                names += [transport_claim_id(role, name, with_psk) for role in Role]
                names += [
                    payload_claim_id(n + 1, name, with_psk) for n in range(bounds.messages + 2)
                ]
        replies = product(range(3, bounds.messages + 3), REPLY_CLAIMS)
        names += [payload_claim_id(*each, with_psk) for each in replies]
        names += [hiding_claim_id(*each, with_psk) for each in product(Role, HIDING_LEVELS)]
    return names


class PatternSearch:
    def __init__(
        self, required: Sequence[str], bounds: Bounds, dialect: Dialect, by_bytes: bool
    ) -> None:
        self._by_bytes = by_bytes
        self._required = required
        self._dialect = dialect
        self._met: set[frozenset[str]] = set()  # the sets of claims that some pattern has
        self.tried = 0
        found: list[Script] = []
        for length in range(1, bounds.messages + 1):
            found += self._cheapest(valid_patterns(length, bounds), found)
        if by_bytes:
            found.sort(key=lambda each: self._bytes(each.pattern))
        self.protocols = [PatternProtocol(pattern, dialect) for pattern in _named(found)]

    def conflicts(self) -> Iterator[tuple[str, ...]]:
        """The least sets of the required claims that no pattern has."""
        least: list[set[str]] = []
        for size in range(1, len(self._required) + 1):
            for claims in combinations(self._required, size):
                wanted = set(claims)
                if not any(map(wanted.issuperset, least)) and not any(
                    map(wanted.issubset, self._met)
                ):
                    least.append(wanted)
                    yield claims

    def _cheapest(self, patterns: Iterator[Pattern], shorter: Sequence[Script]) -> list[Script]:
        """A longer pattern is of interest only if it is cheaper."""
        if shorter:
            to_beat = self._price(shorter[-1].pattern)
            patterns = (each for each in patterns if self._price(each) < to_beat)
        scripts = [script_of(pattern, self._dialect) for pattern in patterns]
        self.tried += len(scripts)
        met = _accepted(scripts, self._required) if scripts else []
        self._met.update(met)
        good = [
            each for each, its in zip(scripts, met, strict=True) if len(its) == len(self._required)
        ]
        prices = {each: (self._price(each.pattern), _operations(each.pattern)) for each in good}
        least = min(prices.values(), default=None)
        ties = {each: _keys(each) for each in good if prices[each] == least}
        needful = [each for each in ties if not any(keys < ties[each] for keys in ties.values())]
        return sorted(needful, key=lambda each: self._bytes(each.pattern))

    def _price(self, pattern: Pattern) -> int:
        return self._bytes(pattern) if self._by_bytes else _operations(pattern)

    def _bytes(self, pattern: Pattern) -> int:
        """From the reference, since most patterns are too dear to be worth lowering."""
        starts = (pattern.messages[: n + 1] for n in range(len(pattern.messages)))
        return sum(layout_of(pattern, self._dialect, each, False, 0).overhead for each in starts)


def _operations(pattern: Pattern) -> int:
    """DHs and encapsulations."""
    return sum(t.is_dh or t.is_kem for message in pattern.messages for t in message.tokens)


def _keys(script: Script) -> set[tuple[Role, str]]:
    held = ((role, *each) for role in Role for each in script.keys[role].items())
    return {(role, name) for role, name, term in held if term.sort is not CIPHERTEXT}


def _named(scripts: Sequence[Script]) -> Iterator[Pattern]:
    named = map(named_pattern, (*NAMES, *HFS_NAMES, *PQ_NAMES))
    catalogue = {(each.pre_messages, each.messages): each.name for each in named}
    numbers = count(1)
    for pattern in (script.pattern for script in scripts):
        name = catalogue.get((pattern.pre_messages, pattern.messages))
        yield replace(pattern, name=name or f"Found{next(numbers)}")


def _required_goals(script: Script, required: Sequence[str]) -> Iterator[tuple[str, list[Goal]]]:
    """For each of the claims or goals that the script has."""
    claims = {name: each for each in outlines(script) for name in (each.id, each.alias)}
    for name in required:
        if name in claims:
            yield name, list(claims[name].goals(script))
        elif goal := named_goal(script, name):
            yield name, [goal]


def _accepted(scripts: Sequence[Script], required: Sequence[str]) -> list[frozenset[str]]:
    """For each script, the required claims that it has and that the checker accepts."""
    names: dict[str, str] = {}  # most patterns ask the same goals, which are then written once
    lines, asked = [], []
    for script in scripts:
        goals = dict(_required_goals(script, required))
        terms = coq_list(coq_list(coq_goal(script, goal) for goal in its) for its in goals.values())
        lines.append(f"screen ({coq_script(script)}) {names.setdefault(terms, f'g{len(names)}')}")
        asked.append(list(goals))
    text = coq_header(scripts[0]) + "Set Printing Depth 1000000.\n"
    text += "Definition screen sc := map (forallb (check sc)).\n"
    text += "".join(
        f"Definition {names[terms]} : list (list goal) := {terms}.\n" for terms in names
    )
    for start in range(0, len(lines), _LINES_IN_A_LIST):
        text += f"Eval vm_compute in {coq_list(lines[start : start + _LINES_IN_A_LIST])}.\n"
    marks = re.findall("true|false", check_theorems(text, []))
    if len(marks) != sum(map(len, asked)):
        raise CheckFailedError("Coq's results do not match the patterns that it was given")
    remaining = iter(marks)
    return [frozenset(name for name in its if next(remaining) == "true") for its in asked]
