"""Peers whose keys have low order, so that every secret shared with them is zero."""

from collections.abc import Iterator
from typing import Any

from mirrorball.cases.low_order import low_order_keys
from mirrorball.families.noise.script import Content, Field, Script
from mirrorball.model.vectors import Option, Vector
from mirrorball.targets.reference import RememberingKeyPair
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .conversation import Conversation


class LowOrderKeyPair(RememberingKeyPair):
    """A private key with the bytes of such a point stands for that point."""

    def _is_low_order(self) -> bool:
        return self.private in low_order_keys(len(self.private))

    @property
    def public(self) -> bytes:
        return self.private if self._is_low_order() else super().public

    def dh(self, public: bytes) -> bytes:
        return bytes(len(self.private)) if self._is_low_order() else super().dh(public)


def sent_keys(script: Script) -> list[Field]:
    """Those for DH."""
    fields = (field for number in script.handshake_numbers for field in script.fields(number))
    return [field for field in fields if field.is_key and not field.is_of_kem]


def low_order_cases(script: Script, mode: Mode) -> Iterator[Vector]:
    keys = low_order_keys(script.dialect.key_bytes)
    for field in sent_keys(script):
        yield from (_refused(script, mode, field, index) for index in range(len(keys)))
    for role in Role if script.pattern.has_dh else ():
        careful = Conversation(script, mode, Option.REFUSE_LOW_ORDER)
        careful.shake_hands(flags=["large-order"])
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
