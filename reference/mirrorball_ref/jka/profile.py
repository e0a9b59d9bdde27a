"""What the paper leaves open: the group, the hashes and the key derivation."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Self

from ..dialects import SPEC
from ..errors import RejectedError
from ..ristretto255 import IDENTITY, ORDER, Element, G, decode
from ..strobe import Strobe
from ..symmetric import SymmetricState
from .description import NAMES, TRANSCRIPT, Description, Hash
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
    strobe = _labelled(label)
    strobe.ad(data)
    return strobe.prf(length)


def _labelled(label: bytes) -> Strobe:
    strobe = Strobe(b"JKA_hash_STROBEv1.0.2")
    strobe.ad(label, meta=True)
    return strobe


def commitment(e1_public: bytes) -> bytes:
    """h1 = hash("h1" | E1)."""
    return _hash(b"h1", e1_public, COMMITMENT_BYTES)


def hash_value(definition: Hash, inputs: Mapping[str, bytes]) -> int:
    """`inputs` has the encodings of the points and the names that the hash takes."""
    strobe = _labelled(definition.label.encode())
    for is_name, group in groupby(definition.inputs, lambda each: each in NAMES.values()):
        fields = [inputs[each] for each in group]
        # Points have one length, so they are joined. A name is framed, and cannot pass for one.
        for data in fields if is_name else [b"".join(fields)]:
            strobe.ad(data, meta=is_name)
    return int.from_bytes(strobe.prf(WIDE_BYTES), "little") % ORDER


def exponent(description: Description, randomness: KeyPair, static: KeyPair) -> KeyPair:
    """A party's ephemeral key: its randomness, or the hash of that and its static secret."""
    if description.exponent_label is None:
        return randomness
    secrets = b"".join(each.secret.to_bytes(32, "little") for each in (randomness, static))
    return KeyPair.from_bytes(_hash(description.exponent_label.encode(), secrets, WIDE_BYTES))


def handed_value(variant: Variant, honest_e2: bytes) -> int | None:
    """What P1 is handed in place of a hash of its own, if it is handed anything."""
    handed = variant.description.handed
    return hash_value(handed, {"E2": honest_e2}) if handed else None


def key_schedule(
    variant: Variant,
    transcript: Sequence[bytes],
    shared: Sequence[Element],
    names: Mapping[str, bytes] | None = None,
) -> SymmetricState:
    """`transcript` is S1, S2 and each handshake field, in the order sent.

    `names` has ID1 and ID2.
    """
    state = SymmetricState(variant.protocol_name, SPEC)
    public = {"S1": transcript[:1], "S2": transcript[1:2], TRANSCRIPT: transcript[2:]}
    public |= {each: [name] for each, name in (names or {}).items()}
    secrets = [secret.name for secret in variant.description.secrets]
    for name in variant.description.key_inputs:
        if name in public:
            for field in public[name]:
                state.mix_hash(field)
        else:
            state.mix_key(refuse_identity(shared[secrets.index(name)]).encode())
    return state
