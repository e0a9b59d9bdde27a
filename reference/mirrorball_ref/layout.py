"""How long a handshake message is, and what in it is encrypted, before it is written or read."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from .dialects import Dialect
from .pattern import Message, Pattern, Token
from .strobe import TAG_BYTES


class Layout(NamedTuple):
    overhead: int  # the bytes that a message adds to its payload
    is_encrypted: bool
    exposes_static: bool  # it is in clear, though it follows a psk


def layout_of(
    pattern: Pattern, dialect: Dialect, messages: Sequence[Message], is_keyed: bool, psks: int
) -> Layout:
    """Of the last of `messages`, given the state before the first and the psks that it has."""
    overhead, exposes_static = 0, False
    for message in messages:
        overhead, exposes_static = 0, False
        for token in message.tokens:
            match token:
                case Token.E:
                    overhead += dialect.public_bytes(pattern, message.sender, token)
                    is_keyed |= dialect.ephemeral_keys_state(pattern, psks)
                case Token.S | Token.E1:
                    overhead += dialect.public_bytes(pattern, message.sender, token)
                    overhead += TAG_BYTES * is_keyed
                    exposes_static |= token is Token.S and psks > 0 and not is_keyed
                case Token.EKEM:
                    overhead += pattern.kem.ciphertext_bytes
                    is_keyed = True
                case Token.EKEM1 | Token.SKEM:
                    overhead += pattern.kem.ciphertext_bytes + TAG_BYTES * is_keyed
                    is_keyed = True
                case Token.PSK:
                    psks += 1
                    is_keyed |= dialect.is_noise
                case Token.EE | Token.ES | Token.SE | Token.SS:
                    is_keyed = True
                case _:
                    assert_never(token)
    return Layout(overhead + TAG_BYTES * is_keyed, is_keyed, exposes_static)
