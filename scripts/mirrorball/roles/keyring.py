"""Real keys for executed attacks. A search repeats its arithmetic, so results are remembered."""

from functools import lru_cache
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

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


def canonical(public: bytes) -> bytes:
    """X25519 ignores bit 255."""
    return public[:-1] + bytes([public[-1] & 0x7F]) if len(public) == KEY_BYTES else public


class PublicHalf(NamedTuple):
    """What the attacker puts where a role has a private key."""

    public: bytes


Keyring = dict[bytes, KeyPair]  # the private keys that she has, by their public halves


def shared_secret(keyring: Keyring, own: PublicHalf, remote: bytes) -> bytes:
    """Either private key will do. Zeros are her guess, and are right if either has low order."""
    for one, other in ((remote, own.public), (own.public, remote)):
        if pair := keyring.get(canonical(one)):
            return pair.dh(other)
    return bytes(len(remote))
