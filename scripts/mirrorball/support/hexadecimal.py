"""Byte strings as our JSON formats hold them."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, WithJsonSchema


def _from_hex(value: object) -> bytes:
    if isinstance(value, bytes):
        return value
    try:
        return bytes.fromhex(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError("expected a string of hexadecimal digit pairs") from None


def _key_sized(value: bytes) -> bytes:
    if len(value) != 32:
        raise ValueError(f"expected 32 bytes, not {len(value)}")
    return value


Hex = Annotated[
    bytes,
    BeforeValidator(_from_hex),
    PlainSerializer(bytes.hex, return_type=str),
    WithJsonSchema({"type": "string", "pattern": "^([0-9a-fA-F]{2})*$"}),
]
Hex32 = Annotated[
    Hex,
    AfterValidator(_key_sized),
    WithJsonSchema({"type": "string", "pattern": "^[0-9a-fA-F]{64}$"}),
]
