"""The named claims about a pattern, each an instance of the goals in goals.py."""

from collections.abc import Iterator

from mirrorball.model.claims import Claim
from mirrorball.model.script import Content, Field, Script
from mirrorball_ref.pattern import Role

from .goals import Goal, Leaks, Property, When, keys_in_play, make_goal

_EARLY, _LATE = When.EARLY, When.LATE
_Condition = tuple[Property, Leaks, bool]
_PASSIVE: _Condition = (Property.SECRECY, Leaks(own_static=_EARLY, peer_static=_EARLY), True)
_KNOWN_RECIPIENT: _Condition = (Property.SECRECY, Leaks(own_static=_EARLY), False)

# Noise section 7.7. Destination 2 does not imply 1; otherwise a grade implies those below it.
SOURCE_GRADES: dict[int, tuple[str, list[_Condition]]] = {
    1: (
        "is accepted only if the peer sent it, with the same transcript",
        [(Property.AUTHENTICATION, Leaks(), False)],
    ),
    2: (
        "is accepted only if the peer sent it, with the same transcript, "
        "even if the recipient's static key has leaked",
        [(Property.AUTHENTICATION, Leaks(own_static=_EARLY), False)],
    ),
}
DESTINATION_GRADES: dict[int, tuple[str, list[_Condition]]] = {
    1: ("is secret from a passive attacker who has both static keys", [_PASSIVE]),
    2: ("is secret from an active attacker who has the sender's static key", [_KNOWN_RECIPIENT]),
    3: (
        "is secret from a passive attacker who has both static keys, "
        "and from an active one who has the sender's",
        [_PASSIVE, _KNOWN_RECIPIENT],
    ),
    4: (
        "is secret from an active attacker who later gets both static keys",
        [(Property.SECRECY, Leaks(own_static=_LATE, peer_static=_LATE), False)],
    ),
    5: (
        "is secret from an active attacker who has the sender's static key "
        "and later gets the recipient's",
        [(Property.SECRECY, Leaks(own_static=_EARLY, peer_static=_LATE), False)],
    ),
}
_NO_REPLAY: tuple[str, list[_Condition]] = (
    "is accepted once for each time that the peer sent it",
    [(Property.NO_REPLAY, Leaks(), False)],
)
_NO_REFLECTION: tuple[str, list[_Condition]] = (
    "is authentic, and is never a party's own unless the transcript names that party",
    [(Property.NO_REFLECTION, Leaks(), False)],
)
# What Noise section 7.8 asks of a transmitted static key is one of these destination grades.
HIDING_LEVELS = {1: "passive", 2: "active", 5: "forward"}


def payload_claim_id(message: int, name: str, with_psk: bool = False) -> str:
    return f"payload-{message}-{name}{'-with-psk' if with_psk else ''}"


def hiding_claim_id(role: Role, destination: int) -> str:
    return f"{role.value}-hidden-{HIDING_LEVELS[destination]}"


def pattern_claims(script: Script) -> list[Claim[Goal]]:
    claims = [c for number in script.message_numbers for c in _payload_claims(script, number)]
    for role in Role:
        field = script.key_field(role, Content.S)
        if field and field.message:
            for grade in HIDING_LEVELS:
                statement, conditions = DESTINATION_GRADES[grade]
                claims.append(
                    Claim(
                        hiding_claim_id(role, grade),
                        f"The {role.value}'s static key, as sent in message {field.message}, "
                        f"{statement}{_psk_clause(script, field, _EARLY)}.",
                        _goals(script, field, conditions, _EARLY),
                    )
                )
    return claims


def _has_psk(script: Script, field: Field) -> bool:
    return "psk" in keys_in_play(script, field, field.sender)


def _psk_clause(script: Script, field: Field, psk: When) -> str:
    if not _has_psk(script, field):
        return ""
    return ", with the psk leaked" if psk else ", while the psk stays secret"


def _goals(
    script: Script, field: Field, conditions: list[_Condition], psk: When
) -> tuple[Goal, ...]:
    goals = (
        make_goal(script, field, property, leaks._replace(psk=psk), is_passive)
        for property, leaks, is_passive in conditions
    )
    return tuple(dict.fromkeys(goals))


def _payload_claims(script: Script, message: int) -> Iterator[Claim[Goal]]:
    field = script.field(message, Content.PAYLOAD)
    named = {
        **{f"source-{grade}": definition for grade, definition in SOURCE_GRADES.items()},
        **{f"destination-{grade}": definition for grade, definition in DESTINATION_GRADES.items()},
        "no-replay": _NO_REPLAY,
    }
    cases = [(_EARLY, named)]
    if script.pattern.psk_count:
        reflection = {"no-reflection": _NO_REFLECTION} if _has_psk(script, field) else {}
        cases.append((When.NEVER, named | reflection))
    for psk, definitions in cases:
        for name, (statement, conditions) in definitions.items():
            yield Claim(
                payload_claim_id(message, name, with_psk=psk is When.NEVER),
                f"Payload {message} {statement}{_psk_clause(script, field, psk)}.",
                _goals(script, field, conditions, psk),
            )
