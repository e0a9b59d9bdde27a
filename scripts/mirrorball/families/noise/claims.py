"""The named claims about a pattern, each an instance of the goals in goals.py."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mirrorball.model.claims import Claim
from mirrorball.model.script import Content, Field, Script
from mirrorball_ref.pattern import Role

from .goals import Goal, Leaks, Property, When, make_goal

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
    "is authentic, and is accepted once for each time that the peer sent it",
    [(Property.NO_REPLAY, Leaks(), False)],
)
_NO_REFLECTION: tuple[str, list[_Condition]] = (
    "is authentic, and is never a party's own unless the transcript names that party",
    [(Property.NO_REFLECTION, Leaks(), False)],
)
# What Noise section 7.8 asks of a transmitted static key is one of these destination grades.
HIDING_LEVELS = {1: "passive", 2: "active", 5: "forward"}
_PSK_CLAUSES: dict[tuple[When, ...], str] = {
    (_EARLY,): ", with the psk leaked",
    (_LATE,): ", even if the psk leaks later",
    (When.NEVER,): ", while the psk stays secret",
    (_EARLY, When.NEVER): ", where only the passive one has the psk",
}
_PAYLOAD_CLAIMS = {
    **{f"source-{grade}": definition for grade, definition in SOURCE_GRADES.items()},
    **{f"destination-{grade}": definition for grade, definition in DESTINATION_GRADES.items()},
    "no-replay": _NO_REPLAY,
    "no-reflection": _NO_REFLECTION,
}
PAYLOAD_CLAIMS = tuple(_PAYLOAD_CLAIMS)
WITH_PSK = "-with-psk"
# Noise grades the second direction of transport only for a sender that has heard from its peer.
AFTER_RECEIVING = "-after-receiving"
REPLY_CLAIMS = tuple(f"destination-{grade}{AFTER_RECEIVING}" for grade in DESTINATION_GRADES)


def payload_claim_id(message: int, name: str, with_psk: bool = False) -> str:
    return f"payload-{message}-{name}{WITH_PSK * with_psk}"


def transport_claim_id(sender: Role, name: str, with_psk: bool = False) -> str:
    return f"{sender.value}-transport-{name}{WITH_PSK * with_psk}"


def reply_number(script: Script) -> int | None:
    """The transport payload that has the REPLY_CLAIMS. A one-way pattern has none."""
    return script.transport_numbers[1] if script.transport_numbers[1:] else None


def hiding_claim_id(role: Role, destination: int, with_psk: bool = False) -> str:
    return f"{role.value}-hidden-{HIDING_LEVELS[destination]}{WITH_PSK * with_psk}"


@dataclass(frozen=True)
class _Outline:
    """A claim before its goals are worked out."""

    id: str
    alias: str | None
    field: Field
    definition: tuple[str, list[_Condition]]
    with_psk: bool
    after_receiving: bool = False


def pattern_claims(script: Script) -> list[Claim[Goal]]:
    return [_claim(script, outline) for outline in _outlines(script)]


def claims_called(script: Script, names: Iterable[str]) -> list[Claim[Goal] | None]:
    """By their ids or aliases. A search needs a few claims of each of thousands of patterns."""
    outlines = {name: each for each in _outlines(script) for name in (each.id, each.alias)}
    return [_claim(script, outlines[name]) if name in outlines else None for name in names]


def _outlines(script: Script) -> Iterator[_Outline]:
    cases = (False, True) if script.pattern.psk_count else (False,)
    for number in script.message_numbers:
        field = script.field(number, Content.PAYLOAD)
        for with_psk in cases:
            for name, definition in _PAYLOAD_CLAIMS.items():
                if name != "no-reflection" or (with_psk and script.psks_before(field)):
                    by_role = transport_claim_id(field.sender, name, with_psk)
                    alias = by_role if script.is_transport(number) else None
                    claim_id = payload_claim_id(number, name, with_psk)
                    yield _Outline(claim_id, alias, field, definition, with_psk)
            if number == reply_number(script):
                for name, definition in zip(REPLY_CLAIMS, DESTINATION_GRADES.values(), strict=True):
                    claim_id = payload_claim_id(number, name, with_psk)
                    yield _Outline(
                        claim_id, None, field, definition, with_psk, after_receiving=True
                    )
    for with_psk in cases:
        for role in Role:
            key = script.key_field(role, Content.S)
            if key and key.message:
                for grade in HIDING_LEVELS:
                    claim_id = hiding_claim_id(role, grade, with_psk)
                    yield _Outline(claim_id, None, key, DESTINATION_GRADES[grade], with_psk)


def _claim(script: Script, outline: _Outline) -> Claim[Goal]:
    field, (statement, conditions) = outline.field, outline.definition
    subject = f"Payload {field.message}"
    if field.content is Content.S:
        subject = f"The {field.sender.value}'s static key, as sent in message {field.message},"
    goals, psk_times = [], []
    for property, leaks, is_passive in conditions:
        # A psk is a long-term key too, so it may leak wherever the peer's static key may.
        psk_times.append(leaks.peer_static if outline.with_psk else _EARLY)
        leaks = leaks._replace(psk=psk_times[-1])
        waits = outline.after_receiving
        goals.append(make_goal(script, field, property, leaks, is_passive, after_receiving=waits))
    clause = _PSK_CLAUSES[tuple(dict.fromkeys(psk_times))] if script.psks_before(field) else ""
    if outline.after_receiving:
        clause += ", once its sender has received a transport message"
    statement = f"{subject} {statement}{clause}."
    return Claim(outline.id, statement, tuple(dict.fromkeys(goals)), outline.alias)
