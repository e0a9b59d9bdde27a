"""The named claims about a pattern, each an instance of the goals in goals.py."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mirrorball_ref.pattern import Role

from .goals import Goal, Leaks, Property, When, make_goal
from .script import Content, Field, Script


class _Condition(NamedTuple):
    property: Property
    leaks: Leaks = Leaks()
    is_passive: bool = False


_EARLY, _LATE = When.EARLY, When.LATE
_PASSIVE = _Condition(Property.SECRECY, Leaks(own_static=_EARLY, peer_static=_EARLY), True)
_KNOWN_RECIPIENT = _Condition(Property.SECRECY, Leaks(own_static=_EARLY))

# Noise section 7.7. Destination 2 does not imply 1; otherwise a grade implies those below it.
SOURCE_GRADES = {
    1: [_Condition(Property.AUTHENTICATION)],
    2: [_Condition(Property.AUTHENTICATION, Leaks(own_static=_EARLY))],
}
DESTINATION_GRADES = {
    1: [_PASSIVE],
    2: [_KNOWN_RECIPIENT],
    3: [_PASSIVE, _KNOWN_RECIPIENT],
    4: [_Condition(Property.SECRECY, Leaks(own_static=_LATE, peer_static=_LATE))],
    5: [_Condition(Property.SECRECY, Leaks(own_static=_EARLY, peer_static=_LATE))],
}
# What Noise section 7.8 asks of a transmitted static key is one of these destination grades.
HIDING_LEVELS = {1: "passive", 2: "active", 5: "forward"}
_BREAK_CLAIMS = {
    "quantum-passive": [_Condition(Property.SECRECY, Leaks(all_dh=_LATE), True)],
    "quantum-later": [_Condition(Property.SECRECY, Leaks(all_dh=_LATE))],
    "quantum-now": [_Condition(Property.SECRECY, Leaks(all_dh=_EARLY))],
    "kem-fails": [_Condition(Property.SECRECY, Leaks(all_kem=_EARLY))],
}
_PAYLOAD_CLAIMS = {
    **{f"source-{grade}": conditions for grade, conditions in SOURCE_GRADES.items()},
    **{f"destination-{grade}": conditions for grade, conditions in DESTINATION_GRADES.items()},
    "no-replay": [_Condition(Property.NO_REPLAY)],
    "no-reflection": [_Condition(Property.NO_REFLECTION)],
}
PAYLOAD_CLAIMS = tuple(_PAYLOAD_CLAIMS)
BREAK_CLAIMS = tuple(_BREAK_CLAIMS)  # each about an attacker who has broken a primitive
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
class Outline:
    """A claim before its goals are worked out."""

    id: str
    alias: str | None
    field: Field
    conditions: list[_Condition]
    with_psk: bool
    after_receiving: bool = False

    def goals(self, script: Script) -> Iterator[Goal]:
        for property, leaks, is_passive in self.conditions:
            # A psk is a long-term key too, so it may leak wherever the peer's static key may.
            leaks = leaks._replace(psk=leaks.peer_static if self.with_psk else _EARLY)
            yield make_goal(
                script,
                self.field,
                property,
                leaks,
                is_passive,
                after_receiving=self.after_receiving,
            )


def outlines(script: Script) -> Iterator[Outline]:
    cases = (False, True) if script.pattern.psk_count else (False,)
    for number in script.message_numbers:
        field = script.field(number)
        for with_psk in cases:
            for name, conditions in (_PAYLOAD_CLAIMS | _BREAK_CLAIMS).items():
                if name != "no-reflection" or (with_psk and field.psks):
                    by_role = transport_claim_id(field.sender, name, with_psk)
                    alias = by_role if script.is_transport(number) else None
                    claim_id = payload_claim_id(number, name, with_psk)
                    yield Outline(claim_id, alias, field, conditions, with_psk)
            if number == reply_number(script):
                for name, conditions in zip(REPLY_CLAIMS, DESTINATION_GRADES.values(), strict=True):
                    claim_id = payload_claim_id(number, name, with_psk)
                    yield Outline(claim_id, None, field, conditions, with_psk, after_receiving=True)
    for with_psk in cases:
        for role in Role:
            key = script.key_field(role, Content.S)
            if key and key.message:
                for grade in HIDING_LEVELS:
                    claim_id = hiding_claim_id(role, grade, with_psk)
                    yield Outline(claim_id, None, key, DESTINATION_GRADES[grade], with_psk)
