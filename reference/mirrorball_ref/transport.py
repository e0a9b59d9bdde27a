"""The transport phase (Disco revision 6, sections 4 and 7; Noise revision 34, section 11)."""

from .errors import RejectedError, UsageError
from .modes import RESERVED_NONCE, Mode
from .noise.symmetric import CipherState
from .pattern import Role
from .strobe import TAG_BYTES
from .symmetric import AnySymmetricState, StrobeCipher

__all__ = ["MAX_MESSAGE_BYTES", "RESERVED_NONCE", "Mode", "Transport"]

MAX_MESSAGE_BYTES = 65535


class Transport:
    """One party's end of a channel.

    Out of order, each direction counts its nonce, and passing `nonce` is Noise's SetNonce.
    Those sent must increase. The application must drop those that it has already received.
    """

    max_message_bytes = MAX_MESSAGE_BYTES  # raised only to make a message that must be refused

    def __init__(
        self,
        symmetric: AnySymmetricState,
        role: Role,
        mode: Mode = Mode.ORDERED,
        *,
        one_way: bool = False,
    ) -> None:
        self._dialect = symmetric.dialect
        self._role = role
        self._mode = mode
        self._one_way = one_way
        self._next_nonce = dict.fromkeys(Role, 0)
        self._ciphers: dict[Role, StrobeCipher | CipherState] = {
            **symmetric.transport_ciphers(mode)
        }

    def send(self, payload: bytes, nonce: int | None = None) -> bytes:
        if len(payload) + TAG_BYTES > self.max_message_bytes:
            raise UsageError(f"a message is at most {self.max_message_bytes} bytes long")
        cipher, nonce = self._cipher(self._role), self._nonce(self._role, nonce)
        if nonce is not None:
            if nonce < self._next_nonce[self._role]:
                raise UsageError("the nonces that a party sends must increase")
            self._next_nonce[self._role] = nonce + 1
        return cipher.seal(payload, nonce)

    def receive(self, message: bytes, nonce: int | None = None) -> bytes:
        peer = self._role.peer
        cipher, nonce = self._cipher(peer), self._nonce(peer, nonce)
        try:
            if len(message) > self.max_message_bytes:
                raise RejectedError(f"the message is over {self.max_message_bytes} bytes long")
            payload = cipher.open(message, nonce)
        except RejectedError:
            # Without a nonce, the forgery has entered Strobe's state for good.
            if nonce is None and not self._dialect.is_noise:
                self._ciphers.clear()
            raise
        if nonce is not None:
            self._next_nonce[peer] = nonce + 1
        return payload

    def rekey(self, sender: Role) -> None:
        """Replace the key of what `sender` sends. In half-duplex there is only one."""
        self._require_open()
        self._ciphers[sender].rekey()

    def _require_open(self) -> None:
        if not self._ciphers:
            raise UsageError("the channel ended when a message was rejected")

    def _cipher(self, sender: Role) -> StrobeCipher | CipherState:
        if self._one_way and sender is Role.RESPONDER:
            raise UsageError("in a one-way pattern only the initiator sends")
        self._require_open()
        return self._ciphers[sender]

    def _nonce(self, sender: Role, chosen: int | None) -> int | None:
        """The nonce of one message, if the mode has nonces."""
        if not self._mode.has_nonces:
            if chosen is not None:
                raise UsageError("only out-of-order messages take a nonce")
            return None
        nonce = self._next_nonce[sender] if chosen is None else chosen
        if not 0 <= nonce < RESERVED_NONCE:
            raise UsageError("a nonce runs from 0 to 2^64 - 2")
        return nonce
