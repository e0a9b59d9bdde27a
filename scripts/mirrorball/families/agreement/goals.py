"""A goal: one statement about one party's run, under one threat.

Its Coq term, its Tamarin and ProVerif lemmas, the judge's test and its sentence are all made from
its `property`, its `kept` keys and its `premises`.
"""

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
    NO_REPLAY = "no_replay"  # and by one run only
    KEY_UNIQUENESS = "key_uniqueness"
    NO_UNKNOWN_KEY_SHARE = "no_unknown_key_share"

    @property
    def is_secrecy(self) -> bool:
        return self in (Property.KEY_SECRECY, Property.APP1_SECRECY)

    @property
    def is_acceptance(self) -> bool:
        """Such a goal is settled when the victim accepts, whatever happens afterwards."""
        return self in (Property.AGREEMENT, Property.NO_REPLAY)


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
    reveals: bool = False  # the keys of sessions with other identities or ephemerals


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
        if not (self.property.is_secrecy or self.property.is_acceptance):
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
            Premise.NO_MATCHING_KEY_REVEALED: threat.reveals,
        }
        return [premise for premise in Premise if applies[premise]]


def goal_name(goal: Goal) -> str:
    return "_".join(filter(None, (SIDES[goal.victim].lower(), goal.property, goal.threat.name)))
