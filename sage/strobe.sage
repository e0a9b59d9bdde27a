# The few Strobe-128 operations that the JKA profile uses, written from the specifications
# and sharing nothing with the Python reference. In Sage, ^^ is exclusive or.
from itertools import product

WORD = 2^64


def rotated(lane, offset):
    high, low = divmod(lane << (offset % 64), WORD)
    return high | low


def round_constant(round):
    x = polygen(GF(2))
    modulus = x^8 + x^6 + x^5 + x^4 + 1
    return sum(ZZ((x^(j + 7 * round) % modulus)[0]) << (2^j - 1) for j in range(7))


ROUND_CONSTANTS = [round_constant(round) for round in range(24)]
STEP = matrix(Zmod(5), [[0, 1], [2, 3]])
OFFSETS = {tuple(map(int, (STEP^t).column(0))): (t + 1) * (t + 2) // 2 for t in range(24)}
LANES = list(product(range(5), repeat=2))


def keccak(state):
    A = {(x, y): int.from_bytes(state[8 * (x + 5 * y) :][:8], "little") for x, y in LANES}
    for constant in ROUND_CONSTANTS:
        C = [A[x, 0] ^^ A[x, 1] ^^ A[x, 2] ^^ A[x, 3] ^^ A[x, 4] for x in range(5)]
        A = {(x, y): A[x, y] ^^ C[x - 1] ^^ rotated(C[(x + 1) % 5], 1) for x, y in LANES}
        B = {(y, (2 * x + 3 * y) % 5): rotated(A[x, y], OFFSETS.get((x, y), 0)) for x, y in LANES}
        A = {(x, y): B[x, y] ^^ ((WORD - 1 - B[(x + 1) % 5, y]) & B[(x + 2) % 5, y]) for x, y in LANES}
        A[0, 0] = A[0, 0] ^^ constant
    return bytearray(b"".join(int(A[x, y]).to_bytes(8, "little") for y, x in LANES))


class Strobe:
    """Only ever the sender, and the first to send, so no direction flag arises."""

    RATE = 166
    AD, META_AD, PRF, ENC, MAC, RATCHET = 0x02, 0x12, 0x07, 0x0E, 0x0C, 0x04

    def __init__(self, name):
        self.state = keccak((bytes([1, 168, 1, 0, 1, 96]) + b"STROBEv1.0.2").ljust(200, b"\0"))
        self.at = self.began = 0
        self.operate(self.META_AD, name)

    def add(self, index, byte):
        self.state[index] = self.state[index] ^^ byte

    def permute(self):
        for index, byte in ((self.at, self.began), (self.at + 1, 0x04), (self.RATE + 1, 0x80)):
            self.add(index, byte)
        self.state, self.at, self.began = keccak(self.state), 0, 0

    def duplex(self, data, erases):
        output = []
        for byte in data:
            self.add(self.at, byte)
            output.append(self.state[self.at])
            if erases:
                self.state[self.at] = 0
            self.at += 1
            if self.at == self.RATE:
                self.permute()
        return bytes(output)

    def operate(self, flags, data):
        header, self.began = [self.began, flags], self.at + 1
        self.duplex(header, erases=False)
        if flags & 0x04 and self.at:
            self.permute()
        return self.duplex(data, erases=flags in (self.PRF, self.RATCHET))
