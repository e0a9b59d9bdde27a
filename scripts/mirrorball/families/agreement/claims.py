"""The twelve claims about a variant, and the goals that they are made of."""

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


class Threat(StrEnum):
    """What the attacker gets beyond the network. Other parties' keys may always leak."""

    NOTHING = ""
    OWN_STATIC = "kci"
    STATICS_LATE = "forward"
    STATICS_EARLY = "backward"
    PEER_STATIC_LATE = "peer_static_late"
    OWN_EPHEMERAL = "ephemeral_leak"
    REPEATED_RANDOMNESS = "ephemeral_reuse"
    PUBLIC_EPHEMERAL = "ephemeral_exposure"

    @property
    def is_passive(self) -> bool:
        return self in (Threat.STATICS_LATE, Threat.STATICS_EARLY)

    @property
    def early(self) -> frozenset[str]:
        """What may befall the victim's keys at any time, by their Noise names."""
        return frozenset(
            {
                Threat.OWN_STATIC: ["s"],
                Threat.STATICS_EARLY: ["s", "rs"],
                Threat.OWN_EPHEMERAL: ["e", "exposed"],
                Threat.REPEATED_RANDOMNESS: ["repeated"],
                Threat.PUBLIC_EPHEMERAL: ["exposed"],
            }.get(self, [])
        )

    @property
    def late(self) -> frozenset[str]:
        """What may leak once the victim holds its key."""
        late = {Threat.STATICS_LATE: ["s", "rs"], Threat.PEER_STATIC_LATE: ["rs"]}
        return frozenset(late.get(self, []))


_THREATS = {
    Threat.NOTHING: "an active attacker",
    Threat.OWN_STATIC: "an active attacker who has its static secret",
    Threat.STATICS_LATE: "a passive attacker who later gets both static secrets",
    Threat.STATICS_EARLY: "a passive attacker who already has both static secrets",
    Threat.PEER_STATIC_LATE: "an active attacker who later gets the peer's static secret",
    Threat.OWN_EPHEMERAL: "an active attacker who has its ephemeral secret",
    Threat.REPEATED_RANDOMNESS: "an active attacker, when its randomness repeats",
    Threat.PUBLIC_EPHEMERAL: "an active attacker who sees its public ephemeral beforehand",
}


@dataclass(frozen=True)
class Goal:
    victim: Role
    property: Property
    threat: Threat = Threat.NOTHING


def goal_name(goal: Goal) -> str:
    return "_".join(filter(None, (SIDES[goal.victim].lower(), goal.property, goal.threat)))


def describe_goal(goal: Goal) -> str:
    what = goal.property.replace("_", " ")
    return f"{what} for {SIDES[goal.victim]}, against {_THREATS[goal.threat]}"


def _authentication(*victims: Role, threat: Threat = Threat.NOTHING) -> tuple[Goal, ...]:
    properties = (Property.AGREEMENT, Property.KEY_SECRECY)
    return tuple(Goal(victim, property, threat) for victim in victims for property in properties)


def _both(property: Property, threat: Threat = Threat.NOTHING) -> tuple[Goal, ...]:
    return tuple(Goal(victim, property, threat) for victim in Role)


CLAIMS = (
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
        _authentication(P1, P2, threat=Threat.OWN_STATIC),
    ),
    Claim(
        "forward-secrecy",
        "The key is secret from a passive attacker who later gets both static secrets.",
        _both(Property.KEY_SECRECY, Threat.STATICS_LATE),
    ),
    Claim(
        "backward-secrecy",
        "The key is secret from a passive attacker who already has both static secrets.",
        _both(Property.KEY_SECRECY, Threat.STATICS_EARLY),
    ),
    Claim(
        "app1-strong-forward-secrecy",
        "app1 is secret from an active attacker who gets s2 after it is sent.",
        (Goal(P1, Property.APP1_SECRECY, Threat.PEER_STATIC_LATE),),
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
        _authentication(P1, P2, threat=Threat.OWN_EPHEMERAL),
    ),
    Claim(
        "ephemeral-reuse",
        "Each party's authentication claim survives its randomness repeating.",
        _authentication(P1, P2, threat=Threat.REPEATED_RANDOMNESS),
    ),
    Claim(
        "public-ephemeral-exposure",
        "Each party's authentication claim survives its public ephemeral being seen beforehand.",
        _authentication(P1, P2, threat=Threat.PUBLIC_EPHEMERAL),
    ),
)


def jka_claims(variant: Variant) -> list[Claim[Goal]]:
    return [c for c in CLAIMS if variant.has_ephemerals or "ephemeral" not in c.id]
