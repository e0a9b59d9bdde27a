"""Noise's HandshakeState (revision 34, section 5.3) over Disco's SymmetricState or its own."""

import os
from collections.abc import Sequence
from typing import assert_never

from .dialects import SPEC, Dialect
from .errors import RejectedError, UsageError
from .pattern import Message, Pattern, Role, Token
from .strobe import TAG_BYTES
from .symmetric import new_symmetric_state
from .transport import MAX_MESSAGE_BYTES, Mode, Transport
from .validity import check_validity
from .x25519 import KeyPair

PSK_BYTES = 32


class Handshake:
    """One party's run of a pattern.

    Pass `ephemeral` only if the pattern has it in a pre-message, or to reproduce a vector.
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
        self._check_keys(psks)
        self._own.setdefault(Token.E, dialect.key_pair(os.urandom(dialect.key_bytes)))
        self._psks = psks
        self._psks_absorbed = 0
        self._next = 0
        self._has_failed = False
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
        try:
            payload = self._read(tokens, message)
        except RejectedError:
            self._has_failed = True
            self._remote.clear()
            raise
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

    def _read(self, tokens: Sequence[Token], message: bytes) -> bytes:
        if not self._look_ahead(tokens)[0] <= len(message) <= self.max_message_bytes:
            raise RejectedError(f"this message cannot be {len(message)} bytes long")
        key_bytes = self._dialect.key_bytes
        for token in tokens:
            if token is Token.E:
                self._remote[token], message = message[:key_bytes], message[key_bytes:]
                self._mix_ephemeral(self._remote[token])
            elif token is Token.S:
                length = key_bytes + TAG_BYTES * self._symmetric.is_keyed
                self._remote[token] = self._symmetric.decrypt_and_hash(message[:length])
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
                self._symmetric.mix_key_and_hash(self._psks[self._psks_absorbed])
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
        so_far = self.pattern.pre_messages + self.pattern.messages[: self._next + 1]
        return self.pattern.psk_count > 0 and any(Token.E in m.tokens for m in so_far)

    def _message_from(self, sender: Role) -> Message:
        if self._has_failed:
            raise UsageError("the handshake ended when a message was rejected")
        if self.is_complete:
            raise UsageError("the handshake is complete")
        message = self.pattern.messages[self._next]
        if message.sender is not sender:
            raise UsageError(f"it is the {message.sender.value}'s turn to write")
        return message

    def _require_complete(self) -> None:
        if not self.is_complete:
            raise UsageError("the handshake is not complete")

    def _check_keys(self, psks: Sequence[bytes]) -> None:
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
        if [len(psk) for psk in psks] != [PSK_BYTES] * pattern.psk_count:
            raise UsageError(f"{who} needs {pattern.psk_count} psk(s) of {PSK_BYTES} bytes")
