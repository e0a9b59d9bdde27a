"""Noise's DH, cipher and hash functions (revision 34, section 12).

`cryptography` is imported where it is used, so that Disco needs only the standard library.
"""

import hashlib
import hmac
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from .. import x25519
from ..errors import RejectedError, UsageError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305

X448_KEY_BYTES = 56


@dataclass(frozen=True)
class X448KeyPair(x25519.KeyPair):
    @cached_property
    def public(self) -> bytes:
        return self.dh((5).to_bytes(X448_KEY_BYTES, "little"))

    def dh(self, public: bytes) -> bytes:
        from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey

        if len(self.private) != X448_KEY_BYTES or len(public) != X448_KEY_BYTES:
            raise UsageError(f"X448 keys are {X448_KEY_BYTES} bytes long")
        own = X448PrivateKey.from_private_bytes(self.private)
        try:
            return own.exchange(X448PublicKey.from_public_bytes(public))
        except ValueError:  # OpenSSL refuses a low-order point, for which Noise prefers zeros
            return bytes(X448_KEY_BYTES)


DH_FUNCTIONS = {"25519": (x25519.KeyPair, x25519.KEY_BYTES), "448": (X448KeyPair, X448_KEY_BYTES)}
CIPHERS = ("ChaChaPoly", "AESGCM")
HASHES = ("SHA256", "SHA512", "BLAKE2s", "BLAKE2b")


@dataclass(frozen=True)
class Suite:
    dh: str
    cipher: str
    hash: str

    @property
    def name(self) -> str:
        return f"{self.dh}_{self.cipher}_{self.hash}"

    @property
    def hash_bytes(self) -> int:
        return len(self.digest(b""))

    def digest(self, data: bytes) -> bytes:
        return hashlib.new(self.hash.lower(), data).digest()

    def hkdf(self, chaining_key: bytes, key_material: bytes, outputs: int) -> list[bytes]:
        key = hmac.digest(chaining_key, key_material, self.hash.lower())
        blocks = [b""]
        for counter in range(1, outputs + 1):
            blocks.append(hmac.digest(key, blocks[-1] + bytes([counter]), self.hash.lower()))
        return blocks[1:]

    def encrypt(self, key: bytes, nonce: int, ad: bytes, plaintext: bytes) -> bytes:
        cipher, encoded_nonce = self._aead(key, nonce)
        return cipher.encrypt(encoded_nonce, plaintext, ad)

    def decrypt(self, key: bytes, nonce: int, ad: bytes, ciphertext: bytes) -> bytes:
        from cryptography.exceptions import InvalidTag

        cipher, encoded_nonce = self._aead(key, nonce)
        try:
            return cipher.decrypt(encoded_nonce, ciphertext, ad)
        except InvalidTag:
            raise RejectedError("the tag does not verify") from None

    def _aead(self, key: bytes, nonce: int) -> tuple["AESGCM | ChaCha20Poly1305", bytes]:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305

        if self.cipher == "AESGCM":
            return AESGCM(key), bytes(4) + nonce.to_bytes(8, "big")
        return ChaCha20Poly1305(key), bytes(4) + nonce.to_bytes(8, "little")


SUITES = tuple(Suite(*names) for names in product(DH_FUNCTIONS, CIPHERS, HASHES))
