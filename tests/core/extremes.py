"""Inputs for extremes.c that make the rarest carries happen, and what must come out.

A carry into a full limb happens on about one random input in 2^16 to 2^64. So limbs are drawn from
their edges, and some operands are solved for, so that a result has such limbs.
"""

import random
from functools import cache

from core.programs import HERE
from mirrorball_ref.ristretto255 import sqrt_ratio_m1
from mirrorball_ref.x25519 import P

SOURCE = HERE / "extremes.c"
BATCH, RESULTS = 12, 9
TOP = 2**256


def _extreme(source):
    bits = source.choice([16, 16, 32, 32, 64, 128])
    full = 2**bits - 1
    edges = [0, 0, 1, full // 2, full // 2 + 1, full - 1, full, full, full]
    chance = source.choice([0, 0.1, 0.4])  # of a limb that is at no edge
    number = 0
    for _ in range(256 // bits):
        limb = source.getrandbits(bits) if source.random() < chance else source.choice(edges)
        number = number << bits | limb
    return number


def _near_a_boundary(source):
    """A small distance from a multiple of a limb's weight, which a carry must then cross."""
    weight = 2 ** (16 * source.randrange(17))
    multiple = source.choice([1, 1, source.getrandbits(256), _extreme(source)]) * weight
    distance = source.getrandbits(source.choice([1, 5, 6, 11, 23]))
    return (multiple + source.choice([-1, 1]) * distance) % TOP


def _operand(source):
    return source.choice([_extreme, _extreme, _near_a_boundary])(source)


def _pair(source):
    a, result = _operand(source), source.choice([_extreme, _near_a_boundary])(source)
    match source.randrange(8):
        case 0:
            return a, (result - a) % TOP
        case 1:
            return a, (a - result) % TOP
        case 2 if a % P:
            return a, result * pow(a, -1, P) % P + source.choice([0, P])
        case 3:
            return sqrt_ratio_m1(result, 1)[1], a
        case 4:
            return a, (result - 121666 * a) % source.choice([P, TOP])
    return a, _operand(source)


def _field(row, inputs):
    a, b, *_ = inputs[row]
    looked_up = inputs[row % 8 // 4][row % 4]
    return a + b, a - b, a * b, a * a, 121666 * a + b, a + b, a - b, b if row % 2 else a, looked_up


def _doubled(x, z):
    aa, bb = (x + z) ** 2, (x - z) ** 2
    return aa * bb, (aa - bb) * (bb + 121666 * (aa - bb))


def _ladder(row, inputs):
    x2, z2, x3, z3 = inputs[row]
    da, cb = (x3 - z3) * (x2 + z2), (x3 + z3) * (x2 - z2)
    chosen = _doubled(x3, z3) if row % 2 else _doubled(x2, z2)
    return *_doubled(x2, z2), *chosen, (da + cb) ** 2, z2 * (da - cb) ** 2


def _edwards(row, inputs):
    e, f, g, h = inputs[row]
    x, y, z, t = e * f, g * h, f * g, e * h
    doubled = (-2 * x * y, 2 * z * z + x * x - y * y, x * x - y * y, x * x + y * y)
    plus, minus = (y + x) * f, (y - x) * h
    return *doubled, plus - minus, z - t * f, z + t * f, plus + minus


def _row(source, function):
    (a, b), (c, d) = _pair(source), _pair(source)
    if function == "run_ladder":  # ladder.h allows only what a product can be
        return [number % 2**255 for number in (a, b, c, d)]
    if function == "run_edwards":  # factors of 1 carry the extremes through the first products
        return source.choice([[a, 1, b, 1], [1, a, 1, b], [c, a, b, d]])
    return [a, b, c, d]


def _inverse(row, inputs):
    return [pow(inputs[row][0], P - 2, P)]


FUNCTIONS = {
    "run_field": _field,
    "run_inverse": _inverse,
    "run_ladder": _ladder,
    "run_edwards": _edwards,
}


def _encoded(numbers):
    return b"".join(number.to_bytes(32, "little") for number in numbers)


@cache
def _batch(function, seed):
    source = random.Random(f"{function} {seed}")
    inputs = [_row(source, function) for _ in range(BATCH)]
    expected = [_encoded(n % P for n in FUNCTIONS[function](row, inputs)) for row in range(BATCH)]
    return b"".join(map(_encoded, inputs)), expected


def check_extremes(program, function, batches):
    for seed in range(batches):
        inputs, expected = _batch(function, seed)
        program.write("inputs", inputs)
        program.call(function)
        outputs = program.read("outputs", BATCH * RESULTS * 32)
        for row, results in enumerate(expected):
            assert outputs.startswith(results, row * RESULTS * 32), (function, seed, row)
