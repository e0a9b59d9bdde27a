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


def _sized(other: int | None) -> AfterValidator:
    def check(value: bytes) -> bytes:
        if len(value) not in (32, other):
            alternative = f" (or {other}, in some suites of Noise)" if other else ""
            raise ValueError(f"expected 32 bytes, not {len(value)}{alternative}")
        return value

    return AfterValidator(check)


def _matching(pattern: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "pattern": pattern})


Hex = Annotated[
    bytes,
    BeforeValidator(_from_hex),
    PlainSerializer(bytes.hex, return_type=str),
    _matching("^([0-9a-fA-F]{2})*$"),
]
Hex32 = Annotated[Hex, _sized(None), _matching("^[0-9a-fA-F]{64}$")]
HexKey = Annotated[Hex, _sized(56), _matching("^([0-9a-fA-F]{64}|[0-9a-fA-F]{112})$")]
HexHash = Annotated[Hex, _sized(64), _matching("^([0-9a-fA-F]{64}){1,2}$")]
