"""Mallory against JKA. She has the network, the public keys and what leaks, and nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mirrorball_ref.errors import RejectedError
from mirrorball_ref.jka.profile import KeyPair, coefficient, commitment, key_schedule, point, tweak
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.pattern import Role, Token
from mirrorball_ref.ristretto255 import ELEMENT_BYTES, Element
from mirrorball_ref.symmetric import SymmetricState
from mirrorball_ref.transport import Transport

from .claims import P1, P2

# The paper's m and M = m*G.
OWN = KeyPair.from_bytes(b"Mallory's own scalar".ljust(64))
FORGED_PAYLOAD = b"from Mallory"


@dataclass
class Observed:
    """What can be seen of one session from outside."""

    role: Role
    statics: Mapping[Role, bytes]
    messages: list[bytes] = field(default_factory=list)  # sent and accepted, in order
    handed_t2: int | None = None
    ephemeral_seen_early: bytes | None = None


class Attacker:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._scalars = {OWN.public: OWN.secret}
        self._committed: dict[bytes, bytes] = {}  # her own commitments, opened

    def take_secret(self, secret: int) -> None:
        self._scalars[KeyPair(secret).public] = secret

    def forge(self, seen: Observed, *, cancel: bool, honest_e2: bytes | None) -> bytes:
        """The next message that `seen` is waiting for."""
        number = len(seen.messages) + 1
        if number <= 2:
            ephemeral = self._canceller(seen, honest_e2) if cancel else OWN.public
            if number == 1 and self._variant.is_committed:
                self._committed[commitment(ephemeral)] = ephemeral
                return commitment(ephemeral)
            return ephemeral
        revealed = self._committed.get(seen.messages[0], OWN.public)
        prefix = revealed if number == 3 and self._variant.is_committed else b""
        state = self.key_schedule(seen, [*seen.messages, prefix])
        return prefix + Transport(state, seen.role.peer).send(FORGED_PAYLOAD)

    def read_app1(self, seen: Observed) -> bytes | None:
        sealed = seen.messages[2][ELEMENT_BYTES if self._variant.is_committed else 0 :]
        try:
            return Transport(self.key_schedule(seen, seen.messages), P2).receive(sealed)
        except RejectedError:
            return None

    def victim_ephemeral(self, seen: Observed) -> bytes | None:
        """The victim's public ephemeral, if she has it before she must choose her own."""
        if seen.role is P1 and not self._variant.is_committed:
            return seen.messages[0]
        return seen.ephemeral_seen_early

    def _canceller(self, seen: Observed, honest_e2: bytes | None) -> bytes:
        """M - t*S, with her best idea of t. Any point stands in for one that she lacks."""
        ephemerals = {
            seen.role: self.victim_ephemeral(seen) or OWN.public,
            seen.role.peer: honest_e2 or OWN.public,
        }
        t = coefficient(self._variant, seen.role.peer, *(tweak(r, ephemerals[r]) for r in Role))
        return (point(OWN.public) - t * point(seen.statics[seen.role.peer])).encode()

    def key_schedule(self, seen: Observed, messages: Sequence[bytes]) -> SymmetricState:
        """Her best attempt at the session's keys. Where she cannot compute, she guesses."""
        revealed = [messages[2][:ELEMENT_BYTES]] if self._variant.is_committed else []
        ephemerals = {P1: (revealed or messages)[0], P2: messages[1]}
        keys = {Token.S: seen.statics, Token.E: ephemerals}
        if self._variant.coefficients is None:
            shared = [
                self._dh(*(keys[token.key_of(role)][role] for role in Role))
                for token in self._variant.plain_dh
            ]
        else:
            shared = [self._julia(seen, ephemerals)]
        transcript = [seen.statics[P1], seen.statics[P2], *messages[:2], *revealed]
        return key_schedule(self._variant, transcript, shared)

    def _dh(self, one: bytes, other: bytes) -> Element:
        if other in self._scalars:
            one, other = other, one
        return self._scalars.get(one, OWN.secret) * point(other)

    def _julia(self, seen: Observed, ephemerals: Mapping[Role, bytes]) -> Element:
        t1, t2 = (tweak(role, ephemerals[role]) for role in Role)
        t2 = t2 if seen.handed_t2 is None else seen.handed_t2
        t = {role: coefficient(self._variant, role, t1, t2) for role in Role}
        factors = {r: t[r] * point(seen.statics[r]) + point(ephemerals[r]) for r in Role}
        for role in Role:
            s, e = self._scalars.get(seen.statics[role]), self._scalars.get(ephemerals[role])
            if s is not None and e is not None:
                return (t[role] * s + e) * factors[role.peer]
        # Right exactly when the peer's factor has been cancelled down to M.
        return OWN.secret * factors[seen.role]
