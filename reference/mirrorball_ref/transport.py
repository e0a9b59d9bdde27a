"""The transport phase (Disco revision 6, sections 4 and 7; Noise revision 34, section 11)."""

from typing import Self

from . import saved
from .dialects import Dialect
from .errors import RejectedError, UsageError
from .modes import RESERVED_NONCE, Mode
from .noise.symmetric import CipherState
from .pattern import Role
from .replay_window import WINDOW, ReplayWindow
from .strobe import TAG_BYTES
from .symmetric import AnySymmetricState, StrobeCipher, new_symmetric_state

__all__ = ["MAX_MESSAGE_BYTES", "RESERVED_NONCE", "Mode", "Transport"]

MAX_MESSAGE_BYTES = 65535


class Transport:
    """One party's end of a channel.

    Out of order, each direction counts its nonce, and passing `nonce` is Noise's SetNonce.
    Those sent must increase. In datagram mode a replay is rejected; out of order the
    application must drop it.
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
        self._window = ReplayWindow()
        self._reserved_below: int | None = None  # set once a checkpoint exists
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
            if self._reserved_below is not None and nonce >= self._reserved_below:
                raise UsageError("no checkpoint has reserved this nonce")
            self._next_nonce[self._role] = nonce + 1
        return cipher.seal(payload, nonce)

    def receive(self, message: bytes, nonce: int | None = None) -> bytes:
        peer = self._role.peer
        cipher, nonce = self._cipher(peer), self._nonce(peer, nonce)
        expected, has_window = self._next_nonce[peer], self._mode is Mode.DATAGRAM
        if has_window and nonce is not None and not self._window.is_fresh(nonce, expected):
            raise RejectedError("the message is a replay, or too old to tell")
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
            if has_window:
                self._window.accept(nonce, expected)
            self._next_nonce[peer] = max(expected, nonce + 1)
        return payload

    def rekey(self, sender: Role) -> None:
        """Replace the key of what `sender` sends. In half-duplex there is only one."""
        self._require_open()
        self._ciphers[sender].rekey()

    def save(self) -> bytes:
        """Ends this object, so that only one copy can send."""
        self._require_open()
        state = self._pack(self._next_nonce)
        self._ciphers.clear()
        return state

    def checkpoint(self, reserve: int) -> bytes:
        """A copy that is safe to restore after a power cut, any number of times.

        It skips the next `reserve` nonces, and until the next checkpoint only those may be sent.
        """
        self._require_open()
        if not self._mode.has_nonces:
            raise UsageError("only a channel with nonces can skip the messages that it lost")
        if not 0 <= reserve <= RESERVED_NONCE - self._next_nonce[self._role]:
            raise UsageError("there are not so many nonces left")
        self._reserved_below = self._next_nonce[self._role] + reserve
        return self._pack(self._next_nonce | {self._role: self._reserved_below})

    @classmethod
    def restore(cls, state: bytes, dialect: Dialect) -> Self:
        reader = saved.Reader(saved.CHANNEL, dialect, state)
        role, mode = list(Role)[reader.byte_below(2)], list(Mode)[reader.byte_below(len(Mode))]
        one_way, needs_checkpoints = reader.byte_below(2), reader.byte_below(2)
        channel = cls(new_symmetric_state("", dialect), role, mode, one_way=bool(one_way))
        channel._next_nonce = {sender: int.from_bytes(reader.take(8), "big") for sender in Role}
        channel._window = ReplayWindow(int.from_bytes(reader.take(WINDOW // 8), "little"))
        channel._reserved_below = channel._next_nonce[role] if needs_checkpoints else None
        for cipher in channel._distinct_ciphers():
            cipher.load(reader.take)
        reader.finish()
        return channel

    def _pack(self, next_nonce: dict[Role, int]) -> bytes:
        role, mode = list(Role).index(self._role), list(Mode).index(self._mode)
        parts = [
            bytes([role, mode, self._one_way, self._reserved_below is not None]),
            *(next_nonce[sender].to_bytes(8, "big") for sender in Role),
            self._window.seen.to_bytes(WINDOW // 8, "little"),
            *(cipher.to_bytes() for cipher in self._distinct_ciphers()),
        ]
        return saved.pack(saved.CHANNEL, self._dialect, b"".join(parts))

    def _distinct_ciphers(self) -> list[StrobeCipher | CipherState]:
        senders = [Role.INITIATOR] if self._mode is Mode.HALF_DUPLEX else Role
        return [self._ciphers[sender] for sender in senders]

    def _require_open(self) -> None:
        if not self._ciphers:
            raise UsageError("the channel ended when a message was rejected, or it was saved")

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
