"""Salsa20/20, and XSalsa20, which extends its nonce to 24 bytes (Bernstein)."""

import struct

BLOCK_BYTES = 64
_MASK = 2**32 - 1
_DIAGONAL = struct.unpack("<4I", b"expand 32-byte k")
# Each quarter round starts on the diagonal, and goes down a column or along a row.
_COLUMNS = ((0, 4, 8, 12), (5, 9, 13, 1), (10, 14, 2, 6), (15, 3, 7, 11))
_ROWS = ((0, 1, 2, 3), (5, 6, 7, 4), (10, 11, 8, 9), (15, 12, 13, 14))


def matrix(key: bytes, middle: bytes) -> list[int]:
    """The 16 words that the rounds start from. `middle` is the nonce and the counter."""
    k, m, c = struct.unpack("<8I", key), struct.unpack("<4I", middle), _DIAGONAL
    return [c[0], *k[:4], c[1], *m, c[2], *k[4:], c[3]]


def _rounds(start: list[int]) -> list[int]:
    x = list(start)
    for a, b, c, d in (_COLUMNS + _ROWS) * 10:
        for changed, one, other, left in ((b, a, d, 7), (c, b, a, 9), (d, c, b, 13), (a, d, c, 18)):
            total = (x[one] + x[other]) & _MASK
            x[changed] ^= (total << left | total >> (32 - left)) & _MASK
    return x


def salsa20(key: bytes, nonce: bytes, length: int) -> bytes:
    """The keystream under a nonce of 8 bytes."""
    blocks = []
    for index in range(-(-length // BLOCK_BYTES)):
        start = matrix(key, nonce + index.to_bytes(8, "little"))
        sums = ((a + b) & _MASK for a, b in zip(start, _rounds(start), strict=True))
        blocks.append(struct.pack("<16I", *sums))
    return b"".join(blocks)[:length]


def hsalsa20(key: bytes, data: bytes) -> bytes:
    """A new key, from a key and 16 bytes."""
    x = _rounds(matrix(key, data))
    return struct.pack("<8I", *x[::5], *x[6:10])


def xsalsa20(key: bytes, nonce: bytes, length: int) -> bytes:
    """The keystream under a nonce of 24 bytes."""
    return salsa20(hsalsa20(key, nonce[:16]), nonce[16:], length)
