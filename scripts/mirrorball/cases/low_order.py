"""Public keys of low order, with which every shared secret is zero."""

from functools import cache

from mirrorball_ref import x25519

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
