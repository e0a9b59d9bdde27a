"""Byte strings as our JSON formats hold them."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, WithJsonSchema


def _from_hex(value: object) -> bytes:
    if isinstance(value, bytes):
        return value
    try:
        return bytes.fromhex(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError("expected a string of hexadecimal digit pairs") from None


def _sized(other: int | None, value: bytes) -> bytes:
    if len(value) not in (32, other):
        alternative = f" (or {other}, in some suites of Noise)" if other else ""
        raise ValueError(f"expected 32 bytes, not {len(value)}{alternative}")
    return value


Hex = Annotated[
    bytes,
    BeforeValidator(_from_hex),
    PlainSerializer(bytes.hex, return_type=str),
    WithJsonSchema({"type": "string", "pattern": "^([0-9a-fA-F]{2})*$"}),
]
Hex32 = Annotated[
    Hex,
    AfterValidator(partial(_sized, None)),
    WithJsonSchema({"type": "string", "pattern": "^[0-9a-fA-F]{64}$"}),
]
HexKey = Annotated[
    Hex,
    AfterValidator(partial(_sized, 56)),
    WithJsonSchema({"type": "string", "pattern": "^([0-9a-fA-F]{64}|[0-9a-fA-F]{112})$"}),
]
HexHash = Annotated[
    Hex,
    AfterValidator(partial(_sized, 64)),
    WithJsonSchema({"type": "string", "pattern": "^([0-9a-fA-F]{64}){1,2}$"}),
]
