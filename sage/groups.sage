# Groups to run the protocols in: a generator, its order, and an encoding of points.
from collections import namedtuple

Group = namedtuple("Group", "name G order encode")


def plain_encoding(point):
    return repr(point).encode()


K = GF(2^255 - 19)
montgomery = EllipticCurve(K, [0, 486662, 0, 1, 0])
ell = 2^252 + 27742317777372353535851937790883648493
curve25519 = Group("Curve25519", montgomery.lift_x(K(9)), ell, plain_encoding)

nist = EllipticCurve(
    GF(2^256 - 2^224 + 2^192 + 2^96 - 1),
    [-3, 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B],
)
p256 = Group(
    "P-256",
    nist.lift_x(0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296),
    0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
    plain_encoding,
)


def is_odd_element(x):
    return ZZ(x) % 2 == 1


def even(x):
    return -x if is_odd_element(x) else x


def to_edwards(point):
    """RFC 7748's map, with the root that takes our generator to the one whose x is even."""
    u, v = point.xy()
    root = K(-486664).sqrt()
    if is_odd_element(root * curve25519.G[0] / curve25519.G[1]):
        root = -root
    return root * u / v, (u - 1) / (u + 1)


def ristretto_encoding(point):
    """Of the four points that differ by 4-torsion, take the one with xy and x even. Then
    s^2 = (1 - y)/(1 + y)."""
    x, y = to_edwards(point)
    if is_odd_element(x * y):
        i = K(-1).sqrt()
        x, y = i * y, i * x
    if is_odd_element(x):
        y = -y
    return int(even(((1 - y) / (1 + y)).sqrt())).to_bytes(32, "little")


ristretto255 = Group("ristretto255", curve25519.G, ell, ristretto_encoding)


def toy_group(bits):
    """The first curve y^2 = x^3 + x + b of prime order, over a field of that size."""
    field = GF(next_prime(2^bits))
    for b in field:
        if 4 + 27 * b^2 != 0:
            curve = EllipticCurve(field, [1, b])
            if is_prime(curve.order()):
                x = next(x for x in field if curve.is_x_coord(x))
                return Group(f"toy-{bits}", curve.lift_x(x), curve.order(), plain_encoding)
