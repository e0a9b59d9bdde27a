"""Mallory. She has the network, the parties' public keys and what leaks, and nothing else."""

from collections.abc import Mapping, Sequence

from mirrorball.model.script import Content, Field, Mix, Script
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.pattern import Role, Token
from mirrorball_ref.symmetric import SymmetricState
from mirrorball_ref.x25519 import KEY_BYTES, KeyPair

from .keys import LOW_ORDER_POINT, RememberingKeyPair, canonical, remembering

OWN_EPHEMERAL = RememberingKeyPair(b"Mallory's own ephemeral".ljust(KEY_BYTES))
FORGED_PAYLOAD = b"from Mallory"


class Attacker:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._private: dict[bytes, KeyPair] = {OWN_EPHEMERAL.public: OWN_EPHEMERAL}
        self._psks: Sequence[bytes] = ()

    def take_private_key(self, private: bytes) -> None:
        pair = RememberingKeyPair(private)
        self._private[pair.public] = pair

    def take_psks(self, psks: Sequence[bytes]) -> None:
        self._psks = psks

    def follow(self, statics: Mapping[Role, bytes], messages: Sequence[bytes]) -> "SessionCopy":
        """Retrace a session from the messages that it sent and was given."""
        copy = SessionCopy(self._script, self._private, self._psks, statics)
        for number, message in enumerate(messages, start=1):
            copy.read(number, message)
        return copy


def alter(script: Script, number: int, message: bytes, content: Content) -> bytes:
    """Changes one bit: of a payload's first byte, or bit 255 of a static key."""
    fields = script.fields(number)
    earlier = fields[: fields.index(script.field(number, content))]
    start = sum(field.overhead for field in earlier)
    altered = bytearray(message)
    if content is Content.PAYLOAD:
        altered[start] ^= 0x20
    else:
        altered[start + KEY_BYTES - 1] |= 0x80
    return bytes(altered)


class SessionCopy:
    """Mallory's copy of both ends of a session.

    For a secret that she cannot compute she absorbs a guess. Her forgeries are then
    refused and her decryptions fail, by the real tags and not by any bookkeeping.
    """

    def __init__(
        self,
        script: Script,
        private: Mapping[bytes, KeyPair],
        psks: Sequence[bytes],
        statics: Mapping[Role, bytes],
    ) -> None:
        self._script = script
        self._private = private
        self._psks = psks
        self._statics = statics
        self._keys: dict[tuple[Role, str], bytes] = {}
        self.plaintexts: dict[Field, bytes] = {}
        dialect = remembering(script.dialect)
        name = dialect.protocol_name(script.pattern)
        self._ends = {role: SymmetricState(name, dialect) for role in Role}
        self._psks_absorbed = 0
        self._absorb(b"")
        for field in script.fields(0):
            self._keys[field.sender, Content.S] = statics[field.sender]
            self._absorb(statics[field.sender])

    def read(self, number: int, message: bytes) -> None:
        for operation in self._script.message(number):
            if isinstance(operation, Mix):
                self._mix(operation)
                continue
            length = len(message) if operation.content is Content.PAYLOAD else operation.overhead
            wire, message = message[:length], message[length:]
            plaintext = self._open(operation, wire)
            if plaintext is not None:
                self.plaintexts[operation] = plaintext
            self._seal(operation, plaintext or bytes(KEY_BYTES))

    def forge(self, number: int, *, low_order: bool) -> bytes:
        sender = self._script.sender(number)
        values = {
            Content.E: LOW_ORDER_POINT if low_order else OWN_EPHEMERAL.public,
            Content.S: self._statics[sender],
            Content.PAYLOAD: FORGED_PAYLOAD,
        }
        message = b""
        for operation in self._script.message(number):
            if isinstance(operation, Mix):
                self._mix(operation)
            else:
                message += self._seal(operation, values[operation.content])
        return message

    def _open(self, field: Field, wire: bytes) -> bytes | None:
        if field.content is Content.E:
            return wire
        end = self._ends[field.sender.peer]
        try:
            if self._script.is_transport(field.message):
                return end.split(field.sender).open(wire)
            return end.decrypt_and_hash(wire)
        except RejectedError:
            return None

    def _seal(self, field: Field, value: bytes) -> bytes:
        if field.content is not Content.PAYLOAD:
            self._keys[field.sender, field.content] = value
        if field.content is Content.E:
            self._absorb(value)
            if self._script.dialect.ephemeral_keys_state(self._script.pattern, self._psks_absorbed):
                self._absorb(value, keys=True)
            return value
        end = self._ends[field.sender]
        if self._script.is_transport(field.message):
            return end.split(field.sender).seal(value)
        return end.encrypt_and_hash(value)

    def _mix(self, mix: Mix) -> None:
        if mix.token is Token.PSK:
            self._absorb(self._psks[mix.psk_index] if self._psks else bytes(KEY_BYTES))
            self._psks_absorbed += 1
            return
        one, other = (canonical(self._keys[role, mix.token.key_of(role)]) for role in Role)
        if other in self._private:
            one, other = other, one
        # Zeros are her guess, and are right if either key has low order.
        shared = self._private[one].dh(other) if one in self._private else bytes(KEY_BYTES)
        self._absorb(shared, keys=True)

    def _absorb(self, data: bytes, *, keys: bool = False) -> None:
        for end in self._ends.values():
            (end.mix_key if keys else end.mix_hash)(data)
