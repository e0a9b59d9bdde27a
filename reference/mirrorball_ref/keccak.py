"""Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is at index x + 5y."""

import struct

STATE_BYTES = 200
ROUNDS = 24
_LANES = struct.Struct("<25Q")
_MASK = 2**64 - 1


def _round_constants() -> list[int]:
    """Algorithms 5 and 6: an LFSR fills the bits 2^j - 1 of each constant."""
    constants = []
    lfsr = 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << (2**j - 1)
            lfsr = (lfsr << 1) ^ (0x171 if lfsr & 0x80 else 0)
        constants.append(constant)
    return constants


def _rho_pi_walk() -> list[tuple[int, int, int]]:
    """Algorithms 2 and 3: each lane's index, its index after pi, and its rho offset."""
    walk = [(0, 0, 0)]
    x, y = 1, 0
    for t in range(24):
        next_x, next_y = y, (2 * x + 3 * y) % 5
        walk.append((x + 5 * y, next_x + 5 * next_y, (t + 1) * (t + 2) // 2 % 64))
        x, y = next_x, next_y
    return walk


ROUND_CONSTANTS = _round_constants()
RHO_PI_WALK = _rho_pi_walk()


def _rotate(lane: int, offset: int) -> int:
    return (lane << offset | lane >> (64 - offset)) & _MASK


def keccak_f1600(state: bytes) -> bytes:
    a = list(_LANES.unpack(state))
    b = [0] * 25
    for constant in ROUND_CONSTANTS:
        # theta
        c = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
        d = [c[x - 1] ^ _rotate(c[(x + 1) % 5], 1) for x in range(5)]
        # rho and pi
        for source, target, offset in RHO_PI_WALK:
            b[target] = _rotate(a[source] ^ d[source % 5], offset)
        # chi
        a = [
            b[row + x] ^ (~b[row + (x + 1) % 5] & b[row + (x + 2) % 5])
            for row in range(0, 25, 5)
            for x in range(5)
        ]
        # iota
        a[0] ^= constant
    return _LANES.pack(*a)
