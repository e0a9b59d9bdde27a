"""What the paper leaves open: the group, the hashes and the key derivation."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ..dialects import SPEC
from ..errors import RejectedError
from ..ristretto255 import IDENTITY, ORDER, Element, G, decode
from ..strobe import Strobe
from ..symmetric import SymmetricState
from .description import TRANSCRIPT, Hash
from .variants import Variant

WIDE_BYTES = 64  # reduced modulo the order, these give a scalar with no usable bias
COMMITMENT_BYTES = 32


@dataclass(frozen=True)
class KeyPair:
    secret: int

    @classmethod
    def from_bytes(cls, wide: bytes) -> Self:
        return cls(int.from_bytes(wide, "little") % ORDER)

    @classmethod
    def generate(cls) -> Self:
        return cls.from_bytes(os.urandom(WIDE_BYTES))

    @cached_property
    def public(self) -> bytes:
        return (self.secret * G).encode()


def point(encoding: bytes) -> Element:
    return refuse_identity(decode(encoding))


def refuse_identity(element: Element) -> Element:
    if element == IDENTITY:
        raise RejectedError("the identity point is refused")
    return element


def _hash(label: bytes, data: bytes, length: int) -> bytes:
    strobe = Strobe(b"JKA_hash_STROBEv1.0.2")
    strobe.ad(label, meta=True)
    strobe.ad(data)
    return strobe.prf(length)


def commitment(e1_public: bytes) -> bytes:
    """h1 = hash("h1" | E1)."""
    return _hash(b"h1", e1_public, COMMITMENT_BYTES)


def hash_value(definition: Hash, points: Mapping[str, bytes]) -> int:
    """`points` has the encodings of S1, E1, S2 and E2, or of those that the hash takes."""
    data = b"".join(points[name] for name in definition.inputs)
    return int.from_bytes(_hash(definition.label.encode(), data, WIDE_BYTES), "little") % ORDER


def handed_value(variant: Variant, honest_e2: bytes) -> int | None:
    """What P1 is handed in place of a hash of its own, if it is handed anything."""
    handed = variant.description.handed
    return hash_value(handed, {"E2": honest_e2}) if handed else None


def key_schedule(
    variant: Variant, transcript: Sequence[bytes], shared: Sequence[Element]
) -> SymmetricState:
    """`transcript` is S1, S2 and each handshake field, in the order sent."""
    state = SymmetricState(variant.protocol_name, SPEC)
    public = {"S1": transcript[:1], "S2": transcript[1:2], TRANSCRIPT: transcript[2:]}
    names = [secret.name for secret in variant.description.secrets]
    for name in variant.description.key_inputs:
        if name in public:
            for field in public[name]:
                state.mix_hash(field)
        else:
            state.mix_key(refuse_identity(shared[names.index(name)]).encode())
    return state
