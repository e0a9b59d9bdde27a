"""The core's Salsa20 and boxes against libsodium's, on every target."""

import ctypes
import ctypes.util
import struct
from itertools import product

import pytest
from nacl.bindings import crypto_box_easy

from mirrorball.conformance.must_fail.boxes import NONCE, RECIPIENT, SENDER
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets import CHIPS, TARGETS
from mirrorball.targets.interface import Call
from mirrorball.targets.requests import Opcode, request
from mirrorball_ref import salsa20

KEY, SHORT_NONCE = fixed_bytes("key"), fixed_bytes("nonce", 8)


def libsodium_salsa20(counter, data):
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
    out, wide = ctypes.create_string_buffer(len(data)), ctypes.c_uint64
    sodium.crypto_stream_salsa20_xor_ic(out, data, wide(len(data)), SHORT_NONCE, wide(counter), KEY)
    return out.raw


def matrix(counter):
    return struct.pack("<16I", *salsa20.matrix(KEY, SHORT_NONCE + counter.to_bytes(8, "little")))


def check_salsa20(core):
    """The counter carries into its high word at each place in a run of blocks."""
    counters = [0, *range(2**32 - 5, 2**32 + 1)]
    cases = list(product(counters, (fixed_bytes("data", 64 * count) for count in range(1, 9))))
    found = core.exchange([request(Opcode.SALSA20, matrix(n), data) for n, data in cases])
    assert [outcome.output for outcome in found] == [libsodium_salsa20(*case) for case in cases]


@pytest.mark.parametrize("target", ["host", *CHIPS])
def test_salsa20(target):
    check_salsa20(TARGETS[target])


def test_a_box_of_every_length():
    texts = [fixed_bytes("text", length) for length in (*range(300), 65_000)]
    calls = [Call("box", (SENDER.private, RECIPIENT.public, NONCE, text)) for text in texts]
    expected = [crypto_box_easy(text, NONCE, RECIPIENT.public, SENDER.private) for text in texts]
    assert [outcome.output for outcome in TARGETS["host"].run(calls)] == expected
