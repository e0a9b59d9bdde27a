"""NaCl's box: X25519, XSalsa20 and Poly1305, with the bytes of libsodium's crypto_box_easy."""

import os

from .errors import RejectedError, UsageError
from .poly1305 import KEY_BYTES, TAG_BYTES, poly1305
from .salsa20 import hsalsa20, xsalsa20
from .unsafe import refuse_blank
from .x25519 import x25519

NONCE_BYTES = 24


def shared_key(secret: bytes, public: bytes) -> bytes:
    """Both parties get the same one."""
    refuse_blank(secret, "the secret key")
    shared = x25519(secret, public)
    if not any(shared):
        raise RejectedError("the public key has low order")
    return hsalsa20(shared, bytes(16))


def _crypt(secret: bytes, public: bytes, nonce: bytes, data: bytes) -> tuple[bytes, bytes]:
    """Poly1305's key, which begins the keystream, and the data XORed with the rest."""
    if len(nonce) != NONCE_BYTES:
        raise UsageError(f"a box's nonce is {NONCE_BYTES} bytes long")
    stream = xsalsa20(shared_key(secret, public), nonce, KEY_BYTES + len(data))
    return stream[:KEY_BYTES], bytes(a ^ b for a, b in zip(data, stream[KEY_BYTES:], strict=True))


def box(secret: bytes, public: bytes, text: bytes) -> tuple[bytes, bytes]:
    """A random nonce, and the box: the tag, and then the ciphertext."""
    nonce = os.urandom(NONCE_BYTES)
    return nonce, unsafe_box_at(secret, public, nonce, text)


def unsafe_box_at(secret: bytes, public: bytes, nonce: bytes, text: bytes) -> bytes:
    """If the two parties, between them, use a nonce twice, both texts are revealed."""
    tag_key, ciphertext = _crypt(secret, public, nonce, text)
    return poly1305(tag_key, ciphertext) + ciphertext


def box_open(secret: bytes, public: bytes, nonce: bytes, sealed: bytes) -> bytes:
    tag, ciphertext = sealed[:TAG_BYTES], sealed[TAG_BYTES:]
    tag_key, text = _crypt(secret, public, nonce, ciphertext)
    if tag != poly1305(tag_key, ciphertext):
        raise RejectedError("the tag is wrong")
    return text
