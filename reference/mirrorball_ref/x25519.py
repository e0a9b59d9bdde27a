"""X25519 (RFC 7748, section 5)."""

from dataclasses import dataclass
from functools import cached_property

from .errors import UsageError

P = 2**255 - 19
A24 = 121665
KEY_BYTES = 32
BASE_POINT = (9).to_bytes(KEY_BYTES, "little")


def x25519(scalar: bytes, point: bytes) -> bytes:
    if len(scalar) != KEY_BYTES or len(point) != KEY_BYTES:
        raise UsageError(f"X25519 keys are {KEY_BYTES} bytes long")
    k = int.from_bytes(scalar, "little") & (2**255 - 8) | 2**254
    x1 = int.from_bytes(point, "little") % 2**255
    x2, z2, x3, z3 = 1, 0, x1, 1
    for t in reversed(range(255)):
        bit = k >> t & 1
        if bit:
            x2, z2, x3, z3 = x3, z3, x2, z2
        a, b = x2 + z2, x2 - z2
        aa, bb = a * a % P, b * b % P
        e = aa - bb
        da, cb = (x3 - z3) * a % P, (x3 + z3) * b % P
        x3, z3 = (da + cb) ** 2 % P, x1 * (da - cb) ** 2 % P
        x2, z2 = aa * bb % P, e * (aa + A24 * e) % P
        if bit:
            x2, z2, x3, z3 = x3, z3, x2, z2
    return (x2 * pow(z2, P - 2, P) % P).to_bytes(KEY_BYTES, "little")


@dataclass(frozen=True)
class KeyPair:
    private: bytes

    @cached_property
    def public(self) -> bytes:
        return self.dh(BASE_POINT)

    def dh(self, public: bytes) -> bytes:
        """A low-order point gives zeros, which Noise allows."""
        return x25519(self.private, public)
