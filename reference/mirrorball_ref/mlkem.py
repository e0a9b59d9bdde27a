"""ML-KEM (FIPS 203). A name that ends in `_hat` is of transformed polynomials, as it is there.

SHA-3 and SHAKE are hashlib's. One operation takes up to a hundred permutations, which keccak.py
would make twenty times slower, and the search for attacks makes thousands of operations.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from . import mlkem_ring as ring
from .errors import RejectedError, UsageError
from .mlkem_ring import COEFFICIENT_BITS, N, Polynomial

SEED_BYTES = 64  # d, then z
RANDOMNESS_BYTES = 32  # m
_ETA2 = 2


def _h(data: bytes) -> bytes:
    return hashlib.sha3_256(data).digest()


def _j(data: bytes) -> bytes:
    return hashlib.shake_256(data).digest(32)


def _g(data: bytes) -> tuple[bytes, bytes]:
    digest = hashlib.sha3_512(data).digest()
    return digest[:32], digest[32:]


def _noise(seed: bytes, counter: int, eta: int) -> Polynomial:
    return ring.sample_noise(hashlib.shake_256(seed + bytes([counter])).digest(64 * eta), eta)


def _matrix_entry(rho: bytes, row: int, column: int) -> Polynomial:
    """hashlib cannot go on squeezing, so a stream that is too short is made again, longer."""
    xof, length = hashlib.shake_128(rho + bytes([column, row])), 504
    while (entry := ring.sample_uniform(xof.digest(length))) is None:
        length *= 2
    return entry


def _encode(vector: Iterable[Polynomial], bits: int = COEFFICIENT_BITS) -> bytes:
    return b"".join(ring.byte_encode(f, bits) for f in vector)


def _decode(data: bytes, bits: int = COEFFICIENT_BITS) -> list[Polynomial]:
    size = N * bits // 8
    return [ring.byte_decode(data[at : at + size], bits) for at in range(0, len(data), size)]


def _pack(vector: Iterable[Polynomial], bits: int) -> bytes:
    return _encode((ring.compress(f, bits) for f in vector), bits)


def _unpack(data: bytes, bits: int) -> list[Polynomial]:
    return [ring.decompress(f, bits) for f in _decode(data, bits)]


@dataclass(frozen=True)
class Kem:
    """A parameter set (section 8)."""

    name: str
    k: int
    eta1: int
    du: int
    dv: int

    @property
    def public_bytes(self) -> int:
        return self._vector_bytes + 32

    @property
    def ciphertext_bytes(self) -> int:
        return N * (self.du * self.k + self.dv) // 8

    def key_pair(self, seed: bytes) -> "KemKeyPair":
        return KemKeyPair(self, seed)

    def expand(self, seed: bytes) -> tuple[bytes, bytes]:
        """Algorithms 13 and 16: the encapsulation key, and the decapsulation key."""
        if len(seed) != SEED_BYTES:
            raise UsageError(f"an ML-KEM private key is a seed of {SEED_BYTES} bytes")
        d, z, indices = seed[:32], seed[32:], range(self.k)
        rho, sigma = _g(d + bytes([self.k]))
        s_hat = [ring.ntt(_noise(sigma, i, self.eta1)) for i in indices]
        e_hat = [ring.ntt(_noise(sigma, self.k + i, self.eta1)) for i in indices]
        a_hat = [[_matrix_entry(rho, i, j) for j in indices] for i in indices]
        t_hat = [ring.add(ring.dot(a_hat[i], s_hat), e_hat[i]) for i in indices]
        public = _encode(t_hat) + rho
        return public, _encode(s_hat) + public + _h(public) + z

    def is_public_key(self, public: bytes) -> bool:
        """Section 7.2: it has the right length, and every coefficient is below q."""
        encoded = public[: self._vector_bytes]
        return len(public) == self.public_bytes and _encode(_decode(encoded)) == encoded

    def encapsulate(self, public: bytes, randomness: bytes) -> tuple[bytes, bytes]:
        """Algorithm 17, after the check of the key: the ciphertext, and the secret."""
        if len(randomness) != RANDOMNESS_BYTES:
            raise UsageError(f"an encapsulation takes {RANDOMNESS_BYTES} random bytes")
        if not self.is_public_key(public):
            raise RejectedError(f"that is no encapsulation key of {self.name} (FIPS 203, 7.2)")
        secret, coins = _g(randomness + _h(public))
        return self._encrypt(public, randomness, coins), secret

    def decapsulate(self, expanded: bytes, ciphertext: bytes) -> bytes:
        """Algorithm 18, after the checks of section 7.3. `expanded` is the decapsulation key.

        A wrong ciphertext is not refused. It gives a secret that its sender cannot know.
        """
        private, public = expanded[: self._vector_bytes], expanded[self._vector_bytes : -64]
        public_hash, z = expanded[-64:-32], expanded[-32:]
        if len(public) != self.public_bytes or _h(public) != public_hash:
            raise UsageError(f"that is no decapsulation key of {self.name} (FIPS 203, 7.3)")
        if len(ciphertext) != self.ciphertext_bytes:
            raise RejectedError(f"a ciphertext of {self.name} has {self.ciphertext_bytes} bytes")
        message = self._decrypt(private, ciphertext)
        secret, coins = _g(message + public_hash)
        is_honest = self._encrypt(public, message, coins) == ciphertext
        return secret if is_honest else _j(z + ciphertext)

    @property
    def _vector_bytes(self) -> int:
        return self.k * N * COEFFICIENT_BITS // 8

    def _encrypt(self, public: bytes, message: bytes, coins: bytes) -> bytes:
        """Algorithm 14."""
        t_hat, rho, indices = _decode(public[:-32]), public[-32:], range(self.k)
        transposed_hat = [[_matrix_entry(rho, j, i) for j in indices] for i in indices]
        y_hat = [ring.ntt(_noise(coins, i, self.eta1)) for i in indices]
        e1 = [_noise(coins, self.k + i, _ETA2) for i in indices]
        e2 = _noise(coins, 2 * self.k, _ETA2)
        u = [ring.add(ring.inverse_ntt(ring.dot(transposed_hat[i], y_hat)), e1[i]) for i in indices]
        (mu,) = _unpack(message, 1)
        v = ring.add(ring.inverse_ntt(ring.dot(t_hat, y_hat)), e2, mu)
        return _pack(u, self.du) + _pack([v], self.dv)

    def _decrypt(self, private: bytes, ciphertext: bytes) -> bytes:
        """Algorithm 15."""
        u_bytes = self.k * N * self.du // 8
        u_hat = [ring.ntt(f) for f in _unpack(ciphertext[:u_bytes], self.du)]
        (v,) = _unpack(ciphertext[u_bytes:], self.dv)
        w = ring.subtract(v, ring.inverse_ntt(ring.dot(_decode(private), u_hat)))
        return _pack([w], 1)


@dataclass(frozen=True)
class KemKeyPair:
    kem: Kem
    private: bytes  # the seed, which section 3.3 lets a party keep in place of the expanded key

    @property
    def public(self) -> bytes:
        return self._expanded[0]

    def decapsulate(self, ciphertext: bytes) -> bytes:
        return self.kem.decapsulate(self._expanded[1], ciphertext)

    @cached_property
    def _expanded(self) -> tuple[bytes, bytes]:
        return self.kem.expand(self.private)


MLKEM512 = Kem("MLKEM512", k=2, eta1=3, du=10, dv=4)
MLKEM768 = Kem("MLKEM768", k=3, eta1=2, du=10, dv=4)
MLKEM1024 = Kem("MLKEM1024", k=4, eta1=2, du=11, dv=5)
KEMS = {kem.name: kem for kem in (MLKEM512, MLKEM768, MLKEM1024)}
