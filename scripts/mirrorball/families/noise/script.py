"""A pattern in a dialect, spelled out as the operations that both parties go through."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cache, cached_property, partial
from itertools import groupby
from typing import assert_never

from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Pattern, Role, Token
from mirrorball_ref.strobe import TAG_BYTES
from mirrorball_ref.x25519 import KEY_BYTES


class Content(StrEnum):
    E = "e"
    S = "s"
    PAYLOAD = "payload"


class Protection(Enum):
    UNABSORBED = "in clear, and not absorbed"
    ABSORBED = "in clear"
    ENCRYPTED = "encrypted"


@dataclass(frozen=True)
class Field:
    """Something that one party tells the other. Message 0 holds the pre-messages."""

    message: int
    sender: Role
    content: Content
    protection: Protection
    key_bytes: int = KEY_BYTES

    @property
    def is_encrypted(self) -> bool:
        return self.protection is Protection.ENCRYPTED

    @property
    def overhead(self) -> int:
        key = 0 if self.content is Content.PAYLOAD else self.key_bytes
        return key + TAG_BYTES if self.is_encrypted else key


@dataclass(frozen=True)
class Mix:
    """A DH result, or the psk of that index, entering the state."""

    message: int
    token: Token
    psk_index: int = 0


Operation = Field | Mix


@dataclass(frozen=True)
class Script:
    """The handshake, then a transport message from each party that can send one."""

    pattern: Pattern
    dialect: Dialect
    operations: tuple[Operation, ...]

    @property
    def message_numbers(self) -> range:
        return range(1, self.operations[-1].message + 1)

    def is_transport(self, message: int) -> bool:
        return message > len(self.pattern.messages)

    @property
    def handshake_numbers(self) -> range:
        return self.message_numbers[: len(self.pattern.messages)]

    @property
    def transport_numbers(self) -> range:
        """The two directions are independent, so either message may be sent first."""
        return self.message_numbers[len(self.pattern.messages) :]

    def transport_from(self, sender: Role) -> int | None:
        return next((n for n in self.transport_numbers if self.sender(n) is sender), None)

    def sender(self, message: int) -> Role:
        return self.pattern.sender_of(message - 1)

    def message(self, number: int) -> list[Operation]:
        return self._messages.get(number, [])

    def fields(self, number: int) -> list[Field]:
        return [operation for operation in self.message(number) if isinstance(operation, Field)]

    def field(self, number: int, content: Content) -> Field:
        return next(field for field in self.fields(number) if field.content is content)

    def before(self, operation: Operation) -> tuple[Operation, ...]:
        return self.operations[: self._positions[operation]]

    def key_field(self, owner: Role, content: Content) -> Field | None:
        fields = (operation for operation in self.operations if isinstance(operation, Field))
        return next((f for f in fields if f.sender is owner and f.content is content), None)

    def keys_before(self, field: Field) -> frozenset[tuple[Role, Content]]:
        """The public keys that have been sent or made known by then, with their owners."""
        return self._keys_before[field]

    def psks_before(self, field: Field) -> int:
        return sum(isinstance(each, Mix) and each.token is Token.PSK for each in self.before(field))

    def heading(self, number: int) -> str:
        """The message's line in Noise notation. A transport message is a bare arrow."""
        if self.is_transport(number):
            return self.sender(number).arrow
        return str(self.pattern.messages[number - 1])

    # An analysis asks each of these many thousand times.

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {operation: position for position, operation in enumerate(self.operations)}

    @cached_property
    def _messages(self) -> dict[int, list[Operation]]:
        groups = groupby(self.operations, key=lambda operation: operation.message)
        return {number: list(operations) for number, operations in groups}

    @cached_property
    def _keys_before(self) -> dict[Field, frozenset[tuple[Role, Content]]]:
        found, keys = {}, frozenset[tuple[Role, Content]]()
        for field in (each for each in self.operations if isinstance(each, Field)):
            found[field] = keys
            if field.content is not Content.PAYLOAD:
                keys |= {(field.sender, field.content)}
        return found


@cache
def script_of(pattern: Pattern, dialect: Dialect) -> Script:
    dialect.require_support(pattern)
    clear = Protection.ABSORBED if dialect.absorbs_cleartext else Protection.UNABSORBED
    field = partial(Field, key_bytes=dialect.key_bytes)
    operations: list[Operation] = []
    protection, psks = clear, 0
    numbered = [*((0, each) for each in pattern.pre_messages), *enumerate(pattern.messages, 1)]
    for number, message in numbered:
        for token in message.tokens:
            match token:
                case Token.E:
                    operations.append(field(number, message.sender, Content.E, Protection.ABSORBED))
                    if dialect.ephemeral_keys_state(pattern, psks):
                        protection = Protection.ENCRYPTED
                case Token.S:
                    how = protection if number else Protection.ABSORBED
                    operations.append(field(number, message.sender, Content.S, how))
                case Token.PSK:
                    operations.append(Mix(number, token, psks))
                    psks += 1
                    if dialect.is_noise:
                        protection = Protection.ENCRYPTED
                case Token.EE | Token.ES | Token.SE | Token.SS:
                    operations.append(Mix(number, token))
                    protection = Protection.ENCRYPTED
                case _:
                    assert_never(token)
        if number:
            operations.append(field(number, message.sender, Content.PAYLOAD, protection))
    transport_messages = 1 if pattern.is_one_way else 2
    for index in range(len(pattern.messages), len(pattern.messages) + transport_messages):
        sender = pattern.sender_of(index)
        operations.append(field(index + 1, sender, Content.PAYLOAD, Protection.ENCRYPTED))
    return Script(pattern, dialect, tuple(operations))
