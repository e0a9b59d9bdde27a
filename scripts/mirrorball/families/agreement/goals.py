"""A goal: one statement about one party's run, under one threat."""

from dataclasses import dataclass
from enum import StrEnum

from mirrorball_ref.pattern import Role

P1, P2 = Role.INITIATOR, Role.RESPONDER
SIDES = {P1: "P1", P2: "P2"}


class Property(StrEnum):
    # P1 holds its key once it sends app1, and P2 once it accepts app1.
    KEY_SECRECY = "key_secrecy"
    AGREEMENT = "agreement"  # app1 or app2 is accepted only from a matching run
    NO_REPLAY = "no_replay"
    APP1_SECRECY = "app1_secrecy"
    KEY_UNIQUENESS = "key_uniqueness"
    NO_UNKNOWN_KEY_SHARE = "no_unknown_key_share"


@dataclass(frozen=True)
class Threat:
    """What the attacker gets beyond the network. Other parties' keys may always leak.

    Keys go by their Noise names: s and e are the victim's own, and rs and re its peer's.
    """

    name: str
    description: str
    # What may befall the victim at any time: a key leaks, its e is "exposed", or is "repeated".
    early: frozenset[str] = frozenset()
    late: frozenset[str] = frozenset()  # what may leak once the victim holds its key
    is_passive: bool = False
    reveals: bool = False  # the keys of sessions with other identities or ephemerals

    @property
    def guards_re(self) -> bool:
        """An attacker who may forge the peer's ephemeral could have known it in any case."""
        return "re" not in self.early and (self.is_passive or self == STATICS_AFTER_APP1)


_STATICS = frozenset({"s", "rs"})
_ACTIVE, _PASSIVE = "an active attacker", "a passive attacker"
NOTHING = Threat("", _ACTIVE)
OWN_STATIC = Threat("kci", f"{_ACTIVE} who has its static secret", frozenset({"s"}))
STATICS_LATE = Threat(
    "forward", f"{_PASSIVE} who later gets both static secrets", late=_STATICS, is_passive=True
)
STATICS_EARLY = Threat(
    "backward", f"{_PASSIVE} who already has both static secrets", _STATICS, is_passive=True
)
PEER_STATIC_LATE = Threat(
    "peer_static_late", f"{_ACTIVE} who later gets the peer's static secret", late=frozenset({"rs"})
)
OWN_EPHEMERAL = Threat(
    "ephemeral_leak", f"{_ACTIVE} who has its ephemeral secret", frozenset({"e", "exposed"})
)
REPEATED_RANDOMNESS = Threat(
    "ephemeral_reuse", f"{_ACTIVE}, when its randomness repeats", frozenset({"repeated"})
)
PUBLIC_EPHEMERAL = Threat(
    "ephemeral_exposure",
    f"{_ACTIVE} who sees its public ephemeral beforehand",
    frozenset({"exposed"}),
)
STATICS_AFTER_APP1 = Threat(
    "strong_forward", f"{_ACTIVE} who later gets both static secrets", late=_STATICS
)
BOTH_EPHEMERALS = Threat(
    "both_ephemerals",
    f"{_PASSIVE} who has both ephemeral secrets",
    frozenset({"e", "exposed", "re"}),
    is_passive=True,
)
OTHER_KEYS = Threat("key_reveal", f"{_ACTIVE} who gets other sessions' keys", reveals=True)


@dataclass(frozen=True)
class Goal:
    victim: Role
    property: Property
    threat: Threat = NOTHING


def goal_name(goal: Goal) -> str:
    return "_".join(filter(None, (SIDES[goal.victim].lower(), goal.property, goal.threat.name)))


def describe_goal(goal: Goal) -> str:
    what = goal.property.replace("_", " ")
    return f"{what} for {SIDES[goal.victim]}, against {goal.threat.description}"
