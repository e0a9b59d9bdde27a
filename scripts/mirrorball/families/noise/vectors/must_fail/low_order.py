"""Peers whose keys have low order, so that every secret shared with them is zero."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from mirrorball.conformance.format import Vector
from mirrorball.model.script import Content, Field, Script
from mirrorball.targets.interface import Option
from mirrorball.targets.reference import RememberingKeyPair
from mirrorball_ref import x25519
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .conversation import Conversation, handshake_numbers

_ORDER_8 = 0x00B8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0
_P448 = 2**448 - 2**224 - 1


@cache
def low_order_keys(key_bytes: int) -> list[bytes]:
    """Every encoding of each, starting with 0 and 1."""
    if key_bytes == x25519.KEY_BYTES:
        p = x25519.P
        values = [0, 1, _ORDER_8, pow(_ORDER_8, -1, p), p - 1, p, p + 1]
        values += [value + 2**255 for value in values]
    else:
        values = [0, 1, _P448 - 1, _P448, _P448 + 1]
    return [value.to_bytes(key_bytes, "little") for value in values]


class LowOrderKeyPair(RememberingKeyPair):
    """A private key with the bytes of such a point stands for that point."""

    def _is_low_order(self) -> bool:
        return self.private in low_order_keys(len(self.private))

    @property
    def public(self) -> bytes:
        return self.private if self._is_low_order() else super().public

    def dh(self, public: bytes) -> bytes:
        return bytes(len(self.private)) if self._is_low_order() else super().dh(public)


def low_order_cases(script: Script, mode: Mode) -> Iterator[Vector]:
    keys = low_order_keys(script.dialect.key_bytes)
    for number in handshake_numbers(script):
        for field in script.fields(number):
            if field.content is not Content.PAYLOAD:
                yield from (_refused(script, mode, field, index) for index in range(len(keys)))
    for role in Role:
        careful = Conversation(script, mode).change(role, options=(Option.REFUSE_LOW_ORDER,))
        for number in handshake_numbers(script):
            careful.exchange(number, flags=["large-order"])
        yield careful.vector(role, f"handshake/{role.value}/large-order")


def with_low_order_key(script: Script, mode: Mode, field: Field, key: bytes) -> Conversation:
    changes: dict[str, Any] = {"ephemeral" if field.content is Content.E else "static": key}
    return Conversation(script, mode).change(field.sender, LowOrderKeyPair, **changes)


def _refused(script: Script, mode: Mode, field: Field, index: int) -> Vector:
    key, recipient = low_order_keys(script.dialect.key_bytes)[index], field.sender.peer
    conversation = with_low_order_key(script, mode, field, key)
    conversation.change(recipient, options=(Option.REFUSE_LOW_ORDER,))
    for number in range(1, field.message):
        conversation.exchange(number)
    case = f"handshake/message-{field.message}/{field.content}/refuse-low-order-{index}"
    return conversation.refusal(
        recipient, case, conversation.send(field.sender), "refused-low-order"
    )
