"""The core's SHA-256, BLAKE2s and Poly1305 against hashlib's and OpenSSL's."""

import hashlib
from itertools import product

import pytest
from cryptography.hazmat.primitives.poly1305 import Poly1305

from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets import CHIPS, TARGETS
from mirrorball.targets.requests import Opcode, request


def check_hashes(core):
    """At each length where the padding changes shape."""
    lengths = (0, 1, 55, 56, 63, 64, 65, 119, 120, 128, 300)
    cases = list(
        product(enumerate(("sha256", "blake2s")), (fixed_bytes("data", n) for n in lengths))
    )
    asked = [request(Opcode.DIGEST, bytes([which]), d[:7], d[7:]) for (which, _), d in cases]
    expected = [hashlib.new(name, data).digest() for (_, name), data in cases]
    assert [outcome.output for outcome in core.exchange(asked)] == expected


def check_poly1305(core):
    """With r = 1 the sum is the blocks', so it can be put on either side of p and of 2^130.

    Vector code takes only long runs, and two blocks at a time."""
    ones, one = b"\xff" * 16, (1).to_bytes(16, "little")
    near_p = [ones + (2**128 - gap).to_bytes(16, "little") for gap in range(1, 9)]
    # Each four blocks add 2^130, which is 5.
    near_p += [bytes(176) + (2**128 - gap).to_bytes(16, "little") for gap in range(13, 18)]
    near_p += [bytes(208) + ones + (2**128 - gap).to_bytes(16, "little") for gap in range(16, 23)]
    messages = [b"", ones * 7, ones * 20, bytes(64), bytes(128), *near_p]
    messages += [fixed_bytes("blocks", 16 * count) for count in range(1, 12)]
    keys = [r + s for r in (one, ones, fixed_bytes("r", 16)) for s in (bytes(16), ones)]
    cases = list(product(keys, (b"", ones * 5), messages))
    found = core.exchange([request(Opcode.POLY1305, *case) for case in cases])
    expected = [Poly1305.generate_tag(key, first + second) for key, first, second in cases]
    assert [outcome.output for outcome in found] == expected


@pytest.mark.parametrize("target", ["host", *CHIPS])
@pytest.mark.parametrize("check", [check_hashes, check_poly1305])
def test_against_the_libraries(target, check):
    check(TARGETS[target])
