"""A goal: one statement about one party's run, under one threat.

Its Coq term, its Tamarin and ProVerif lemmas, the judge's test and its sentence are all made from
its `property`, its `kept` keys and its `premises`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from mirrorball_ref.pattern import Role

P1, P2 = Role.INITIATOR, Role.RESPONDER
SIDES = {P1: "P1", P2: "P2"}


class Property(StrEnum):
    # P1 holds its key once it sends app1, and P2 once it accepts app1.
    KEY_SECRECY = "key_secrecy"
    APP1_SECRECY = "app1_secrecy"  # that of the key which seals it
    AGREEMENT = "agreement"  # app1 or app2 is accepted only from a matching run
    NO_REPLAY = "no_replay"  # and no other run has accepted it
    KEY_UNIQUENESS = "key_uniqueness"
    NO_UNKNOWN_KEY_SHARE = "no_unknown_key_share"
    NO_MISBINDING = "no_misbinding"

    @property
    def is_secrecy(self) -> bool:
        return self in (Property.KEY_SECRECY, Property.APP1_SECRECY)

    @property
    def is_acceptance(self) -> bool:
        """Such a goal is settled when the victim accepts, whatever happens afterwards."""
        return self in (Property.AGREEMENT, Property.NO_REPLAY)

    @property
    def has_a_threat(self) -> bool:
        """The others let anything leak, and ask for no honest peer."""
        return self not in (Property.KEY_UNIQUENESS, Property.NO_UNKNOWN_KEY_SHARE)


@dataclass(frozen=True)
class Likeness:
    """What two runs must have in common."""

    items: tuple[str, ...]
    in_either_role: bool = False  # one's P1 may be the other's P2

    def pairings(self) -> list[list[tuple[str, str]]]:
        """Runs are alike if they agree on each pair of any one of these."""
        mirrored = [(item, item.translate(str.maketrans("12", "21"))) for item in self.items]
        straight = [(item, item) for item in self.items]
        return [straight, mirrored] if self.in_either_role else [straight]

    def holds(self, one: Mapping[str, bytes], other: Mapping[str, bytes]) -> bool:
        return any(all(one[a] == other[b] for a, b in pairs) for pairs in self.pairings())


SAME_VIEW = Likeness(("S1", "E1", "S2", "E2"))  # such runs match
SAME_NAMED_VIEW = Likeness((*SAME_VIEW.items, "ID1", "ID2"))
SAME_STATIC_KEYS = Likeness(("S1", "S2"), in_either_role=True)
SAME_NAMES = Likeness(("ID1", "ID2"), in_either_role=True)


class Until(StrEnum):
    """How long a secret must not leak."""

    EVENT = "event"  # the victim takes its key, or accepts the message
    FOREVER = "forever"


class Premise(StrEnum):
    """What a goal asks of the victim's run, besides the secrets that it keeps."""

    HONEST_PEER = "honest_peer"
    HONEST_EPHEMERAL = "honest_ephemeral"  # the one that it receives
    NOT_EXPOSED = "not_exposed"  # its public ephemeral is not seen before its turn
    NOT_REPEATED = "not_repeated"  # no other run uses its ephemeral
    NO_KEY_REVEALED = "no_key_revealed"
    NO_MATCHING_KEY_REVEALED = "no_matching_key_revealed"
    POSSESSION = "possession"  # the attacker has the secret of each key that she registers


@dataclass(frozen=True)
class Threat:
    """What the attacker gets beyond the network. Other parties' secrets may always leak.

    Keys go by their Noise names: s and e are the victim's own, and rs and re its peer's.
    """

    name: str
    # What may befall the victim at any time: a key leaks, its e is "exposed", or is "repeated".
    early: frozenset[str] = frozenset()
    late: frozenset[str] = frozenset()  # what may leak once the victim holds its key
    is_passive: bool = False
    reveals: Likeness | None = None  # the keys of runs that lack it may leak
    has_possession: bool = False  # only NO_MISBINDING can assume it


def active(name: str, *early: str) -> Threat:
    """An attacker who may forge the peer's ephemeral is also given an honest one's secret."""
    return Threat(name, frozenset({*early, "re"}))


NOTHING = active("")


@dataclass(frozen=True)
class Goal:
    victim: Role
    property: Property
    threat: Threat = NOTHING

    def kept(self) -> dict[str, Until]:
        """The secrets that must not leak."""
        if not self.property.has_a_threat:
            return {}
        return {
            key: Until.EVENT
            if self.property.is_acceptance or key in self.threat.late
            else Until.FOREVER
            for key in ("s", "rs", "e", "re")
            if key not in self.threat.early
        }

    def premises(self) -> list[Premise]:
        if self.property is Property.NO_UNKNOWN_KEY_SHARE:
            return []
        if self.property is Property.KEY_UNIQUENESS:
            return [Premise.NOT_REPEATED]
        threat = self.threat
        applies = {
            Premise.HONEST_PEER: True,
            Premise.HONEST_EPHEMERAL: threat.is_passive,
            Premise.NOT_EXPOSED: "exposed" not in threat.early,
            Premise.NOT_REPEATED: "repeated" not in threat.early,
            Premise.NO_KEY_REVEALED: not threat.reveals,
            Premise.NO_MATCHING_KEY_REVEALED: bool(threat.reveals),
            Premise.POSSESSION: threat.has_possession and self.property is Property.NO_MISBINDING,
        }
        return [premise for premise in Premise if applies[premise]]


def goal_name(goal: Goal) -> str:
    return "_".join(filter(None, (SIDES[goal.victim].lower(), goal.property, goal.threat.name)))
