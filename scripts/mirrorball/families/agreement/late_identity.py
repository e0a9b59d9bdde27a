"""The attack on a responder that learns S1 only after it has sent E2.

The paper leaves open how P2 comes by S1, and the reference fixes it first. If it came with
E1 instead, Mallory could name S1' = (M - E1)/a, a key whose secret nobody need hold.
"""

from mirrorball.families.network import derive, shown
from mirrorball.model.steps import DEFAULT_SEED, Event, Execution, Step
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.jka import profile
from mirrorball_ref.jka.parties import PreHandshake, Responder
from mirrorball_ref.jka.profile import WIDE_BYTES, KeyPair, point
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.ristretto255 import ORDER, from_uniform_bytes
from mirrorball_ref.transport import Transport

from .attacker import FORGED_PAYLOAD, OWN
from .goals import P1, P2

NAME = "late-s1"
# Nobody knows this point's scalar, so nobody knows the scalar of S1' either.
_E1 = from_uniform_bytes(b"a point of unknown logarithm".ljust(64)).encode()


class _LateResponder(Responder):
    def learn_peer(self, static: bytes) -> None:
        self._peer_static = static


def late_identity_attack(
    variant: Variant, seed: bytes = DEFAULT_SEED, *, is_late: bool = True
) -> Execution:
    """With `is_late` false, P2 keeps the key that it began with, as the reference does."""
    static, ephemeral = (KeyPair.from_bytes(derive(seed, name, WIDE_BYTES)) for name in "se")
    bob = _LateResponder(variant, static, OWN.public, PreHandshake(ephemeral))
    opening = profile.commitment(_E1) if variant.is_committed else _E1
    e2 = bob.reply(opening)

    factors, points = variant.description.factors, {"E1": _E1, "E2": e2}
    assert factors is not None
    hashes = {each.name: profile.hash_value(each, points) for each in variant.description.hashes}
    a, b = (factors[role].evaluate(hashes) for role in (P1, P2))
    s1 = (pow(a, -1, ORDER) * (point(OWN.public) - point(_E1))).encode()
    revealed = _E1 if variant.is_committed else b""
    # P1's factor, a*S1' + E1, is M.
    shared = OWN.secret * (b * point(static.public) + point(e2))
    transcript = [s1, static.public, opening, e2, *filter(None, [revealed])]
    state = profile.key_schedule(variant, transcript, [shared])
    message = revealed + Transport(state, P1).send(FORGED_PAYLOAD)

    if is_late:
        bob.learn_peer(s1)
    violation = None
    try:
        outcome = f"B1 accepts app1 {shown(bob.finish(message))}"
        violation = "B1 accepted app1 from S1' = (M - E1)/a, a key whose secret nobody holds"
    except RejectedError as error:
        outcome = f"B1 refuses it: {error}"
    events = (
        Event(Step(action="start", session="B1", party="Bob", role=P2)),
        Event(Step(action="forge", session="B1", message=1), opening),
        Event(Step(action="send", session="B1", message=2), e2),
        Event(Step(action="forge", session="B1", message=3), s1 + message, f"with S1'; {outcome}"),
    )
    return Execution(events, violation)
