"""The claims about a key agreement. Each is a few goals."""

from mirrorball.model.claims import Claim
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role

from .goals import (
    BOTH_EPHEMERALS,
    NOTHING,
    OTHER_KEYS,
    OWN_EPHEMERAL,
    OWN_STATIC,
    P1,
    P2,
    PEER_STATIC_LATE,
    PUBLIC_EPHEMERAL,
    REPEATED_RANDOMNESS,
    STATICS_AFTER_APP1,
    STATICS_EARLY,
    STATICS_LATE,
    Goal,
    Property,
    Threat,
)

D_UNIQUENESS = "d_uniqueness"  # a lemma that belongs to no claim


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
