"""The claims about a key agreement. Each is a few goals."""

from dataclasses import replace
from itertools import groupby

from mirrorball.model.claims import Claim
from mirrorball.support.wording import as_sentence
from mirrorball_ref.jka.description import Description
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role

from .goals import (
    NOTHING,
    P1,
    P2,
    SAME_NAMED_VIEW,
    SAME_VIEW,
    Goal,
    Likeness,
    Property,
    Threat,
    active,
)
from .sentences import sentence

D_UNIQUENESS = "d_uniqueness"  # a lemma that belongs to no claim

_STATICS = frozenset({"s", "rs"})
OWN_STATIC = active("kci", "s")
OWN_EPHEMERAL = active("ephemeral_leak", "e", "exposed")
REPEATED_RANDOMNESS = active("ephemeral_reuse", "repeated")
PUBLIC_EPHEMERAL = active("ephemeral_exposure", "exposed")
PEER_STATIC_LATE = replace(NOTHING, name="peer_static_late", late=frozenset({"rs"}))
OTHER_KEYS = replace(NOTHING, name="key_reveal", reveals=SAME_VIEW)
WITH_POSSESSION = replace(NOTHING, name="with_possession", has_possession=True)
STATICS_AFTER_APP1 = Threat("strong_forward", late=_STATICS)
STATICS_LATE = Threat("forward", late=_STATICS, is_passive=True)
STATICS_EARLY = Threat("backward", _STATICS, is_passive=True)
BOTH_EPHEMERALS = Threat("both_ephemerals", frozenset({"e", "exposed", "re"}), is_passive=True)


def _authentication(*victims: Role, threat: Threat = NOTHING) -> tuple[Goal, ...]:
    properties = (Property.AGREEMENT, Property.KEY_SECRECY)
    return tuple(Goal(victim, property, threat) for victim in victims for property in properties)


def _both(property: Property, threat: Threat = NOTHING) -> tuple[Goal, ...]:
    return tuple(Goal(victim, property, threat) for victim in Role)


def _standard_model(name: str, partner: Likeness) -> tuple[Goal, ...]:
    """Any secrets may leak but both of one party's, and the peer's static one if she is active."""
    threats = (
        active("s_re", "s"),
        active("e_re", "e", "exposed"),
        Threat("s_rs", _STATICS, is_passive=True),
        Threat("e_rs", frozenset({"e", "exposed", "rs"}), is_passive=True),
    )
    cases = (replace(each, name=f"{name}_{each.name}", reveals=partner) for each in threats)
    return tuple(goal for case in cases for goal in _both(Property.KEY_SECRECY, case))


# The Tamarin and ProVerif models have the goals of these.
CROSS_CHECKED = {
    "responder-auth": _authentication(P1),
    "initiator-auth": _authentication(P2),
    "kci": _authentication(P1, P2, threat=OWN_STATIC),
    "forward-secrecy": _both(Property.KEY_SECRECY, STATICS_LATE),
    "backward-secrecy": _both(Property.KEY_SECRECY, STATICS_EARLY),
    "app1-strong-forward-secrecy": (Goal(P1, Property.APP1_SECRECY, PEER_STATIC_LATE),),
    "key-uniqueness": _both(Property.KEY_UNIQUENESS),
    "no-unknown-key-share": (Goal(P1, Property.NO_UNKNOWN_KEY_SHARE),),  # it is symmetric
    "no-replay": _both(Property.NO_REPLAY),
    "ephemeral-leak": _authentication(P1, P2, threat=OWN_EPHEMERAL),
    "ephemeral-reuse": _authentication(P1, P2, threat=REPEATED_RANDOMNESS),
    "public-ephemeral-exposure": _authentication(P1, P2, threat=PUBLIC_EPHEMERAL),
}
CLAIMS = CROSS_CHECKED | {
    "app2-strong-forward-secrecy": (Goal(P2, Property.KEY_SECRECY, STATICS_AFTER_APP1),),
    "both-ephemerals-leak": _both(Property.KEY_SECRECY, BOTH_EPHEMERALS),
    "session-key-reveal": _both(Property.KEY_SECRECY, OTHER_KEYS),
    "no-misbinding": _both(Property.NO_MISBINDING),
    "no-misbinding-with-possession": _both(Property.NO_MISBINDING, WITH_POSSESSION),
    "eck": _standard_model("eck", SAME_NAMED_VIEW),
    "ck-plus": _standard_model("ck_plus", replace(SAME_NAMED_VIEW, in_either_role=True)),
}


def _statement(goals: tuple[Goal, ...], description: Description) -> str:
    by_threat = groupby(goals, lambda goal: goal.threat)
    return " ".join(as_sentence(sentence([*group], description)) for _, group in by_threat)


def jka_claims(variant: Variant) -> list[Claim[Goal]]:
    return [
        Claim(name, _statement(goals, variant.description), goals)
        for name, goals in CLAIMS.items()
        if variant.has_ephemerals or "ephemeral" not in name
    ]
