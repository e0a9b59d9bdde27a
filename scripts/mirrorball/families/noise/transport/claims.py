"""A pattern's claims in a mode: the usual ones, and those about each hazard."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mirrorball.families.noise.claims import pattern_claims, payload_claim_id, transport_claim_id
from mirrorball.families.noise.goals import Goal, Leaks, Property, make_goal
from mirrorball.model.claims import Claim
from mirrorball.model.script import Content, Script
from mirrorball_ref.modes import Mode

from .goals import Hazard, HazardGoal, needs_turns, takes_turns


class HazardClaim(NamedTuple):
    property: Property
    hazard: Hazard
    heading: str

    def name(self) -> str:
        return f"{'secret' if self.property is Property.SECRECY else 'authentic'}-{self.hazard}"


_HAZARD_CLAIMS = (
    HazardClaim(Property.SECRECY, Hazard.LEAK_AFTER_REKEY, "Secret: sent, rekey, leak"),
    HazardClaim(Property.SECRECY, Hazard.LEAK_WITHOUT_REKEY, "Secret: sent, leak"),
    HazardClaim(Property.SECRECY, Hazard.LEAK_BEFORE_REKEY, "Secret: leak, rekey, sent"),
    HazardClaim(Property.AUTHENTICATION, Hazard.LEAK_BEFORE_REKEY, "Authentic: leak, rekey, sent"),
)
_AT_ONCE = HazardClaim(Property.SECRECY, Hazard.SENT_AT_ONCE, "Secret: both send at once")


def can_send_at_once(script: Script, mode: Mode) -> bool:
    """With one state for both directions."""
    return mode is Mode.HALF_DUPLEX and not script.pattern.is_one_way


def hazard_claims(script: Script, mode: Mode) -> list[HazardClaim]:
    return [*_HAZARD_CLAIMS, _AT_ONCE] if can_send_at_once(script, mode) else [*_HAZARD_CLAIMS]


def mode_claims(script: Script, mode: Mode) -> Iterator[Claim[Goal]]:
    for claim in (*pattern_claims(script), *_about_hazards(script, mode)):
        goal = claim.goals[0]
        is_assumed = needs_turns(script, mode) and takes_turns(script, mode, goal)
        if is_assumed and script.is_transport(goal.field.message):
            yield replace(claim, statement=f"{claim.statement} The parties must take turns.")
        else:
            yield claim


def _about_hazards(script: Script, mode: Mode) -> Iterator[Claim[Goal]]:
    """No key of the handshake leaks, so that a verdict is about the hazard alone."""
    for number in script.transport_numbers:
        field = script.field(number, Content.PAYLOAD)
        for each in hazard_claims(script, mode):
            is_secrecy = each.property is Property.SECRECY
            plain = make_goal(script, field, each.property, Leaks(), is_passive=is_secrecy)
            goal = HazardGoal(field, each.property, Leaks(), plain.is_passive, hazard=each.hazard)
            promise = "secret from a passive attacker"
            if not is_secrecy:
                promise = "accepted only if the peer sent it"
            yield Claim(
                payload_claim_id(number, each.name()),
                f"Payload {number} is {promise}, even if {each.hazard.clause}.",
                (goal,),
                transport_claim_id(field.sender, each.name()),
            )
