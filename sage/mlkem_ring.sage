# Prints ML-KEM's ring arithmetic as JSON, from the definitions in FIPS 203 and none of its
# algorithms. tests/test_sage.py holds the reference to it. A failed check raises.
import json

set_random_seed(0)
q = 3329
R.<X> = GF(q)[]
zeta = GF(q)(17)


def bit_reversed(i):
    return ZZ(ZZ(i).digits(2, padto=7)[::-1], 2)


# Equation 4.10. No factor splits further, which is why the transform stops at pairs.
FACTORS = [X^2 - zeta^(2 * bit_reversed(i) + 1) for i in range(128)]
assert zeta.multiplicative_order() == 256
assert prod(FACTORS) == X^256 + 1 and all(factor.is_irreducible() for factor in FACTORS)


def coefficients(f, count=256):
    return [int(f[i]) for i in range(count)]


def transformed(f):
    """Equation 4.12."""
    return [c for factor in FACTORS for c in coefficients(f % factor, 2)]


def product_case(f, g):
    named = {"f": f, "g": g, "product": f * g % (X^256 + 1)}
    return {name: [coefficients(h), transformed(h)] for name, h in named.items()}


def nearest(x):
    return floor(x + 1/2)


def rounding_case(d):
    """Equations 4.7 and 4.8, on every input."""
    compressed = [nearest(2^d / q * x) % 2^d for x in srange(q)]
    decompressed = [nearest(q / 2^d * y) for y in srange(2^d)]
    assert [compressed[x] for x in decompressed] == srange(2^d)
    errors = (GF(q)(decompressed[compressed[x]] - x).lift_centered() for x in srange(q))
    assert max(map(abs, errors)) <= nearest(q / 2^(d + 1))
    return {"bits": d, "compressed": compressed, "decompressed": decompressed}


largest = R([q - 1] * 256)
pairs = [(X^255, X), (largest, largest), (R(0), largest)]
pairs += [(R.random_element(255), R.random_element(255)) for _ in range(8)]
cases = {
    # The transform is linear, so these decide it.
    "monomials": [transformed(X^i) for i in range(256)],
    "products": [product_case(f, g) for f, g in pairs],
    "roundings": [rounding_case(d) for d in (1, 4, 5, 10, 11)],
}
print(json.dumps(cases, default=int))
