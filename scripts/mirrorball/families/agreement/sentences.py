"""Puts goals into words, with every premise."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from mirrorball.support.wording import listing
from mirrorball_ref.jka.description import Description

from .goals import P1, P2, SAME_VIEW, SIDES, Goal, Premise, Property, Until
from .scenarios import KEYS

SECRETS = {
    "s": "its static secret",
    "e": "its ephemeral secret",
    "rs": "the peer's static secret",
    "re": "the peer's ephemeral secret",
}
_HASHED = "an ephemeral secret is the randomness, and not the exponent that is hashed from it"
_PAIRS = {("s", "rs"): "static", ("e", "re"): "ephemeral"}
# By the victims: what the party accepts, and how it comes to hold its key.
_ACCEPTS = {(P1,): "app2", (P2,): "app1", (P1, P2): "app1 or app2"}
_TAKES_KEY = {(P1,): "sends app1", (P2,): "accepts app1", (P1, P2): "sends or accepts app1"}


def sentence(goals: Sequence[Goal], description: Description) -> str:
    """For goals under one threat, with the same properties for each of their victims."""
    victims = tuple(role for role in (P1, P2) if any(goal.victim is role for goal in goals))
    properties = dict.fromkeys(goal.property for goal in goals)
    assert len({goal.threat for goal in goals}) == 1
    assert len(set(goals)) == len(victims) * len(properties)

    subject = SIDES[victims[0]] if len(victims) == 1 else "each party"
    first, *others = properties
    conclusions = [_conclusion(first, subject, _ACCEPTS[victims])]
    conclusions += [_conclusion(each, "it", _ACCEPTS[victims]) for each in others]
    # Secrecy needs the premises for ever, and acceptance only until it happens.
    strictest = max(goals, key=lambda goal: goal.property.is_secrecy)
    return ", and ".join(conclusions) + _conditions(strictest, _TAKES_KEY[victims], description)


def _conditions(goal: Goal, takes_key: str, description: Description) -> str:
    has_ephemerals = description.has_ephemerals
    fresh = fresh_word(has_ephemerals)
    if not goal.property.has_a_threat:
        return "".join(f", provided that {each}" for each in _premises(goal, [], fresh))
    kept = goal.kept()
    keys = [key for key in KEYS if has_ephemerals or key in ("s", "rs")]
    leaked = [key for key in keys if key not in kept]
    late = [key for key in keys if goal.property.is_secrecy and kept.get(key) is Until.EVENT]
    unleaked = [key for key in keys if key not in (*leaked, *late)]

    allowed = " and ".join(_allowances(goal, leaked, late, takes_key, fresh))
    provided = "provided that until then" if goal.property.is_acceptance else "provided that"
    premises = listing(list(_premises(goal, unleaked, fresh)), ", and ")
    even_if = f", even if {allowed}" if allowed else ""
    hashed = f" ({_HASHED})" if description.exponent_label else ""
    return f"{even_if}, {provided} {premises}{hashed}"


def fresh_word(has_ephemerals: bool) -> str:
    return "ephemeral" if has_ephemerals else "nonce"


def _conclusion(property: Property, subject: str, accepted: str) -> str:
    whose = "its" if subject == "it" else f"{subject}'s"
    match property:
        case Property.KEY_SECRECY:
            return f"{whose} key stays secret"
        case Property.APP1_SECRECY:
            return f"{whose} key, which seals app1, stays secret"
        case Property.AGREEMENT:
            return f"{subject} accepts {accepted} only from a matching run"
        case Property.NO_REPLAY:
            return (
                f"{subject} accepts {accepted} only from a matching run, and before any other run"
            )
        case Property.KEY_UNIQUENESS:
            return f"{subject} derives a key that no other run in its role derives"
        case Property.NO_UNKNOWN_KEY_SHARE:
            return (
                "runs with one key agree on the pair of static keys, whatever keys their peers have"
            )
        case Property.NO_MISBINDING:
            return f"any run that derives {whose} key agrees with it on the pair of names"
        case _:
            assert_never(property)


def _allowances(
    goal: Goal, leaked: Sequence[str], late: Sequence[str], takes_key: str, fresh: str
) -> Iterator[str]:
    premises = goal.premises()
    if leaked:
        yield _leak(leaked)
    if late:
        yield f"{_leak(late)} once it {takes_key}, though not before"
    if Premise.NOT_EXPOSED not in premises:
        yield f"its public {fresh} is seen early"
    if Premise.NOT_REPEATED not in premises:
        yield f"other runs use its {fresh}"
    if Premise.NO_KEY_REVEALED not in premises:
        yield "the keys of other sessions leak"
    if goal.property is Property.NO_MISBINDING and Premise.POSSESSION not in premises:
        yield "the attacker registers any key under a name of her own"


def _premises(goal: Goal, unleaked: Sequence[str], fresh: str) -> Iterator[str]:
    words = {premise: premise_words(premise, goal, fresh) for premise in goal.premises()}
    if {Premise.NOT_EXPOSED, Premise.NOT_REPEATED} <= words.keys():
        words[Premise.NOT_EXPOSED] += " or repeated"
        del words[Premise.NOT_REPEATED]
    secrets = _secrets(unleaked, "either {} secret")
    if secrets and Premise.NO_KEY_REVEALED in words:
        del words[Premise.NO_KEY_REVEALED]
        secrets.append("any session key")
    yield from words.values()
    if secrets:
        yield f"there is no leak of {listing(secrets, ' or ')}"


def premise_words(premise: Premise, goal: Goal, fresh: str) -> str:
    match premise:
        case Premise.HONEST_PEER:
            return "its peer is honest"
        case Premise.HONEST_EPHEMERAL:
            return f"the {fresh} that it receives is an honest party's"
        case Premise.NOT_EXPOSED:
            return f"its {fresh} is not seen early"
        case Premise.NOT_REPEATED:
            return f"its {fresh} is not repeated"
        case Premise.NO_KEY_REVEALED:
            return "no session key leaks"
        case Premise.NO_MATCHING_KEY_REVEALED:
            partner = goal.threat.reveals
            if partner is None or partner == SAME_VIEW:
                return "neither its key nor a matching run's leaks"
            roles = ", in either role" if partner.in_either_role else " in the same roles"
            return f"no run's key leaks that has its {listing(partner.items)}{roles}"
        case Premise.POSSESSION:
            return "the attacker registers only keys whose secret she has"
        case _:
            assert_never(premise)


def _leak(keys: Sequence[str]) -> str:
    verb = "leaks" if len(keys) == 1 else "leak"
    return f"{listing(_secrets(keys, 'both {} secrets'))} {verb}"


def _secrets(keys: Sequence[str], pair: str) -> list[str]:
    names = []
    for members, kind in _PAIRS.items():
        present = [SECRETS[key] for key in members if key in keys]
        names += [pair.format(kind)] if len(present) == len(members) else present
    return names
