"""Noise's HandshakeState (revision 34, section 5.3) over Disco's SymmetricState or its own."""

import copy
import os
from collections.abc import Sequence
from typing import NamedTuple, Self, assert_never

from . import saved
from .configuration import Trust, check_keys, check_protections
from .dialects import SPEC, Dialect
from .errors import NeedsPskError, RejectedError, UsageError
from .modes import Mode
from .pattern import Message, Pattern, Role, Token
from .strobe import TAG_BYTES
from .symmetric import new_symmetric_state
from .token_string import pattern_string
from .transport import MAX_MESSAGE_BYTES, Transport
from .unsafe import Unsafe, refuse_blank
from .validity import check_validity
from .x25519 import KeyPair

PSK_BYTES = 32


class _Layout(NamedTuple):
    overhead: int  # the bytes that a message adds to its payload
    is_encrypted: bool
    exposes_static: bool  # it is in clear, though it follows a psk


class Handshake:
    """One party's run of a pattern.

    If the peer's static key comes in a message, `trusts_peer` is given that key and the message's
    payload, and says whether to go on. `ephemeral` is for a pattern that has it in a pre-message.
    `refuse_low_order` holds even with Unsafe.WEAK_KEYS. docs/links.md explains the other options.
    """

    max_message_bytes = MAX_MESSAGE_BYTES  # raised only to make a message that must be refused

    def __init__(
        self,
        pattern: Pattern,
        role: Role,
        *,
        dialect: Dialect = SPEC,
        prologue: bytes = b"",
        static: KeyPair | None = None,
        remote_static: bytes | None = None,
        trusts_peer: Trust | None = None,
        psks: Sequence[bytes] = (),
        ephemeral: KeyPair | None = None,
        remote_ephemeral: bytes | None = None,
        survive_rejection: bool = False,
        psk_comes_later: bool = False,
        refuse_low_order: bool = False,
        unsafe: Unsafe = Unsafe.NOTHING,
    ) -> None:
        check_validity(pattern)
        dialect.require_support(pattern)
        own = {Token.E: ephemeral, Token.S: static}
        remote = {Token.E: remote_ephemeral, Token.S: remote_static}
        self.pattern = pattern
        self.role = role
        self._dialect = dialect
        self._own = {token: pair for token, pair in own.items() if pair is not None}
        self._remote = {token: key for token, key in remote.items() if key is not None}
        self._survives_rejection = survive_rejection
        self._refuses_low_order = refuse_low_order or Unsafe.WEAK_KEYS not in unsafe
        self._trusts_peer = trusts_peer
        self._unsafe = unsafe
        check_keys(pattern, role, self._own, self._remote, dialect.key_bytes)
        check_protections(pattern, role, self._own, trusts_peer, unsafe)
        self._own.setdefault(Token.E, dialect.key_pair(os.urandom(dialect.key_bytes)))
        if not all(map(self._is_acceptable, self._remote.values())):
            raise UsageError("the peer's key has low order")
        self._psks: Sequence[bytes] = ()  # those still to come
        self._psks_absorbed = 0
        if psks or not psk_comes_later:
            self._choose_psks(psks)
        self._next = 0
        self._has_ended = False
        self._has_split = False
        self._symmetric = new_symmetric_state(dialect.protocol_name(pattern), dialect)
        self._symmetric.mix_hash(prologue)
        for message in pattern.pre_messages:
            for token in message.tokens:
                key = self._own[token].public if message.sender is role else self._remote[token]
                mix = self._mix_ephemeral if token is Token.E else self._symmetric.mix_hash
                mix(key)

    @property
    def is_complete(self) -> bool:
        return self._next == len(self.pattern.messages)

    @property
    def remote_static(self) -> bytes | None:
        """After a NeedsPskError, the peer has only claimed this key."""
        return self._remote.get(Token.S)

    @property
    def remote_ephemeral(self) -> bytes | None:
        return self._remote.get(Token.E)

    @property
    def ephemeral(self) -> KeyPair:
        """For a fallback pattern, which uses this handshake's again."""
        return self._own[Token.E]

    @property
    def psks_to_come(self) -> int:
        return self.pattern.psk_count - self._psks_absorbed

    def next_size(self, payload_length: int = 0) -> int:
        """The length of the next message, whoever sends it."""
        sender = self.pattern.sender_of(self._next)
        return self._look_ahead(self._message_from(sender).tokens).overhead + payload_length

    def set_psk(self, *psks: bytes) -> None:
        """One for each psk token that is still to come."""
        self._message_from(self.pattern.sender_of(self._next))
        self._choose_psks(psks)

    def write_message(self, payload: bytes = b"") -> bytes:
        tokens = self._message_from(self.role).tokens
        layout = self._look_ahead(tokens)
        if layout.overhead + len(payload) > self.max_message_bytes:
            raise UsageError(f"a message is at most {self.max_message_bytes} bytes long")
        if self._would_be_clear(layout, len(payload)):
            raise UsageError(
                "this payload or static key would go in clear, whatever the psk is; "
                "pass unsafe=Unsafe.CLEARTEXT to send it anyway"
            )
        if Token.PSK in tokens:
            self._require_psk()
        message = b""
        for token in tokens:
            if token is Token.E:
                message += self._own[token].public
                self._mix_ephemeral(self._own[token].public)
            elif token is Token.S:
                message += self._symmetric.encrypt_and_hash(self._own[token].public)
            else:
                self._mix_secret(token)
        self._next += 1
        return message + self._symmetric.encrypt_and_hash(payload)

    def read_message(self, message: bytes) -> bytes:
        tokens = self._message_from(self.role.peer).tokens
        trial = self._clone() if self._survives_rejection or self._may_pause() else self
        try:
            payload = trial._read(tokens, message)
        except NeedsPskError:
            self._psks = ()
            if trial.remote_static is not None:
                self._remote[Token.S] = trial.remote_static
            raise
        except RejectedError:
            if not self._survives_rejection:
                self._has_ended = True
                self._remote.clear()
            raise
        vars(self).update(vars(trial))
        self._next += 1
        return payload

    def handshake_hash(self) -> bytes:
        self._require_complete()
        return self._symmetric.handshake_hash()

    def split(self, mode: Mode = Mode.ORDERED) -> Transport:
        self._require_complete()
        if self._has_split:
            raise UsageError("a second transport would reuse the keystream of the first")
        if mode is Mode.OUT_OF_ORDER and Unsafe.REPLAYS not in self._unsafe:
            raise UsageError("that mode accepts replays; Mode.DATAGRAM has the same bytes")
        self._has_split = True
        one_way = self.pattern.is_one_way
        must_alternate = mode is Mode.HALF_DUPLEX and not self._symmetric.has_directions
        keeps_turns = must_alternate and not one_way and Unsafe.NO_TURNS not in self._unsafe
        turn = self.pattern.sender_of(self._next) if keeps_turns else None
        return Transport(self._symmetric, self.role, mode, one_way=one_way, turn=turn)

    def save(self, storage: saved.Storage) -> None:
        """Ends this object, so that only one copy can send."""
        if self._has_ended or self._has_split:
            raise UsageError("the handshake has ended")
        blank = bytes(self._dialect.key_bytes)
        is_sent = any(m.sender is self.role and Token.E in m.tokens for m in self._so_far())
        parts = [
            self._fingerprint(),
            bytes([self._next, Token.S in self._remote]),
            self.ephemeral.private + self.ephemeral.public if is_sent else 2 * blank,
            self._remote.get(Token.E, blank),
            self._remote.get(Token.S, blank),
            self._symmetric.to_bytes(),
        ]
        self._has_ended = self._has_split = True
        storage.write(saved.pack(saved.HANDSHAKE, self._dialect, b"".join(parts)))

    def restore(self, storage: saved.Storage) -> None:
        """Call it on a new object, made as the one that was saved. It erases the storage."""
        if self._next or self._has_ended:
            raise UsageError("only a new handshake can be restored into")
        state = storage.read()
        reader, size = saved.Reader(saved.HANDSHAKE, self._dialect, state), self._dialect.key_bytes
        reader.expect(self._fingerprint(), "has another pattern, role or static key")
        twin = self._clone()
        is_keyed = twin._skip(reader.byte_below(len(self.pattern.messages) + 1))
        has_remote_static = reader.byte_below(2)
        private, _, remote_ephemeral, remote_static = (reader.take(size) for _ in range(4))
        twin._symmetric.load(reader.take, is_keyed)
        reader.finish()
        reader.require(self.remote_static in (None, remote_static), "has another peer")
        senders = {message.sender for message in twin._so_far() if Token.E in message.tokens}
        if self.role in senders:
            twin._own[Token.E] = self._dialect.key_pair(private)
        if self.role.peer in senders:
            twin._remote[Token.E] = remote_ephemeral
        if has_remote_static:
            twin._remote[Token.S] = remote_static
        if reader.version == saved.FIRST_VERSION:
            reader.require(twin._accepts_earlier_keys(), "has a peer that is not trusted")
        storage.write(bytes(len(state)))
        vars(self).update(vars(twin))

    def _accepts_earlier_keys(self) -> bool:
        """The first version of the saved state checked none of the keys that it received."""
        read = (m for m in self.pattern.messages[: self._next] if m.sender is not self.role)
        has_read_static = any(Token.S in message.tokens for message in read)
        is_acceptable = all(map(self._is_acceptable, self._remote.values()))
        return is_acceptable and (not has_read_static or self._is_trusted(b""))

    def _fingerprint(self) -> bytes:
        """Of what a saved handshake does not hold, and must find unchanged."""
        has_static = self.pattern.has_key(self.role, Token.S)
        static = self._own[Token.S].public if has_static else b""
        role = bytes([list(Role).index(self.role)])
        return saved.checksum(pattern_string(self.pattern).encode() + role + static)

    def _skip(self, messages: int) -> bool:
        """Count that many messages as done. Returns whether they keyed the state."""
        self._next = messages
        tokens = [token for message in self.pattern.messages[:messages] for token in message.tokens]
        is_keyed = self._look_ahead(tokens).is_encrypted
        self._psks_absorbed = tokens.count(Token.PSK)
        self._psks = self._psks[self._psks_absorbed :]
        return is_keyed

    def _so_far(self) -> tuple[Message, ...]:
        return self.pattern.pre_messages + self.pattern.messages[: self._next]

    def _clone(self) -> Self:
        twin = copy.copy(self)
        twin._own, twin._remote = dict(self._own), dict(self._remote)
        twin._symmetric = self._symmetric.clone()
        return twin

    def _may_pause(self) -> bool:
        """Whether a read may have to stop for a psk, and so must leave the state alone."""
        has_no_psk = not self._psks and self.psks_to_come > 0
        tokens = self.pattern.messages[self._next].tokens
        return has_no_psk or (Token.S in tokens and Token.S in self._remote)

    def _is_acceptable(self, key: bytes) -> bool:
        """A private key is a multiple of the cofactor, so it takes low order to zero."""
        return not self._refuses_low_order or any(self.ephemeral.dh(key))

    def _is_trusted(self, payload: bytes) -> bool:
        key = self.remote_static
        return bool(key and self._trusts_peer and self._trusts_peer(key, payload))

    def _take_key(self, token: Token, key: bytes) -> None:
        if not self._is_acceptable(key):
            raise RejectedError("the peer's key has low order")
        if self._remote.get(token, key) != key:
            self._psks = ()  # they were chosen for the key of an earlier attempt
        self._remote[token] = key

    def _choose_psks(self, psks: Sequence[bytes]) -> None:
        needed = self.psks_to_come
        if [len(psk) for psk in psks] != [PSK_BYTES] * needed:
            who = f"the {self.role.value} of {self.pattern.name}"
            raise UsageError(f"{who} needs {needed} psk(s) of {PSK_BYTES} bytes")
        if Unsafe.WEAK_KEYS not in self._unsafe:
            for psk in psks:
                refuse_blank(psk, "a psk")
        self._psks = [bytes(psk) for psk in psks]

    def _require_psk(self) -> None:
        if not self._psks:
            raise NeedsPskError("the next message needs a psk")

    def _read(self, tokens: Sequence[Token], message: bytes) -> bytes:
        layout = self._look_ahead(tokens)
        if not layout.overhead <= len(message) <= self.max_message_bytes:
            raise RejectedError(f"this message cannot be {len(message)} bytes long")
        if self._would_be_clear(layout, len(message) - layout.overhead):
            raise RejectedError("the payload or static key is in clear, so anyone can have sent it")
        key_bytes = self._dialect.key_bytes
        for token in tokens:
            if token is Token.E:
                self._take_key(token, message[:key_bytes])
                self._mix_ephemeral(self._remote[token])
                message = message[key_bytes:]
            elif token is Token.S:
                length = key_bytes + TAG_BYTES * self._symmetric.is_keyed
                self._take_key(token, self._symmetric.decrypt_and_hash(message[:length]))
                message = message[length:]
            else:
                self._mix_secret(token)
        payload = self._symmetric.decrypt_and_hash(message)
        if Token.S in tokens and not self._is_trusted(payload):
            raise RejectedError("the peer's static key is not trusted")
        return payload

    def _mix_ephemeral(self, public: bytes) -> None:
        self._symmetric.mix_hash(public)
        if self._dialect.ephemeral_keys_state(self.pattern, self._psks_absorbed):
            self._symmetric.mix_key(public)

    def _mix_secret(self, token: Token) -> None:
        match token:
            case Token.PSK:
                self._require_psk()
                self._symmetric.mix_key_and_hash(self._psks[0])
                self._psks = self._psks[1:]
                self._psks_absorbed += 1
            case Token.EE | Token.ES | Token.SE | Token.SS:
                own, remote = token.key_of(self.role), token.key_of(self.role.peer)
                self._symmetric.mix_key(self._own[own].dh(self._remote[remote]))
            case Token.E | Token.S:
                raise AssertionError("a public key is no secret")
            case _:
                assert_never(token)

    def _look_ahead(self, tokens: Sequence[Token]) -> _Layout:
        overhead, is_keyed, psks = 0, self._symmetric.is_keyed, self._psks_absorbed
        exposes_static = False
        for token in tokens:
            match token:
                case Token.E:
                    overhead += self._dialect.key_bytes
                    is_keyed |= self._dialect.ephemeral_keys_state(self.pattern, psks)
                case Token.S:
                    overhead += self._dialect.key_bytes + TAG_BYTES * is_keyed
                    exposes_static = psks > 0 and not is_keyed
                case Token.PSK:
                    psks += 1
                    is_keyed |= self._dialect.is_noise
                case Token.EE | Token.ES | Token.SE | Token.SS:
                    is_keyed = True
                case _:
                    assert_never(token)
        return _Layout(overhead + TAG_BYTES * is_keyed, is_keyed, exposes_static)

    def _would_be_clear(self, layout: _Layout, payload_length: int) -> bool:
        """A psk does not key Disco's state, so what seems to be under it may be unprotected."""
        has_psk = self.pattern.psk_count > 0
        exposes_payload = payload_length > 0 and has_psk and not layout.is_encrypted
        return (exposes_payload or layout.exposes_static) and Unsafe.CLEARTEXT not in self._unsafe

    def _message_from(self, sender: Role) -> Message:
        if self._has_ended:
            raise UsageError("the handshake ended when a message was rejected, or it was saved")
        if self.is_complete:
            raise UsageError("the handshake is complete")
        message = self.pattern.messages[self._next]
        if message.sender is not sender:
            raise UsageError(f"it is the {message.sender.value}'s turn to write")
        return message

    def _require_complete(self) -> None:
        if not self.is_complete:
            raise UsageError("the handshake is not complete")
