"""Poly1305 (RFC 8439, section 2.5)."""

P = 2**130 - 5
KEY_BYTES = 32
TAG_BYTES = 16
_CLAMP = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF


def poly1305(key: bytes, message: bytes) -> bytes:
    r, s = int.from_bytes(key[:16], "little") & _CLAMP, int.from_bytes(key[16:], "little")
    total = 0
    for start in range(0, len(message), 16):
        total = (total + int.from_bytes(message[start : start + 16] + b"\1", "little")) * r % P
    return ((total + s) % 2**128).to_bytes(TAG_BYTES, "little")
