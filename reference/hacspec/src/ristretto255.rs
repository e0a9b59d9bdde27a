//! ristretto255 (RFC 9496).

use crate::modular::{add, bit, from_bytes, invert, mul, power, small, sub, to_bytes, Number, P};

/// An Edwards point (x : y : z : t).
pub type Element = [Number; 4];

const ZERO: Number = [0; 4];
const ONE: Number = [1, 0, 0, 0];
/// -121665/121666.
pub(crate) const D: Number = [
    0x75EB4DCA135978A3,
    0x00700A4D4141D8AB,
    0x8CC740797779E898,
    0x52036CEE2B6FFE73,
];

pub(crate) fn negate(a: Number) -> Number {
    sub(ZERO, a)
}

fn is_negative(a: Number) -> bool {
    a[0] & 1 == 1
}

fn absolute(a: Number) -> Number {
    if is_negative(a) {
        negate(a)
    } else {
        a
    }
}

fn sqrt_m1() -> Number {
    power(small(2), 253, 5)
}

/// Whether v is a non-zero square, and then the non-negative root of 1/v.
pub(crate) fn inverse_sqrt(v: Number) -> (bool, Number) {
    let cube = mul(v, mul(v, v));
    let mut r = mul(cube, power(mul(cube, mul(cube, v)), 252, 3));
    if mul(v, mul(r, r)) != ONE {
        r = mul(r, sqrt_m1());
    }
    (mul(v, mul(r, r)) == ONE, absolute(r))
}

pub fn decode(bytes: &[u8]) -> Option<Element> {
    let s = from_bytes(bytes, P);
    let (u1, u2) = (sub(ONE, mul(s, s)), add(ONE, mul(s, s)));
    let v = sub(negate(mul(D, mul(u1, u1))), mul(u2, u2));
    let (is_square, root) = inverse_sqrt(mul(v, mul(u2, u2)));
    let x = absolute(mul(add(s, s), mul(root, u2)));
    let y = mul(u1, invert(u2));
    let is_canonical = to_bytes(s) == bytes && !is_negative(s);
    if is_canonical && is_square && !is_negative(mul(x, y)) && y != ZERO {
        Some([x, y, ONE, mul(x, y)])
    } else {
        None
    }
}

pub fn encode(point: Element) -> Vec<u8> {
    let (mut x, mut y) = (
        mul(point[0], invert(point[2])),
        mul(point[1], invert(point[2])),
    );
    if mul(x, y) == ZERO {
        return to_bytes(ZERO);
    }
    if is_negative(mul(x, y)) {
        (x, y) = (mul(y, sqrt_m1()), mul(x, sqrt_m1()));
    }
    if is_negative(x) {
        y = negate(y);
    }
    to_bytes(inverse_sqrt(mul(add(ONE, y), invert(sub(ONE, y)))).1)
}

pub fn sum(p: Element, q: Element) -> Element {
    let e = add(mul(p[0], q[1]), mul(p[1], q[0]));
    let h = add(mul(p[1], q[1]), mul(p[0], q[0]));
    let (zz, dtt) = (mul(p[2], q[2]), mul(D, mul(p[3], q[3])));
    let (f, g) = (sub(zz, dtt), add(zz, dtt));
    [mul(e, f), mul(g, h), mul(f, g), mul(e, h)]
}

/// `scalar` is little-endian.
pub fn multiply(scalar: &[u8], point: Element) -> Element {
    let mut out = [ZERO, ONE, ONE, ZERO];
    for i in 0..8 * scalar.len() {
        out = sum(out, out);
        if bit(scalar, 8 * scalar.len() - 1 - i) {
            out = sum(out, point);
        }
    }
    out
}

/// The point with y = 4/5 and x even.
pub fn generator() -> Element {
    let y = mul(small(4), invert(small(5)));
    let x = inverse_sqrt(mul(
        add(mul(D, mul(y, y)), ONE),
        invert(sub(mul(y, y), ONE)),
    ))
    .1;
    [x, y, ONE, mul(x, y)]
}
