"""Mallory. She has the network, the parties' public keys and what leaks, and nothing else."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from mirrorball.roles.keyring import Keyring, QuickKeyPair
from mirrorball.roles.retracing import Retracing
from mirrorball.targets.reference import remembering
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Role
from mirrorball_ref.symmetric import AnySymmetricState

from .lowering import script_of
from .script import Content, Field, Script

FORGED_PAYLOAD = b"from Mallory"
CHOSEN_PAYLOAD = b"a payload that Mallory has chosen"
PublicKeys = Mapping[tuple[Role, Content], bytes]  # both static keys, and any pre-message's


@cache
def own_key(dialect: Dialect) -> QuickKeyPair:
    return QuickKeyPair(b"Mallory's own ephemeral".ljust(dialect.key_bytes))


def forged_ephemeral(dialect: Dialect, *, low_order: bool) -> bytes:
    return bytes(dialect.key_bytes) if low_order else own_key(dialect).public


class Attacker:
    def __init__(self, script: Script) -> None:
        self._script = script_of(script.pattern, remembering(script.dialect), script.construction)
        self._keyring: Keyring = {}
        self._psks: dict[str, bytes] = {}
        self.take_private_key(own_key(script.dialect).private)

    def take_private_key(self, private: bytes) -> None:
        pair = QuickKeyPair(private)
        self._keyring[pair.public] = pair

    def take_psks(self, psks: Mapping[int, bytes]) -> None:
        self._psks |= {f"psk{index}": psk for index, psk in psks.items()}

    def follow(self, keys: PublicKeys, messages: Sequence[bytes]) -> "SessionCopy":
        """Retrace a session from the messages that it sent and was given."""
        copy = SessionCopy(self._script, self._keyring, self._psks, keys)
        for number, message in enumerate(messages, start=1):
            list(copy.open(number, message))
        return copy

    def read(
        self,
        keys: PublicKeys,
        messages: Sequence[bytes],
        transport: Iterable[tuple[int, bytes]] = (),
    ) -> dict[Field, bytes]:
        """The fields that she can read. All that follows a tag which fails is lost to her too."""
        copy = self.follow(keys, [])
        for number, message in (*enumerate(messages, start=1), *transport):
            if not all(copy.open(number, message)):
                break
        return {f: copy.shown[f.place] for f in self._script.all_fields if f.place in copy.shown}


class SessionCopy(Retracing):
    def __init__(
        self, script: Script, keyring: Keyring, psks: Mapping[str, bytes], keys: PublicKeys
    ) -> None:
        known = {field.place: keys[field.sender, field.content] for field in script.fields(0)}
        super().__init__(keyring, dict(psks), known)
        self._script, self._given = script, keys
        self.write(script.programs[Role.INITIATOR].turns[0])

    def open(self, number: int, message: bytes) -> Iterator[bool]:
        recipient = self._script.programs[self._script.sender(number).peer]
        return self.read(recipient.turns[number], message)

    def forge(self, number: int, *, low_order: bool) -> bytes:
        script, sender = self._script, self._script.sender(number)
        hers = {
            Content.E: forged_ephemeral(script.dialect, low_order=low_order),
            Content.S: self._given[sender, Content.S],
            Content.PAYLOAD: FORGED_PAYLOAD,
        }
        self.shown |= {field.place: hers[field.content] for field in script.fields(number)}
        return self.write(script.programs[sender].turns[number])

    def end(self, role: Role) -> AnySymmetricState:
        """That role's state, once she has followed the whole handshake."""
        state = self.value(self._script.programs[role].session_key)
        return self._script.construction.end_of(state, role)


def _offset(script: Script, field: Field) -> int:
    return sum(each.overhead for each in script.fields(field.message) if each.place < field.place)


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
