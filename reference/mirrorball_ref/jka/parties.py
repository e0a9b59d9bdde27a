"""P1 and P2, as separate objects that share nothing but the bytes passed between them.

P1.open()          -> h1, E1 or c1
P2.reply(...)      <- E2 or c2
P1.finish(...)     -> E1 if it was committed to, then app1
P2.finish(...)
transport.send()   <- app2, and so on in both directions
"""

from collections.abc import Mapping

from ..errors import RejectedError, UsageError
from ..pattern import Role
from ..ristretto255 import ELEMENT_BYTES, IDENTITY, Element, G
from ..symmetric import SymmetricState
from ..transport import Transport
from .description import NAMES, SCALARS
from .profile import KeyPair, commitment, exponent, hash_value, key_schedule, point
from .variants import Variant


class PreHandshake:
    """The work that can be done before a run. One party can use it, once."""

    def __init__(self, ephemeral: KeyPair | None = None) -> None:
        self._ephemeral: KeyPair | None = ephemeral or KeyPair.generate()
        self.public = self._ephemeral.public

    def consume(self) -> KeyPair:
        ephemeral, self._ephemeral = self._ephemeral, None
        if ephemeral is None:
            raise UsageError("this pre-handshake has been used; make a new one for each run")
        return ephemeral


class _Party:
    role: Role

    def __init__(
        self,
        variant: Variant,
        static: KeyPair,
        peer_static: bytes,
        pre_handshake: PreHandshake | None = None,
        *,
        names: Mapping[str, bytes] | None = None,
    ) -> None:
        """`names` has ID1 and ID2, if the agreement takes them."""
        point(peer_static)
        self._names = dict(names or {})
        if variant.description.uses_names and self._names.keys() != {*NAMES.values()}:
            raise UsageError(f"{variant.name} needs the names ID1 and ID2")
        if static.secret == 0:
            raise UsageError("the static key is zero")
        self.variant = variant
        self._static = static
        self._peer_static = peer_static
        # P01's nonce is this key's public half, used only as 32 unpredictable bytes.
        randomness = (pre_handshake or PreHandshake()).consume()
        self._ephemeral = exponent(variant.description, randomness, static)
        self._steps_taken = 0
        self._result: tuple[bytes, Transport] | None = None

    @property
    def session_key(self) -> bytes:
        return self._finished()[0]

    @property
    def transport(self) -> Transport:
        return self._finished()[1]

    def _finished(self) -> tuple[bytes, Transport]:
        if self._result is None:
            raise UsageError("the handshake is not complete")
        return self._result

    def _take_step(self, number: int) -> None:
        """Counted before the work, so that a refused message cannot be tried again."""
        if self._steps_taken != number:
            raise UsageError("each step of the handshake is taken once, in order")
        self._steps_taken += 1

    def _shared(self, peer_ephemeral: bytes, handed: int | None = None) -> list[Element]:
        """Each secret, as a sum of multiples of G and of the peer's points."""
        description = self.variant.description
        (s, e), (rs, re) = SCALARS[self.role], SCALARS[self.role.peer]
        bases = {(): G, (rs,): point(self._peer_static)}
        if description.has_ephemerals:
            bases[(re,)] = point(peer_ephemeral)
        encodings = (self._static.public, self._ephemeral.public, self._peer_static, peer_ephemeral)
        points = dict(zip(map(str.upper, (s, e, rs, re)), encodings, strict=True))
        values = {s: self._static.secret, e: self._ephemeral.secret}
        for each in description.hashes:
            given = handed if each.is_handed else None
            values[each.name] = hash_value(each, points | self._names) if given is None else given
        shared = []
        for secret in description.secrets:
            factors = secret.scalar.split((rs, re))
            multiples = (factor.evaluate(values) * bases[base] for base, factor in factors.items())
            shared.append(sum(multiples, IDENTITY))
        return shared

    def key_state(self, peer_ephemeral: bytes, handed: int | None = None) -> SymmetricState:
        """What the keys come from. No tag has confirmed it, so only an analysis should ask."""
        own, peers = (
            (self._static.public, self._ephemeral.public),
            (self._peer_static, peer_ephemeral),
        )
        (s1, e1), (s2, e2) = (own, peers) if self.role is Role.INITIATOR else (peers, own)
        fields = [commitment(e1), e2, e1] if self.variant.is_committed else [e1, e2]
        shared = self._shared(peer_ephemeral, handed)
        return key_schedule(self.variant, [s1, s2, *fields], shared, self._names)

    def _derive(self, peer_ephemeral: bytes, handed: int | None = None) -> tuple[bytes, Transport]:
        state = self.key_state(peer_ephemeral, handed)
        return state.handshake_hash(), Transport(state, self.role)


def _field(data: bytes) -> bytes:
    if len(data) != ELEMENT_BYTES:
        raise RejectedError(f"expected {ELEMENT_BYTES} bytes, not {len(data)}")
    return data


class Initiator(_Party):
    """P1."""

    role = Role.INITIATOR

    def open(self) -> bytes:
        self._take_step(0)
        e1 = self._ephemeral.public
        return commitment(e1) if self.variant.is_committed else e1

    def finish(self, reply: bytes, app1: bytes = b"", *, handed_t2: int | None = None) -> bytes:
        if (handed_t2 is None) != (self.variant.description.handed is None):
            raise UsageError("P1 is handed t2 in the unbound variants, and only there")
        self._take_step(1)
        self._result = self._derive(_field(reply), handed_t2)
        revealed = self._ephemeral.public if self.variant.is_committed else b""
        return revealed + self.transport.send(app1)


class Responder(_Party):
    """P2. It is given S1 before it sends E2: an S1 chosen afterwards could cancel E1."""

    role = Role.RESPONDER
    _opening: bytes

    def reply(self, opening: bytes) -> bytes:
        _field(opening)
        self._take_step(0)
        self._opening = opening
        return self._ephemeral.public

    def finish(self, message: bytes) -> bytes:
        """Return app1."""
        self._take_step(1)
        e1 = self._opening
        if self.variant.is_committed:
            e1, message = _field(message[:ELEMENT_BYTES]), message[ELEMENT_BYTES:]
            if commitment(e1) != self._opening:
                raise RejectedError("E1 does not match the commitment")
        key, transport = self._derive(e1)
        app1 = transport.receive(message)
        self._result = key, transport
        return app1
