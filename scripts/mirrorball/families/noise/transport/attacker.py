"""Mallory in the transport phase. She sees each message and each rekey, and has what leaks."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple, Self

from mirrorball.families.noise.attacker import FORGED_PAYLOAD, SessionCopy
from mirrorball_ref import saved
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.modes import Mode
from mirrorball_ref.noise.symmetric import CipherState
from mirrorball_ref.pattern import Role
from mirrorball_ref.replay_window import WINDOW
from mirrorball_ref.strobe import TAG_BYTES
from mirrorball_ref.symmetric import StrobeCipher, new_symmetric_state

from .rewind import last_byte_sealed

Ciphers = Mapping[Role, StrobeCipher | CipherState]  # by sender
_BEFORE_THE_CIPHERS = 4 + 2 * 8 + WINDOW // 8  # in a saved channel: flags, nonces and the window


class Message(NamedTuple):
    sender: Role
    nonce: int  # in a mode without nonces, its place among those that share its state
    wire: bytes


class Rekey(NamedTuple):
    sender: Role


Action = Message | Rekey


@dataclass
class ChannelCopy:
    """Her copy of both ends of a channel."""

    dialect: Dialect
    mode: Mode
    ends: Mapping[Role, Ciphers]

    @classmethod
    def after_handshake(cls, dialect: Dialect, mode: Mode, session: SessionCopy) -> Self:
        ends = {role: end.transport_ciphers(mode) for role, end in session.ends.items()}
        return cls(dialect, mode, ends)

    @classmethod
    def from_leak(cls, dialect: Dialect, mode: Mode, owner: Role, state: bytes) -> Self:
        ends = {role: _load(dialect, mode, state, is_mirrored=role is not owner) for role in Role}
        return cls(dialect, mode, ends)

    def follow(self, action: Action) -> None:
        if isinstance(action, Rekey):
            for end in self.ends.values():
                end[action.sender].rekey()
        else:
            payload = self._open(action, self.ends[action.sender.peer][action.sender])
            self._seal(action.sender, action.nonce, payload or b"")

    def read(self, message: Message) -> bytes | None:
        cipher = copy.copy(self.ends[message.sender.peer][message.sender])
        if isinstance(cipher, StrobeCipher):
            cipher.strobe = cipher.strobe.clone()
        return self._open(message, cipher)

    def rewind(self, message: Message) -> bytes | None:
        """The message that it has just followed, if that has absorbed a payload of one byte."""
        cipher = self.ends[message.sender][message.sender]
        is_absorbed = isinstance(cipher, StrobeCipher) and not self.mode.has_nonces
        if is_absorbed and len(message.wire) == 1 + TAG_BYTES:
            return last_byte_sealed(self.dialect, cipher.to_bytes())
        return None

    def forge(self, sender: Role, nonce: int) -> bytes:
        return self._seal(sender, nonce, FORGED_PAYLOAD)

    def _nonce(self, nonce: int) -> int | None:
        return nonce if self.dialect.is_noise or self.mode.has_nonces else None

    def _seal(self, sender: Role, nonce: int, payload: bytes) -> bytes:
        return self.ends[sender][sender].seal(payload, self._nonce(nonce))

    def _open(self, message: Message, cipher: StrobeCipher | CipherState) -> bytes | None:
        try:
            return cipher.open(message.wire, self._nonce(message.nonce))
        except RejectedError:
            return None


def _load(dialect: Dialect, mode: Mode, state: bytes, is_mirrored: bool) -> Ciphers:
    """A saved channel's ciphers, or those that its peer has. docs/links.md gives the bytes."""
    ciphers: Ciphers = new_symmetric_state("", dialect).transport_ciphers(mode)
    reader = saved.Reader(saved.CHANNEL, dialect, state)
    reader.take(_BEFORE_THE_CIPHERS)
    for sender in [Role.INITIATOR] if mode is Mode.HALF_DUPLEX else Role:
        own = bytearray(reader.take(len(ciphers[sender].to_bytes())))
        # Strobe's two ends differ in one bit, which says who sent first, once one of them has.
        if is_mirrored and not dialect.is_noise and own[-1] < 2:
            own[-1] ^= 1
        ciphers[sender].load(BytesIO(own).read)
    reader.finish()
    return ciphers


class Lead(NamedTuple):
    """A copy of a channel at some time, with what that channel did before and has done since."""

    channel: ChannelCopy
    before: Sequence[Action]
    since: Sequence[Action]

    def up_to_date(self) -> ChannelCopy:
        for action in self.since:
            self.channel.follow(action)
        return self.channel

    def readings(self, message: Message) -> Iterator[bytes | None]:
        if message in self.before[-1:]:
            yield self.channel.rewind(message)
        yield self.channel.read(message)
        for action in self.since:
            self.channel.follow(action)
            yield self.channel.read(message)
