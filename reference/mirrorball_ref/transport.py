"""Disco's transport phase in its three modes (Disco revision 6, sections 4 and 7)."""

from enum import StrEnum
from typing import assert_never

from .errors import RejectedError, UsageError
from .pattern import Role
from .strobe import TAG_BYTES, Strobe
from .symmetric import SymmetricState

MAX_MESSAGE_BYTES = 65535
RESERVED_NONCE = 2**64 - 1


class Mode(StrEnum):
    ORDERED = "ordered"
    HALF_DUPLEX = "half-duplex"
    OUT_OF_ORDER = "out-of-order"


class Transport:
    """One party's end of a channel.

    Out of order, each direction counts its nonce, and passing `nonce` is Noise's SetNonce.
    Those sent must increase. The application must drop those that it has already received.
    """

    max_message_bytes = MAX_MESSAGE_BYTES  # raised only to make a message that must be refused

    def __init__(
        self,
        symmetric: SymmetricState,
        role: Role,
        mode: Mode = Mode.ORDERED,
        *,
        one_way: bool = False,
    ) -> None:
        self._role = role
        self._mode = mode
        self._one_way = one_way
        self._ratchet_bytes = symmetric.dialect.ratchet_bytes
        self._next_nonce = dict.fromkeys(Role, 0)
        match mode:
            case Mode.ORDERED:
                self._states = {sender: symmetric.split(sender) for sender in Role}
            case Mode.HALF_DUPLEX:
                splits = symmetric.dialect.splits_in_half_duplex
                shared = symmetric.split(Role.INITIATOR) if splits else symmetric.strobe.clone()
                self._states = dict.fromkeys(Role, shared)
            case Mode.OUT_OF_ORDER:
                self._states = {sender: symmetric.split(sender) for sender in Role}
                for state in self._states.values():
                    state.ratchet(0, meta=True)
            case _:
                assert_never(mode)

    def send(self, payload: bytes, nonce: int | None = None) -> bytes:
        if len(payload) + TAG_BYTES > self.max_message_bytes:
            raise UsageError(f"a message is at most {self.max_message_bytes} bytes long")
        state, nonce = self._state(self._role, nonce)
        if nonce is not None:
            if nonce < self._next_nonce[self._role]:
                raise UsageError("the nonces that a party sends must increase")
            self._next_nonce[self._role] = nonce + 1
        return state.seal(payload)

    def receive(self, message: bytes, nonce: int | None = None) -> bytes:
        state, nonce = self._state(self._role.peer, nonce)
        try:
            if len(message) > self.max_message_bytes:
                raise RejectedError(f"the message is over {self.max_message_bytes} bytes long")
            payload = state.open(message)
        except RejectedError:
            # The forgery has entered the state, which only out-of-order mode can discard.
            if self._mode is not Mode.OUT_OF_ORDER:
                self._states.clear()
            raise
        if nonce is not None:
            self._next_nonce[self._role.peer] = nonce + 1
        return payload

    def rekey(self, sender: Role) -> None:
        """Ratchet the state of what `sender` sends. In half-duplex there is only one state."""
        self._open_states()[sender].ratchet(self._ratchet_bytes)

    def _open_states(self) -> dict[Role, Strobe]:
        if not self._states:
            raise UsageError("the channel ended when a message was rejected")
        return self._states

    def _state(self, sender: Role, nonce: int | None) -> tuple[Strobe, int | None]:
        """The state for one message, and its nonce if the mode has nonces."""
        if self._one_way and sender is Role.RESPONDER:
            raise UsageError("in a one-way pattern only the initiator sends")
        state = self._open_states()[sender]
        if self._mode is not Mode.OUT_OF_ORDER:
            if nonce is not None:
                raise UsageError("only out-of-order messages take a nonce")
            return state, None
        nonce = self._next_nonce[sender] if nonce is None else nonce
        if not 0 <= nonce < RESERVED_NONCE:
            raise UsageError("a nonce runs from 0 to 2^64 - 2")
        state = state.clone()
        state.ad(nonce.to_bytes(8, "big"))
        return state, nonce
