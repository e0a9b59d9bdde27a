"""Keccak-f[1600] and Xoodoo[12], backwards. Only an attacker has a use for them."""

import struct
from collections.abc import Callable, Sequence
from functools import reduce
from operator import xor

from mirrorball_ref import keccak, xoodoo
from mirrorball_ref.strobe import KECCAK, XOODOO

_KECCAK_LANES, _XOODOO_LANES = struct.Struct("<25Q"), struct.Struct("<12I")
Plane = list[int]


def _shifted(plane: Plane, along: int, around: int, bits: int) -> Plane:
    """The bit at (x, z) moves to (x + along, z + around)."""
    around %= bits
    lanes = (plane[(x - along) % len(plane)] for x in range(len(plane)))
    return [(lane << around | lane >> (bits - around)) % 2**bits for lane in lanes]


def _sum(*planes: Plane) -> Plane:
    return [reduce(xor, column) for column in zip(*planes, strict=True)]


def _before_theta(
    planes: list[Plane], shifts: Sequence[tuple[int, int]], bits: int, order: int
) -> list[Plane]:
    """Theta adds two shifts of the columns' parity to each plane, and so to the parity too.

    That map of the parity has this `order`, so its inverse is its power `order - 1`. Squaring the
    map only doubles its shifts.
    """

    def effect(parity: Plane, scale: int) -> list[Plane]:
        return [_shifted(parity, x * scale, z * scale, bits) for x, z in shifts]

    parity = _sum(*planes)
    for scale in (2**bit for bit in range(order.bit_length())):
        if (order - 1) & scale:
            parity = _sum(parity, *effect(parity, scale))
    added = _sum(*effect(parity, 1))
    return [_sum(plane, added) for plane in planes]


def _before_keccak_chi(row: Plane) -> Plane:
    """Each pass of this update fixes one more lane, two places on from the last."""
    lanes = list(row)
    for x in (0, 3, 1, 4, 2, 0):
        lanes[x] = row[x] ^ (~lanes[(x + 1) % 5] & lanes[(x + 2) % 5])
    return lanes


def inverse_keccak(state: bytes) -> bytes:
    lanes = list(_KECCAK_LANES.unpack(state))
    for constant in reversed(keccak.ROUND_CONSTANTS):
        lanes[0] ^= constant
        moved = [lane for y in range(0, 25, 5) for lane in _before_keccak_chi(lanes[y : y + 5])]
        for source, target, offset in keccak.RHO_PI_WALK:
            lanes[source] = (moved[target] >> offset | moved[target] << (64 - offset)) % 2**64
        planes = [lanes[y : y + 5] for y in range(0, 25, 5)]
        planes = _before_theta(planes, [(1, 0), (-1, 1)], bits=64, order=192)
        lanes = [lane for plane in planes for lane in plane]
    return _KECCAK_LANES.pack(*lanes)


def inverse_xoodoo(state: bytes) -> bytes:
    lanes = list(_XOODOO_LANES.unpack(state))
    a0, a1, a2 = lanes[0:4], lanes[4:8], lanes[8:12]
    for constant in reversed(xoodoo.ROUND_CONSTANTS):
        a1, a2 = _shifted(a1, 0, -1, 32), _shifted(a2, -2, -8, 32)
        # On three bits, chi is its own inverse.
        a0, a1, a2 = (
            [a ^ (~b & c) for a, b, c in zip(*planes, strict=True)]
            for planes in ((a0, a1, a2), (a1, a2, a0), (a2, a0, a1))
        )
        a0[0] ^= constant
        planes = [a0, _shifted(a1, -1, 0, 32), _shifted(a2, 0, -11, 32)]
        a0, a1, a2 = _before_theta(planes, [(1, 5), (1, 14)], bits=32, order=32)
    return _XOODOO_LANES.pack(*a0, *a1, *a2)


INVERSES: dict[str, Callable[[bytes], bytes]] = {
    KECCAK.name: inverse_keccak,
    XOODOO.name: inverse_xoodoo,
}
