"""What is known of two runs with one key. proofs/jka/TwoRuns.v and Checker.v say the same.

A field is a point or a name as one run sees it, and the other run's are primed. H is the point
whose hash P1 is handed.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from itertools import combinations, product
from typing import NamedTuple

from mirrorball.families.agreement.goals import P1, P2, Likeness
from mirrorball.families.agreement.scenarios import KEYS, Scenario
from mirrorball_ref.jka.description import Description, Hash
from mirrorball_ref.pattern import Role

OWN, OTHER = "", "'"
POINTS = tuple(point + run for run in (OWN, OTHER) for point in ("S1", "E1", "S2", "E2"))
FIELDS = (*POINTS, "ID1", "ID2", "ID1'", "ID2'", "H", "H'")


class Kind(StrEnum):
    SAME = "Same"
    DIFFER = "Differ"
    UNLIKE = "Unlike"  # two lists of fields, with spaces between, differ somewhere
    BEFORE = "Before"  # u was fixed no later than v
    HIDES = "Hides"  # u was fixed while the key v was unseen
    LACKS = "Lacks"  # u does not depend on the key v
    KEY = "IsKey"  # an honest one
    SECRET = "IsSecret"
    ABSURD = "Absurd"


class Fact(NamedTuple):
    kind: Kind
    u: str = ""
    v: str = ""


ABSURD = Fact(Kind.ABSURD)
Rule = tuple[list[Fact], Fact]


def fields_of(each: Hash, run: str) -> list[str]:
    return [name + run for name in (["H"] if each.is_handed else each.inputs)]


@dataclass(frozen=True)
class State:
    canon: Mapping[str, str]  # one name for the fields that are the same
    facts: frozenset[Fact]  # by those names

    @staticmethod
    def of(facts: Iterable[Fact]) -> "State":
        return reduce(State.given, facts, State({u: u for u in ("", *FIELDS)}, frozenset()))

    def given(self, fact: Fact) -> "State":
        if fact.kind is not Kind.SAME:
            return State(self.canon, self.facts | {_renamed(fact, self.canon)})
        canon = self.canon
        for pair in zip(fact.u.split(), fact.v.split(), strict=True):
            first, last = sorted((canon[u] for u in pair), key=FIELDS.index)
            canon = {field: first if name == last else name for field, name in canon.items()}
        return State(canon, frozenset(_renamed(each, canon) for each in self.facts))

    def knows(self, fact: Fact) -> bool:
        kind, u, v = _renamed(fact, self.canon)
        match kind:
            case Kind.SAME:
                return u == v
            case Kind.DIFFER:
                is_mixed = u.startswith("ID") != v.startswith("ID")
                return is_mixed or (kind, u, v) in self.facts or (kind, v, u) in self.facts
            case Kind.UNLIKE:
                pairs = (
                    Fact(Kind.DIFFER, *pair) for pair in zip(u.split(), v.split(), strict=True)
                )
                return (
                    (kind, u, v) in self.facts
                    or (kind, v, u) in self.facts
                    or any(map(self.knows, pairs))
                )
            case Kind.BEFORE:
                return v in self._later(u)
            case Kind.ABSURD:
                irreflexive = (Kind.DIFFER, Kind.UNLIKE, Kind.HIDES, Kind.LACKS, Kind.ABSURD)
                return any(x == y and each in irreflexive for each, x, y in self.facts)
            case Kind.HIDES | Kind.LACKS | Kind.KEY | Kind.SECRET:
                return (kind, u, v) in self.facts

    def allows(self, fact: Fact) -> bool:
        """Whether it is known, or else can be assumed in one half of a split."""
        if fact.kind in (Kind.DIFFER, Kind.UNLIKE):
            return not self.knows(denial(fact))
        return self.knows(fact) or (fact.kind is Kind.BEFORE and not self.knows(denial(fact)))

    def _later(self, u: str) -> list[str]:
        reached = [u]
        for each in reached:
            steps = (y for kind, x, y in self.facts if x == each and kind is Kind.BEFORE)
            reached += [y for y in steps if y not in reached]
        return reached


def _renamed(fact: Fact, canon: Mapping[str, str]) -> Fact:
    kind, u, v = fact
    if u in canon:
        return Fact(kind, canon[u], canon[v])
    return Fact(kind, *(" ".join(canon[each] for each in side.split()) for side in (u, v)))


def denial(fact: Fact) -> Fact:
    return Fact(Kind.BEFORE if fact.kind is Kind.BEFORE else Kind.SAME, fact.v, fact.u)


class Seat(NamedTuple):
    """A party, as one of the two runs sees it."""

    static: str
    ephemeral: str
    name: str


def seat(role: Role, run: str) -> Seat:
    number = 1 if role is P1 else 2
    return Seat(f"S{number}{run}", f"E{number}{run}", f"ID{number}{run}")


@dataclass(frozen=True)
class Setting:
    scenario: Scenario
    other: Role
    unlike: Likeness | None  # which the runs are supposed to lack
    has_honest_peer: bool = True
    is_apart: bool = True  # the two runs have different ephemerals
    is_paired: bool = False  # the ephemeral that the victim received is from a run of its peer
    has_possession: bool = False

    @property
    def seats(self) -> tuple[Seat, Seat, Seat, Seat]:
        """The victim's and its peer's, then the other run's party's and its peer's."""
        own, other = self.scenario.victim, self.other
        return seat(own, OWN), seat(own.peer, OWN), seat(other, OTHER), seat(other.peer, OTHER)

    def owners(self, and_peer: bool) -> list[Seat]:
        own, peer, other, _ = self.seats
        return [own, other, peer] if and_peer else [own, other]

    def given(self, description: Description) -> Iterator[Fact]:
        own, peer, other, _ = self.seats
        statics = [each.static for each in self.owners(self.has_honest_peer)]
        ephemerals = [each.ephemeral for each in self.owners(self.scenario.is_honest)]
        yield from (Fact(Kind.SAME, item, item + OTHER) for item in description.bound)
        for role, run in ((self.scenario.victim, OWN), (self.other, OTHER)):
            if role is P2:
                yield Fact(Kind.SAME, f"H{run}", f"E2{run}")
        yield from (Fact(Kind.KEY, key) for key in (*statics, *ephemerals))
        yield from (Fact(Kind.DIFFER, *pair) for pair in product(statics, ephemerals))
        for key, field in zip(KEYS, (*own[:2], *peer[:2]), strict=True):
            if key in self.scenario.unleaked and field in (*statics, *ephemerals):
                yield Fact(Kind.SECRET, field)
        if self.scenario.is_hidden:
            yield from (
                Fact(each, peer.ephemeral, own.ephemeral) for each in (Kind.HIDES, Kind.BEFORE)
            )
        for applies, each in ((self.is_paired, peer), (self.is_apart, other)):
            if applies:
                yield Fact(Kind.DIFFER, own.ephemeral, each.ephemeral)

    def minds_names(self, description: Description) -> bool:
        compared = self.unlike.items if self.unlike else ()
        return description.uses_names or self.has_possession or "ID1" in compared

    def rules(self, description: Description) -> Iterator[Rule]:
        for pairs in self.unlike.pairings() if self.unlike else ():
            yield [Fact(Kind.SAME, u, v + OTHER) for u, v in pairs], ABSURD
        parties = self.owners(self.has_honest_peer)
        if self.minds_names(description):
            for x, y in combinations(self.seats, 2):
                yield [Fact(Kind.SAME, x.name, y.name)], Fact(Kind.SAME, x.static, y.static)
            for x, y in combinations(parties, 2):
                yield [Fact(Kind.SAME, x.static, y.static)], Fact(Kind.SAME, x.name, y.name)
        makers = self.owners(self.is_paired) if description.exponent_label else []
        for x, y in combinations(makers, 2):
            yield [Fact(Kind.SAME, x.ephemeral, y.ephemeral)], Fact(Kind.SAME, x.static, y.static)
        for x in makers:
            yield [Fact(Kind.SECRET, x.static)], Fact(Kind.SECRET, x.ephemeral)
        if self.has_possession:
            hers = self.seats[-1]
            for x in parties:
                premises = [Fact(Kind.SECRET, x.static), Fact(Kind.DIFFER, hers.name, x.name)]
                yield premises, Fact(Kind.LACKS, hers.static, x.static)
            for x in self.owners(self.scenario.is_honest):
                yield [Fact(Kind.SECRET, x.ephemeral)], Fact(Kind.LACKS, hers.static, x.ephemeral)
