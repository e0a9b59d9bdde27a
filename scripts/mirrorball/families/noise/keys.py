"""Real keys for executed attacks. A search repeats its arithmetic, so results are remembered."""

from functools import cache, lru_cache

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from mirrorball_ref.dialects import Dialect
from mirrorball_ref.noise.suites import X448KeyPair
from mirrorball_ref.x25519 import BASE_POINT, KEY_BYTES, KeyPair


@lru_cache(maxsize=4096)
def _dh(private: bytes, public: bytes) -> bytes:
    if len(private) != KEY_BYTES:
        return X448KeyPair(private).dh(public)
    own = X25519PrivateKey.from_private_bytes(private)
    try:
        return own.exchange(X25519PublicKey.from_public_bytes(public))
    except ValueError:  # OpenSSL refuses a low-order point, for which the reference gives zeros
        return bytes(KEY_BYTES)


@lru_cache(maxsize=4096)
def _public(private: bytes) -> bytes:
    return _dh(private, BASE_POINT) if len(private) == KEY_BYTES else X448KeyPair(private).public


class QuickKeyPair(KeyPair):
    """A key of X25519 or X448, as its length says, with OpenSSL's arithmetic."""

    @property
    def public(self) -> bytes:
        return _public(self.private)

    def dh(self, public: bytes) -> bytes:
        return _dh(self.private, public)


@cache
def own_key(dialect: Dialect) -> QuickKeyPair:
    """Mallory's."""
    return QuickKeyPair(b"Mallory's own ephemeral".ljust(dialect.key_bytes))


def forged_ephemeral(dialect: Dialect, *, low_order: bool) -> bytes:
    return bytes(dialect.key_bytes) if low_order else own_key(dialect).public


def canonical(public: bytes) -> bytes:
    """X25519 ignores bit 255."""
    return public[:-1] + bytes([public[-1] & 0x7F]) if len(public) == KEY_BYTES else public
