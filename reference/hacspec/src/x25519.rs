//! X25519 (RFC 7748).

use crate::modular::{add, bit, from_bytes, invert, mul, small, sub, to_bytes, Number, P};

type Point = (Number, Number);

fn double((x, z): Point) -> Point {
    let (aa, bb) = (mul(add(x, z), add(x, z)), mul(sub(x, z), sub(x, z)));
    let e = sub(aa, bb);
    (mul(aa, bb), mul(e, add(aa, mul(small(121665), e))))
}

/// The sum of two points whose difference has the coordinate `u`.
fn sum((x2, z2): Point, (x3, z3): Point, u: Number) -> Point {
    let (da, cb) = (mul(sub(x3, z3), add(x2, z2)), mul(add(x3, z3), sub(x2, z2)));
    (
        mul(add(da, cb), add(da, cb)),
        mul(u, mul(sub(da, cb), sub(da, cb))),
    )
}

#[hax_lib::requires(scalar.len() == 32 && point.len() == 32)]
pub fn x25519(scalar: &[u8], point: &[u8]) -> Vec<u8> {
    let mut masked = point.to_vec();
    masked[31] &= 0x7F;
    let u = from_bytes(&masked, P);
    let (mut low, mut high) = ((small(1), small(0)), (u, small(1)));
    for i in 0..255 {
        let place = 254 - i;
        (low, high) = if place == 254 || (place >= 3 && bit(scalar, place)) {
            (sum(low, high, u), double(high))
        } else {
            (double(low), sum(low, high, u))
        };
    }
    to_bytes(mul(low.0, invert(low.1)))
}

pub fn public_key(secret: &[u8]) -> Vec<u8> {
    x25519(secret, &to_bytes(small(9)))
}
