"""Encapsulation keys at the edge of what ML-KEM allows."""

from mirrorball_ref.mlkem_ring import COEFFICIENT_BITS


def with_coefficient(public: bytes, index: int, value: int) -> bytes:
    shift, mask = COEFFICIENT_BITS * index, (1 << COEFFICIENT_BITS) - 1
    changed = int.from_bytes(public, "little") & ~(mask << shift) | value << shift
    return changed.to_bytes(len(public), "little")
