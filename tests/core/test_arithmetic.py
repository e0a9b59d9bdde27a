"""The field, scalar and curve code against Python's integers, inside each simulator."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirrorball.codegen.c_tables import pinned_columns
from mirrorball.targets import CHIPS, TARGETS
from mirrorball.targets.host import Host
from mirrorball.targets.requests import Opcode, request
from mirrorball_ref.functions import call
from mirrorball_ref.ristretto255 import IDENTITY, ORDER, G
from mirrorball_ref.x25519 import KeyPair, P, x25519
from subjects import IS_LONG_RUN

CORES = {"host": TARGETS["host"], **CHIPS} | {
    f"portable-{bits}": Host((f"-DMB_LIMB_BITS={bits}",), is_portable=True) for bits in (16, 32, 64)
}
if IS_LONG_RUN:
    CORES["software-multiply"] = Host(("-DMB_SOFTWARE_MULTIPLY",), is_portable=True)
EXTREMES = [0, 1, 37, 38, 2**16 - 1, 2**128 - 1, 2**128, P - 1, P, 2**255 - 1, 2**255, 2 * P]
EXTREMES += [2**256 - 2**128, 2**256 - 1]
on_every_core = pytest.mark.parametrize("core", CORES.values(), ids=CORES)


@st.composite
def carry_extremes(draw):
    """Limbs that are empty, full or half full, at each width that some target uses."""
    bits = draw(st.sampled_from([16, 32, 64, 128]))
    edges = [0, 1, 2 ** (bits - 1) - 1, 2 ** (bits - 1), 2**bits - 2, 2**bits - 1, 2**bits - 1]
    limb = st.sampled_from(edges) | st.integers(0, 2**bits - 1)
    return sum(draw(limb) << shift for shift in range(0, 256, bits))


def encoded(number):
    return number.to_bytes(32, "little")


def outputs(core, opcode, cases):
    return [each.output for each in core.exchange([request(opcode, *case) for case in cases])]


def check_scalars(core, numbers=(1, 2**128 - 1, 2**252, 2**255)):
    pairs = list(itertools.product([*numbers, 0, ORDER - 1, ORDER, 2**256 - 1], repeat=2))
    answers = outputs(core, Opcode.SCALAR, [[encoded(a) + encoded(b)] for a, b in pairs])
    for (a, b), answer in zip(pairs, answers, strict=True):
        wide = a + (b << 256)
        assert answer == b"".join(encoded(x % ORDER) for x in (wide, a * b, wide + a * b))


def check_field(core, pairs):
    answers = outputs(core, Opcode.FIELD, [map(encoded, pair) for pair in pairs])
    for (a, b), answer in zip(pairs, answers, strict=True):
        expected = (a + b, a - b, a * b, a * a, 121666 * a + b, a + b, a - b, pow(a, P - 2, P))
        assert answer == b"".join(encoded(x % P) for x in expected), (a, b)


@on_every_core
def test_field_operations_on_the_edges(core):
    check_field(core, list(itertools.product(EXTREMES, repeat=2)))


@on_every_core
@settings(max_examples=25)
@given(numbers=st.lists(carry_extremes(), min_size=4, max_size=4))
def test_field_operations_on_extreme_limbs(core, numbers):
    check_field(core, list(itertools.product(numbers, repeat=2)))


@on_every_core
@settings(max_examples=10)
@given(numbers=st.lists(carry_extremes(), min_size=2, max_size=2))
def test_scalar_operations(core, numbers):
    check_scalars(core, numbers)


@on_every_core
def test_x25519_on_odd_points(core):
    cases = [(b"\xff" * 32, encoded(u)) for u in (0, 1, 2, P - 1, P + 9, 2**256 - 1)]
    assert outputs(core, Opcode.X25519, cases) == [x25519(*case) for case in cases]


@on_every_core
def test_the_combs_agree_with_the_ladder(core):
    scalars = [bytes(32), b"\xff" * 32, b"\x55" * 32, random.Random(1).randbytes(32)]
    assert outputs(core, Opcode.X25519_BASE, [[k] for k in scalars]) == [
        KeyPair(k).public for k in scalars
    ]
    # The points with u = 4 and u = 6 are not in the prime-order group.
    for key in (KeyPair(scalars[3]).public, encoded(4), encoded(6 + 2**255)):
        table = [encoded(number) for column in pinned_columns(key) for number in column]
        answers = outputs(core, Opcode.X25519_PINNED, [[k, *table] for k in scalars[2:]])
        assert answers == [x25519(k, key) for k in scalars[2:]]


@on_every_core
def test_the_exceptional_cases_of_recovering_a_point_from_the_ladder(core):
    """The core halves the scalar, so -2 is what makes the ladder's other point neutral."""
    points = [IDENTITY.encode(), *((n * G).encode() for n in range(1, 9))]
    scalars = [encoded(k % ORDER) for k in (0, 1, 2, -1, -2, -4)]
    cases = list(itertools.product(scalars, points))
    assert outputs(core, Opcode.RISTRETTO255, cases) == [call("ristretto255", c) for c in cases]


# What a mutant of the core is put through.
ARITHMETIC_CHECKS = (
    check_scalars,
    test_field_operations_on_the_edges,
    test_x25519_on_odd_points,
    test_the_combs_agree_with_the_ladder,
    test_the_exceptional_cases_of_recovering_a_point_from_the_ladder,
)
