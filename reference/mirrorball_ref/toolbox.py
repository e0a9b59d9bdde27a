"""Disco's symmetric toolbox, with the bytes of libdisco's symmetric.go."""

import os

from .errors import RejectedError, UsageError
from .strobe import TAG_BYTES, Strobe
from .unsafe import refuse_blank

NONCE_BYTES = 24
MIN_KEY_BYTES = 16
MIN_HASH_BYTES = 32


def _keyed(name: bytes, key: bytes) -> Strobe:
    if len(key) < MIN_KEY_BYTES:
        raise UsageError(f"a key has at least {MIN_KEY_BYTES} bytes")
    refuse_blank(key, "the key")
    strobe = Strobe(name)
    strobe.ad(key)
    return strobe


def disco_hash(data: bytes, length: int = MIN_HASH_BYTES) -> bytes:
    """A longer hash begins with the shorter one, since the length is not absorbed."""
    if length < MIN_HASH_BYTES:
        raise UsageError(f"a hash has at least {MIN_HASH_BYTES} bytes")
    strobe = Strobe(b"DiscoHash")
    strobe.ad(data)
    return strobe.prf(length)


def derive_keys(key: bytes, length: int) -> bytes:
    return _keyed(b"DiscoKDF", key).prf(length)


def protect_integrity(key: bytes, plaintext: bytes) -> bytes:
    strobe = _keyed(b"DiscoMAC", key)
    strobe.ad(plaintext)
    return plaintext + strobe.send_mac(TAG_BYTES)


def verify_integrity(key: bytes, protected: bytes) -> bytes:
    strobe = _keyed(b"DiscoMAC", key)
    if len(protected) < TAG_BYTES:
        raise RejectedError("the message is too short to hold a tag")
    strobe.ad(protected[:-TAG_BYTES])
    strobe.recv_mac(protected[-TAG_BYTES:])
    return protected[:-TAG_BYTES]


def _cipher(key: bytes, ad: bytes | None, nonce: bytes) -> Strobe:
    strobe = _keyed(b"DiscoAE" if ad is None else b"DiscoAEAD", key)
    if ad is not None:
        strobe.ad(ad)
    strobe.ad(nonce)
    return strobe


def encrypt(
    key: bytes, plaintext: bytes, ad: bytes | None = None, *, unsafe_nonce: bytes | None = None
) -> bytes:
    """An empty `ad` differs from none. A nonce that is used twice reveals both texts."""
    nonce = os.urandom(NONCE_BYTES) if unsafe_nonce is None else unsafe_nonce
    if len(nonce) != NONCE_BYTES:
        raise UsageError(f"a nonce has {NONCE_BYTES} bytes")
    return nonce + _cipher(key, ad, nonce).seal(plaintext)


def decrypt(key: bytes, ciphertext: bytes, ad: bytes | None = None) -> bytes:
    return _cipher(key, ad, ciphertext[:NONCE_BYTES]).open(ciphertext[NONCE_BYTES:])
