# Prints vectors/curves.json from plain curve arithmetic: no ladder, and no projective formulas.
# It also derives the constants that implementations hard-code, and a comb table.
import json

load("groups.sage")
set_random_seed(0)
p, A = K.order(), K(486662)
# A u that is not on the curve is on its twist, and so on the curve over the quadratic extension.
extended = montgomery.base_extend(GF((p, 2), "w", modulus=[-2, 0, 1]))


def hex32(number):
    return int(number).to_bytes(32, "little").hex()


def vector(function, case, inputs, output):
    result = {"function": function, "id": f"{function}/{case}", "inputs": list(map(hex32, inputs))}
    return result | {"output": output}


def x25519(scalar, u):
    point = (scalar % 2^254 // 8 * 8 + 2^254) * extended.lift_x(extended.base_field()(u % 2^255))
    return hex32(0 if point.is_zero() else point[0].polynomial()[0])


def x25519_inputs():
    # The roots of the 8-division polynomial are the points of low order, on curve and twist.
    low_order = sorted(map(ZZ, montgomery.division_polynomial(8).roots(multiplicities=False)))
    yield from ((f"low-order-{i}", u) for i, u in enumerate(low_order))
    yield from ((f"low-order-{u}-plus-p", u + p) for u in low_order if u < 19)
    yield "twist", next(u for u in range(2, 100) if not montgomery.is_x_coord(K(u)))
    yield from (("base", 9), ("base-plus-p", 9 + p), ("bit-255", 9 + 2^255), ("all-ones", 2^256 - 1))
    for bits in (16, 32, 51, 64):  # every other limb full, so that carries run as far as they can
        yield f"limbs-{bits}", sum((2^bits - 1) << start for start in range(0, 255, 2 * bits)) % 2^255
    yield "random", ZZ.random_element(2^255)


def vectors():
    for case, u in x25519_inputs():
        for name, scalar in (("random", ZZ.random_element(2^256)), ("ones", 2^256 - 1)):
            yield vector("x25519", f"{case}/{name}", [scalar, u], x25519(scalar, u))
    G, encode = ristretto255.G, ristretto255.encode
    for case, scalar in (("one", 1), ("two", 2), ("minus-one", ell - 1), ("random", ZZ.random_element(ell))):
        for name, point in (("generator", G), ("random", ZZ.random_element(ell) * G)):
            inputs = [scalar, int.from_bytes(encode(point), "little")]
            yield vector("ristretto255", f"{name}/{case}", inputs, encode(scalar * point).hex())
    d = K(-121665) / 121666

    def has_no_x(s):
        y = (1 - K(s)^2) / (1 + K(s)^2)
        return not ((y^2 - 1) / (d * y^2 + 1)).is_square()

    invalid = {"negative": 1, "non-canonical": p + 1, "y-is-zero": p - 1}
    invalid["off-curve"] = next(s for s in range(2, 100, 2) if has_no_x(s))
    for case, s in invalid.items():
        yield vector("ristretto255", case, [1, s], None)


def constants():
    d = -(A - 2) / (A + 2)
    x, y = to_edwards(curve25519.G)
    assert -(x^2) + y^2 == 1 + d * x^2 * y^2 and is_prime(ell) and (ell * curve25519.G).is_zero()
    named = {"a24": (A - 2) / 4, "d": d, "sqrt_m1": even(K(-1).sqrt()), "base_x": x, "base_y": y}
    named |= {"invsqrt_a_minus_d": even(1 / (-1 - d).sqrt()), "order": ell}
    return {name: hex32(value) for name, value in named.items()}


def comb(teeth=4, spacing=64):
    """A signed comb: entry i adds each lower tooth whose bit of i is set, and subtracts the rest."""
    *lower, top = (2^(spacing * tooth) * curve25519.G for tooth in range(teeth))
    entries = (
        top + sum((1 if i >> bit & 1 else -1) * point for bit, point in enumerate(lower))
        for i in range(2^(teeth - 1))
    )
    points = [list(map(hex32, to_edwards(entry))) for entry in entries]
    return {"teeth": int(teeth), "spacing": int(spacing), "edwards_points": points}


head = {"generated_by": "sage/curves_vectors.sage", "format_version": int(1), "constants": constants(), "comb": comb()}
print(json.dumps(head)[:-1] + ', "vectors": [')
print(",\n".join(map(json.dumps, vectors())))
print("]}")
