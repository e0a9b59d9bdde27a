"""The claims about a key agreement, and the goals that they are made of."""

from dataclasses import dataclass
from enum import StrEnum

from mirrorball.model.claims import Claim
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role

P1, P2 = Role.INITIATOR, Role.RESPONDER
D_UNIQUENESS = "d_uniqueness"  # a lemma that belongs to no claim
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


def _authentication(*victims: Role, threat: Threat = NOTHING) -> tuple[Goal, ...]:
    properties = (Property.AGREEMENT, Property.KEY_SECRECY)
    return tuple(Goal(victim, property, threat) for victim in victims for property in properties)


def _both(property: Property, threat: Threat = NOTHING) -> tuple[Goal, ...]:
    return tuple(Goal(victim, property, threat) for victim in Role)


# The Tamarin and ProVerif models have the goals of these.
CROSS_CHECKED = (
    Claim(
        "responder-auth",
        "P1's key is secret, and it accepts app2 only from a matching run of P2.",
        _authentication(P1),
    ),
    Claim(
        "initiator-auth",
        "P2 accepts app1 only from a matching run of P1, and its key is then secret.",
        _authentication(P2),
    ),
    Claim(
        "kci",
        "Each party's authentication claim survives the leak of its own static secret.",
        _authentication(P1, P2, threat=OWN_STATIC),
    ),
    Claim(
        "forward-secrecy",
        "The key is secret from a passive attacker who later gets both static secrets.",
        _both(Property.KEY_SECRECY, STATICS_LATE),
    ),
    Claim(
        "backward-secrecy",
        "The key is secret from a passive attacker who already has both static secrets.",
        _both(Property.KEY_SECRECY, STATICS_EARLY),
    ),
    Claim(
        "app1-strong-forward-secrecy",
        "app1 is secret from an active attacker who gets s2 after it is sent.",
        (Goal(P1, Property.APP1_SECRECY, PEER_STATIC_LATE),),
    ),
    Claim("key-uniqueness", "No two runs in one role share a key.", _both(Property.KEY_UNIQUENESS)),
    Claim(
        "no-unknown-key-share",
        "Honest runs with one key agree on both identities, whatever keys the attacker registers.",
        (Goal(P1, Property.NO_UNKNOWN_KEY_SHARE),),  # the statement is symmetric
    ),
    Claim(
        "no-replay", "Each accepted message has a sending of its own.", _both(Property.NO_REPLAY)
    ),
    Claim(
        "ephemeral-leak",
        "Each party's authentication claim survives the leak of its ephemeral secret.",
        _authentication(P1, P2, threat=OWN_EPHEMERAL),
    ),
    Claim(
        "ephemeral-reuse",
        "Each party's authentication claim survives its randomness repeating.",
        _authentication(P1, P2, threat=REPEATED_RANDOMNESS),
    ),
    Claim(
        "public-ephemeral-exposure",
        "Each party's authentication claim survives its public ephemeral being seen beforehand.",
        _authentication(P1, P2, threat=PUBLIC_EPHEMERAL),
    ),
)
CLAIMS = (
    *CROSS_CHECKED,
    Claim(
        "app2-strong-forward-secrecy",
        "app2 is secret from an active attacker who gets both static secrets once it is sent.",
        (Goal(P2, Property.KEY_SECRECY, STATICS_AFTER_APP1),),
    ),
    Claim(
        "both-ephemerals-leak",
        "The key is secret from a passive attacker who has both ephemeral secrets.",
        _both(Property.KEY_SECRECY, BOTH_EPHEMERALS),
    ),
    Claim(
        "session-key-reveal",
        "The key is secret from an active attacker who gets the key of every non-matching run.",
        _both(Property.KEY_SECRECY, OTHER_KEYS),
    ),
)


def jka_claims(variant: Variant) -> list[Claim[Goal]]:
    return [c for c in CLAIMS if variant.has_ephemerals or "ephemeral" not in c.id]
