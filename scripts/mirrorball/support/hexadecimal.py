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


def _sized(*others: int) -> AfterValidator:
    def check(value: bytes) -> bytes:
        if len(value) not in (32, *others):
            listed = " or ".join(map(str, others))
            alternative = f" (or {listed}, in some suites of Noise)" if others else ""
            raise ValueError(f"expected 32 bytes, not {len(value)}{alternative}")
        return value

    return AfterValidator(check)


def _matching(pattern: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "pattern": pattern})


def _digits(*others: int) -> WithJsonSchema:
    choices = "|".join(f"[0-9a-fA-F]{{{2 * size}}}" for size in (32, *others))
    return _matching(f"^({choices})$")


Hex = Annotated[
    bytes,
    BeforeValidator(_from_hex),
    PlainSerializer(bytes.hex, return_type=str),
    _matching("^([0-9a-fA-F]{2})*$"),
]
_PRIVATE, _PUBLIC = (56, 64), (56, 800, 1184, 1568)  # X448's, and then ML-KEM's
Hex32 = Annotated[Hex, _sized(), _digits()]
HexKey = Annotated[Hex, _sized(56), _digits(56)]
HexHash = Annotated[Hex, _sized(64), _digits(64)]
HexStatic = Annotated[Hex, _sized(*_PRIVATE), _digits(*_PRIVATE)]
HexRemoteStatic = Annotated[Hex, _sized(*_PUBLIC), _digits(*_PUBLIC)]
