"""Real keys for executed attacks. A search repeats its arithmetic, so results are remembered."""

from collections import ChainMap
from dataclasses import astuple
from functools import lru_cache
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from mirrorball_ref.mlkem import KEMS, RANDOMNESS_BYTES, Kem, KemKeyPair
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


class RememberingKem(Kem):
    """For work that repeats its keys."""

    expand = lru_cache(maxsize=1024)(Kem.expand)
    encapsulate = lru_cache(maxsize=1024)(Kem.encapsulate)
    decapsulate = lru_cache(maxsize=1024)(Kem.decapsulate)
    is_public_key = lru_cache(maxsize=1024)(Kem.is_public_key)


def remembering_kem(kem: Kem) -> Kem:
    """One that has been changed on purpose, by a subclass, is left as it is."""
    return RememberingKem(*astuple(kem)) if type(kem) is Kem else kem


KEM_BY_KEY_SIZE = {kem.public_bytes: remembering_kem(kem) for kem in KEMS.values()}


def encapsulate(public: bytes, coins: bytes) -> tuple[bytes, bytes]:
    return KEM_BY_KEY_SIZE[len(public)].encapsulate(public, coins)


class PublicHalf(NamedTuple):
    """What the attacker puts where a role has a private key."""

    public: bytes


class Keyring:
    """The secrets that the attacker has."""

    def __init__(self) -> None:
        # By public key. A broken primitive adds a table that answers for every key of its kind.
        self.pairs = ChainMap[bytes, Any]()
        self.coins = [bytes(RANDOMNESS_BYTES)]  # of encapsulations; her own are zeros

    def shared_secret(self, own: PublicHalf, remote: bytes) -> bytes:
        """Either private key will do. Zeros are her guess, and are right for a low-order key."""
        for one, other in ((remote, own.public), (own.public, remote)):
            if pair := self.pairs.get(canonical(one)):
                return bytes(pair.dh(other))
        return bytes(len(remote))

    def kem_secret(self, own: PublicHalf, ciphertext: bytes) -> bytes:
        """The private key will do, and so will the coins with which the ciphertext was made."""
        if pair := self.pairs.get(own.public):
            return KemKeyPair.decapsulate(pair, ciphertext)
        made = dict(encapsulate(own.public, coins) for coins in self.coins)
        return made.get(ciphertext, bytes(RANDOMNESS_BYTES))
