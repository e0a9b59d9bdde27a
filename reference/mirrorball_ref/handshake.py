"""Noise's HandshakeState (revision 34, section 5.3) over Disco's SymmetricState or its own."""

import copy
import os
from collections.abc import Sequence
from typing import Self, assert_never

from . import saved
from .dialects import SPEC, Dialect
from .errors import NeedsPskError, RejectedError, UsageError
from .pattern import Message, Pattern, Role, Token
from .strobe import TAG_BYTES
from .symmetric import new_symmetric_state
from .token_string import pattern_string
from .transport import MAX_MESSAGE_BYTES, Mode, Transport
from .validity import check_validity
from .x25519 import KEY_BYTES, KeyPair

__all__ = ["KEY_BYTES", "PSK_BYTES", "Handshake"]

PSK_BYTES = 32


class Handshake:
    """One party's run of a pattern.

    Pass `ephemeral` only if the pattern has it in a pre-message, or to reproduce a vector.
    docs/links.md explains the last three options.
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
        psks: Sequence[bytes] = (),
        ephemeral: KeyPair | None = None,
        remote_ephemeral: bytes | None = None,
        survive_rejection: bool = False,
        psk_comes_later: bool = False,
        refuse_low_order: bool = False,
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
        self._refuses_low_order = refuse_low_order
        self._check_keys()
        self._own.setdefault(Token.E, dialect.key_pair(os.urandom(dialect.key_bytes)))
        if remote_ephemeral is not None and not self._is_acceptable(remote_ephemeral):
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
        """The peer's alleged static key. The application decides whether to trust it."""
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
        return self._look_ahead(self._message_from(sender).tokens)[0] + payload_length

    def set_psk(self, *psks: bytes) -> None:
        """One for each psk token that is still to come."""
        self._message_from(self.pattern.sender_of(self._next))
        self._choose_psks(psks)

    def write_message(self, payload: bytes = b"", *, allow_cleartext: bool = False) -> bytes:
        """`allow_cleartext` consents to a payload that Noise would encrypt going in clear."""
        tokens = self._message_from(self.role).tokens
        overhead, is_keyed = self._look_ahead(tokens)
        if overhead + len(payload) > self.max_message_bytes:
            raise UsageError(f"a message is at most {self.max_message_bytes} bytes long")
        if payload and not is_keyed and self._noise_would_encrypt() and not allow_cleartext:
            raise UsageError(
                "Noise would encrypt this payload, but Disco sends it in clear; "
                "pass allow_cleartext=True to send it anyway"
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
        self._has_split = True
        return Transport(self._symmetric, self.role, mode, one_way=self.pattern.is_one_way)

    def save(self) -> bytes:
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
        return saved.pack(saved.HANDSHAKE, self._dialect, b"".join(parts))

    def restore(self, state: bytes) -> None:
        """Go on from `state`. Call it on a new object, made as the one that was saved."""
        if self._next or self._has_ended:
            raise UsageError("only a new handshake can be restored into")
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
        vars(self).update(vars(twin))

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
        is_keyed = self._look_ahead(tokens)[1]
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
        self._psks = psks

    def _require_psk(self) -> None:
        if not self._psks:
            raise NeedsPskError("the next message needs a psk")

    def _read(self, tokens: Sequence[Token], message: bytes) -> bytes:
        if not self._look_ahead(tokens)[0] <= len(message) <= self.max_message_bytes:
            raise RejectedError(f"this message cannot be {len(message)} bytes long")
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
        return self._symmetric.decrypt_and_hash(message)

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

    def _look_ahead(self, tokens: Sequence[Token]) -> tuple[int, bool]:
        """The bytes that a message adds to its payload, and whether the payload is encrypted."""
        overhead, is_keyed, psks = 0, self._symmetric.is_keyed, self._psks_absorbed
        for token in tokens:
            match token:
                case Token.E:
                    overhead += self._dialect.key_bytes
                    is_keyed |= self._dialect.ephemeral_keys_state(self.pattern, psks)
                case Token.S:
                    overhead += self._dialect.key_bytes + TAG_BYTES * is_keyed
                case Token.PSK:
                    psks += 1
                    is_keyed |= self._dialect.is_noise
                case Token.EE | Token.ES | Token.SE | Token.SS:
                    is_keyed = True
                case _:
                    assert_never(token)
        return overhead + TAG_BYTES * is_keyed, is_keyed

    def _noise_would_encrypt(self) -> bool:
        """In a psk pattern Noise is keyed from the first `e`, which precedes any use of a psk."""
        so_far = (*self._so_far(), self.pattern.messages[self._next])
        return self.pattern.psk_count > 0 and any(Token.E in m.tokens for m in so_far)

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

    def _check_keys(self) -> None:
        pattern, role, size = self.pattern, self.role, self._dialect.key_bytes
        who = f"the {role.value} of {pattern.name}"
        if Token.S not in self._own and pattern.has_key(role, Token.S):
            raise UsageError(f"{who} needs a static key")
        if Token.E not in self._own and pattern.is_known_beforehand(role, Token.E):
            raise UsageError(f"{who} needs the ephemeral key that its peer already knows")
        if any(len(pair.private) != size for pair in self._own.values()):
            raise UsageError(f"{who} needs private keys of {size} bytes")
        for token, kind in ((Token.S, "static"), (Token.E, "ephemeral")):
            if pattern.is_known_beforehand(role.peer, token):
                if len(self._remote.get(token, b"")) != size:
                    raise UsageError(f"{who} needs its peer's {kind} public key, of {size} bytes")
            elif token in self._remote:
                # Ignoring it would let the caller believe that the key is pinned.
                raise UsageError(f"{who} takes no remote {kind} key beforehand")
