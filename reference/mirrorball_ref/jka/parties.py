"""P1 and P2, as separate objects that share nothing but the bytes passed between them.

P1.open()          -> h1, E1 or c1
P2.reply(...)      <- E2 or c2
P1.finish(...)     -> E1 if it was committed to, then app1
P2.finish(...)
transport.send()   <- app2, and so on in both directions
"""

from ..errors import RejectedError, UsageError
from ..pattern import Role, Token
from ..ristretto255 import ELEMENT_BYTES, Element
from ..transport import Transport
from .profile import KeyPair, coefficient, commitment, key_schedule, point, tweak
from .variants import Coefficients, Variant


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
    ) -> None:
        point(peer_static)
        self.variant = variant
        self._static = static
        self._peer_static = peer_static
        # P01's nonce is this key's public half, used only as 32 unpredictable bytes.
        self._ephemeral = (pre_handshake or PreHandshake()).consume()
        # P06's PC1 or PC2: the peer's coefficient is our own tweak, so this need not wait.
        self._precomputed: Element | None = None
        if variant.coefficients is Coefficients.CROSSED:
            self._precomputed = tweak(self.role, self._ephemeral.public) * point(peer_static)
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

    def _shared(self, peer_ephemeral: bytes, t1: int, t2: int) -> list[Element]:
        s, e = self._static.secret, self._ephemeral.secret
        if self.variant.coefficients is None:
            own = {Token.S: s, Token.E: e}
            peer = {Token.S: self._peer_static, Token.E: peer_ephemeral}
            return [
                own[dh.key_of(self.role)] * point(peer[dh.key_of(self.role.peer)])
                for dh in self.variant.plain_dh
            ]
        mine = coefficient(self.variant, self.role, t1, t2)
        theirs = coefficient(self.variant, self.role.peer, t1, t2)
        peer_term = self._precomputed or theirs * point(self._peer_static)
        return [(mine * s + e) * (peer_term + point(peer_ephemeral))]

    def _derive(self, transcript: list[bytes], shared: list[Element]) -> tuple[bytes, Transport]:
        state = key_schedule(self.variant, transcript, shared)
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
        return self._opening()

    def finish(self, reply: bytes, app1: bytes = b"", *, handed_t2: int | None = None) -> bytes:
        if (handed_t2 is not None) != self.variant.t2_is_handed:
            raise UsageError("P1 is handed t2 in the unbound variants, and only there")
        self._take_step(1)
        e1, e2 = self._ephemeral.public, _field(reply)
        t2 = tweak(Role.RESPONDER, e2) if handed_t2 is None else handed_t2
        shared = self._shared(e2, tweak(Role.INITIATOR, e1), t2)
        revealed = [e1] if self.variant.is_committed else []
        transcript = [self._static.public, self._peer_static, self._opening(), e2, *revealed]
        self._result = self._derive(transcript, shared)
        return b"".join(revealed) + self.transport.send(app1)

    def _opening(self) -> bytes:
        e1 = self._ephemeral.public
        return commitment(e1) if self.variant.is_committed else e1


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
        e1, e2, revealed = self._opening, self._ephemeral.public, []
        if self.variant.is_committed:
            e1, message = _field(message[:ELEMENT_BYTES]), message[ELEMENT_BYTES:]
            if commitment(e1) != self._opening:
                raise RejectedError("E1 does not match the commitment")
            revealed = [e1]
        shared = self._shared(e1, tweak(Role.INITIATOR, e1), tweak(Role.RESPONDER, e2))
        transcript = [self._peer_static, self._static.public, self._opening, e2, *revealed]
        key, transport = self._derive(transcript, shared)
        app1 = transport.receive(message)
        self._result = key, transport
        return app1
