"""Mallory. She has the network, the parties' public keys and what leaks, and nothing else."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from mirrorball.targets.reference import remembering
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.handshake import PSK_BYTES
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role, Token
from mirrorball_ref.symmetric import AnySymmetricState, new_symmetric_state
from mirrorball_ref.x25519 import KeyPair

from .keys import QuickKeyPair, canonical, forged_ephemeral, own_key
from .script import Content, Field, Mix, Script

FORGED_PAYLOAD = b"from Mallory"
CHOSEN_PAYLOAD = b"a payload that Mallory has chosen"
PublicKeys = Mapping[tuple[Role, Content], bytes]  # both static keys, and any pre-message's


class Attacker:
    def __init__(self, script: Script) -> None:
        self._script = script
        own = own_key(script.dialect)
        self._private: dict[bytes, KeyPair] = {own.public: own}
        self._psks: dict[int, bytes] = {}

    def take_private_key(self, private: bytes) -> None:
        pair = QuickKeyPair(private)
        self._private[pair.public] = pair

    def take_psks(self, psks: Mapping[int, bytes]) -> None:
        self._psks |= psks

    def follow(self, keys: PublicKeys, messages: Sequence[bytes]) -> "SessionCopy":
        """Retrace a session from the messages that it sent and was given."""
        copy = SessionCopy(self._script, self._private, self._psks, keys)
        for number, message in enumerate(messages, start=1):
            list(copy.read(number, message))
        return copy

    def read(
        self,
        keys: PublicKeys,
        messages: Sequence[bytes],
        transport: Iterable[tuple[int, bytes]] = (),
    ) -> dict[Field, bytes]:
        """The fields that she can read. All that follows a tag which fails is lost to her too."""
        copy = SessionCopy(self._script, self._private, self._psks, keys)
        for number, message in (*enumerate(messages, start=1), *transport):
            if not all(copy.read(number, message)):
                break
        return copy.plaintexts


def _offset(script: Script, field: Field) -> int:
    fields = script.fields(field.message)
    return sum(earlier.overhead for earlier in fields[: fields.index(field)])


def alter(script: Script, number: int, message: bytes, content: Content) -> bytes:
    """Changes one bit: of a payload's first byte, or the top one of a static key."""
    start = _offset(script, script.field(number, content))
    altered = bytearray(message)
    if content is Content.PAYLOAD:
        altered[start] ^= 0x20
    else:
        altered[start + script.dialect.key_bytes - 1] ^= 0x80
    return bytes(altered)


def cancel_keystream(
    script: Script, field: Field, message: bytes, other: bytes, known: bytes
) -> bytes:
    """The field's plaintext in `message`, if `other` seals `known` with the same keystream."""
    start = _offset(script, field)
    length = len(message) - start - field.overhead if field.content is Content.PAYLOAD else None
    columns = zip(message[start:][:length], other[start:], known, strict=False)
    return bytes(a ^ b ^ c for a, b, c in columns)


@lru_cache(maxsize=16)
def _initial_state(protocol_name: str, dialect: Dialect) -> AnySymmetricState:
    state = new_symmetric_state(protocol_name, dialect)
    state.mix_hash(b"")
    return state


class SessionCopy:
    """Mallory's copy of both ends of a session.

    For a secret that she cannot compute she absorbs a guess. Her forgeries are then
    refused and her decryptions fail, by the real tags and not by any bookkeeping.
    """

    def __init__(
        self,
        script: Script,
        private: Mapping[bytes, KeyPair],
        psks: Mapping[int, bytes],
        keys: PublicKeys,
    ) -> None:
        self._script = script
        self._private = private
        self._psks = psks
        self._given = keys
        self._keys: dict[tuple[Role, str], bytes] = {}
        self.plaintexts: dict[Field, bytes] = {}
        dialect = remembering(script.dialect)
        self._guess = bytes(dialect.key_bytes)
        state = _initial_state(dialect.protocol_name(script.pattern), dialect)
        self.ends = {role: state.clone() for role in Role}
        self._psks_absorbed = 0
        for field in script.fields(0):
            self._hash_key(field, keys[field.sender, field.content])

    def read(self, number: int, message: bytes) -> Iterator[bool]:
        """Says of each field in turn whether it opens."""
        for operation in self._script.message(number):
            if isinstance(operation, Mix):
                self._mix(operation)
                continue
            length = len(message) if operation.content is Content.PAYLOAD else operation.overhead
            wire, message = message[:length], message[length:]
            plaintext = self._open(operation, wire)
            if plaintext is not None:
                self.plaintexts[operation] = plaintext
            yield plaintext is not None
            if not self._script.is_transport(number):  # each direction has one message, at most
                self._seal(operation, plaintext or self._guess)

    def forge(self, number: int, *, low_order: bool) -> bytes:
        sender = self._script.sender(number)
        values = {
            Content.E: forged_ephemeral(self._script.dialect, low_order=low_order),
            Content.S: self._given[sender, Content.S],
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
        end = self.ends[field.sender.peer]
        try:
            if self._script.is_transport(field.message):
                return end.transport_ciphers(Mode.ORDERED)[field.sender].open(wire, None)
            return end.decrypt_and_hash(wire)
        except RejectedError:
            return None

    def _seal(self, field: Field, value: bytes) -> bytes:
        if field.content is Content.E:
            self._hash_key(field, value)
            return value
        if field.content is Content.S:
            self._keys[field.sender, field.content] = value
        end = self.ends[field.sender]
        if self._script.is_transport(field.message):
            return end.transport_ciphers(Mode.ORDERED)[field.sender].seal(value, None)
        return end.encrypt_and_hash(value)

    def _hash_key(self, field: Field, public: bytes) -> None:
        """An ephemeral, or a pre-message's static key."""
        self._keys[field.sender, field.content] = public
        is_key_material = field.content is Content.E and self._script.dialect.ephemeral_keys_state(
            self._script.pattern, self._psks_absorbed
        )
        for end in self.ends.values():
            end.mix_hash(public)
            if is_key_material:
                end.mix_key(public)

    def _mix(self, mix: Mix) -> None:
        if mix.token is Token.PSK:
            for end in self.ends.values():
                end.mix_key_and_hash(self._psks.get(mix.psk_index, bytes(PSK_BYTES)))
            self._psks_absorbed += 1
            return
        one, other = (canonical(self._keys[role, mix.token.key_of(role)]) for role in Role)
        if other in self._private:
            one, other = other, one
        # Zeros are her guess, and are right if either key has low order.
        shared = self._private[one].dh(other) if one in self._private else self._guess
        for end in self.ends.values():
            end.mix_key(shared)
