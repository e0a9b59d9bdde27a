"""The claims that a mode adds to a pattern's: one about each hazard of its transport."""

from typing import NamedTuple

from mirrorball.families.noise.goals import Leaks, Property, make_goal
from mirrorball.families.noise.script import Field, Script
from mirrorball_ref.modes import Mode

from .goals import Exposure, TransportGoal, can_send_at_once, needs_turns


class HazardClaim(NamedTuple):
    name: str
    heading: str
    exposure: Exposure
    property: Property = Property.SECRECY

    def goal(self, script: Script, mode: Mode, field: Field) -> TransportGoal:
        """No key of the handshake leaks, so that a verdict is about the hazard alone."""
        plain = make_goal(script, field, self.property, Leaks(), self.property is Property.SECRECY)
        takes_turns = needs_turns(script, mode) and self is not _AT_ONCE
        return TransportGoal(**vars(plain), exposure=self.exposure, takes_turns=takes_turns)


REKEY_PROTECTS = HazardClaim(
    "secret-leak-after-rekey", "Secret: sent, rekey, leak", Exposure.AFTER_A_REKEY
)
_LEAKS = (
    REKEY_PROTECTS,
    HazardClaim("secret-leak-without-rekey", "Secret: sent, leak", Exposure.AFTERWARDS),
    HazardClaim("secret-leak-before-rekey", "Secret: leak, rekey, sent", Exposure.BEFORE_A_REKEY),
    HazardClaim(
        "authentic-leak-before-rekey",
        "Authentic: leak, rekey, sent",
        Exposure.BEFORE_A_REKEY,
        Property.AUTHENTICATION,
    ),
)
_AT_ONCE = HazardClaim("secret-sent-at-once", "Secret: both send at once", Exposure.AFTER_A_REKEY)


def hazard_claims(script: Script, mode: Mode) -> list[HazardClaim]:
    return [*_LEAKS, _AT_ONCE] if can_send_at_once(script, mode) else [*_LEAKS]
