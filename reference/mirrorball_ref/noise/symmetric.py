"""Noise's CipherState and SymmetricState (revision 34, sections 5.1 and 5.2)."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from ..dialects import Dialect
from ..modes import RESERVED_NONCE, Mode
from ..pattern import Role
from .suites import Suite

CIPHER_KEY_BYTES = 32


@dataclass
class CipherState:
    suite: Suite
    key: bytes
    nonce: int = 0

    def seal(self, plaintext: bytes, nonce: int | None = None, ad: bytes = b"") -> bytes:
        """Without a nonce it counts its own."""
        ciphertext = self.suite.encrypt(self.key, self._chosen(nonce), ad, plaintext)
        self.nonce += nonce is None
        return ciphertext

    def open(self, ciphertext: bytes, nonce: int | None = None, ad: bytes = b"") -> bytes:
        """A rejected message leaves the count as it was."""
        plaintext = self.suite.decrypt(self.key, self._chosen(nonce), ad, ciphertext)
        self.nonce += nonce is None
        return plaintext

    def rekey(self) -> None:
        zeros = bytes(CIPHER_KEY_BYTES)
        self.key = self.suite.encrypt(self.key, RESERVED_NONCE, b"", zeros)[:CIPHER_KEY_BYTES]

    def to_bytes(self) -> bytes:
        return self.key + self.nonce.to_bytes(8, "big")

    def load(self, take: Callable[[int], bytes]) -> None:
        self.key, self.nonce = take(CIPHER_KEY_BYTES), int.from_bytes(take(8), "big")

    def _chosen(self, nonce: int | None) -> int:
        return self.nonce if nonce is None else nonce


class NoiseSymmetricState:
    """The key of a message depends on `chaining_key` alone. `hash` only authenticates."""

    has_directions = False  # two ends that share a state make the same keystream

    def __init__(self, protocol_name: str, dialect: Dialect) -> None:
        assert dialect.suite is not None
        self.dialect = dialect
        self.suite = dialect.suite
        name, size = protocol_name.encode(), self.suite.hash_bytes
        self.hash = name.ljust(size, b"\0") if len(name) <= size else self.suite.digest(name)
        self.chaining_key = self.hash
        self.cipher: CipherState | None = None

    @property
    def is_keyed(self) -> bool:
        return self.cipher is not None

    def clone(self) -> Self:
        twin = copy.copy(self)
        twin.cipher = copy.copy(self.cipher)
        return twin

    def to_bytes(self) -> bytes:
        cipher = self.cipher or self._cipher(bytes(CIPHER_KEY_BYTES))
        return cipher.to_bytes() + self.chaining_key + self.hash

    def load(self, take: Callable[[int], bytes], is_keyed: bool) -> None:
        cipher = self._cipher(b"")
        cipher.load(take)
        self.cipher = cipher if is_keyed else None
        self.chaining_key, self.hash = take(len(self.hash)), take(len(self.hash))

    def mix_key(self, key_material: bytes) -> None:
        self.chaining_key, key = self.suite.hkdf(self.chaining_key, key_material, 2)
        self.cipher = self._cipher(key)

    def mix_hash(self, data: bytes) -> None:
        self.hash = self.suite.digest(self.hash + data)

    def mix_key_and_hash(self, key_material: bytes) -> None:
        self.chaining_key, to_hash, key = self.suite.hkdf(self.chaining_key, key_material, 3)
        self.mix_hash(to_hash)
        self.cipher = self._cipher(key)

    def mix_skem(self, secret: bytes) -> None:
        self.mix_key_and_hash(secret)

    def handshake_hash(self) -> bytes:
        return self.hash

    def encrypt_and_hash(self, plaintext: bytes) -> bytes:
        ciphertext = self.cipher.seal(plaintext, ad=self.hash) if self.cipher else plaintext
        self.mix_hash(ciphertext)
        return ciphertext

    def decrypt_and_hash(self, ciphertext: bytes) -> bytes:
        plaintext = self.cipher.open(ciphertext, ad=self.hash) if self.cipher else ciphertext
        self.mix_hash(ciphertext)
        return plaintext

    def transport_ciphers(self, mode: Mode) -> dict[Role, CipherState]:
        """Split(), by sender. In half-duplex both use the first key (section 11.5)."""
        first, second = map(self._cipher, self.suite.hkdf(self.chaining_key, b"", 2))
        is_shared = mode is Mode.HALF_DUPLEX
        return {Role.INITIATOR: first, Role.RESPONDER: first if is_shared else second}

    def _cipher(self, key: bytes) -> CipherState:
        return CipherState(self.suite, key[:CIPHER_KEY_BYTES])
