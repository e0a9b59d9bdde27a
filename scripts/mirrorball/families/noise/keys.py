"""Real keys for executed attacks. A search repeats its arithmetic, so results are remembered."""

from dataclasses import replace
from functools import cache, lru_cache

from mirrorball_ref.dialects import Dialect
from mirrorball_ref.x25519 import KEY_BYTES, KeyPair, x25519

LOW_ORDER_POINT = bytes(KEY_BYTES)
_remembered_x25519 = lru_cache(maxsize=4096)(x25519)


class RememberingKeyPair(KeyPair):
    def dh(self, public: bytes) -> bytes:
        return _remembered_x25519(self.private, public)


@cache
def remembering(dialect: Dialect) -> Dialect:
    apply = lru_cache(maxsize=8192)(dialect.permutation.apply)
    return replace(dialect, permutation=replace(dialect.permutation, apply=apply))


def canonical(public: bytes) -> bytes:
    """X25519 ignores bit 255."""
    return public[:-1] + bytes([public[-1] & 0x7F])
