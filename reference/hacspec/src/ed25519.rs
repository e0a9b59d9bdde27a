//! Ed25519 (RFC 8032), with the signature followed by the text. Verification multiplies by the
//! cofactor, and refuses a key or an R that has small order or is not canonical.

use crate::modular::{
    add, add_mod, bit, from_bytes, invert, mul, small, sub, times_mod, to_bytes, Number, ORDER, P,
};
use crate::ristretto255::{generator, inverse_sqrt, multiply, negate, sum, Element, D};
use crate::sha512::sha512;

fn encode(point: Element) -> Vec<u8> {
    let inverse = invert(point[2]);
    let mut y = mul(point[1], inverse);
    y[3] |= mul(point[0], inverse)[0] << 63;
    to_bytes(y)
}

fn times_cofactor(point: Element) -> Vec<u8> {
    encode(multiply(&[8], point))
}

fn decode(bytes: &[u8]) -> Option<Element> {
    let one = small(1);
    let y = from_bytes(&[&bytes[..31], &[bytes[31] & 127]].concat(), P);
    let (u, v) = (sub(mul(y, y), one), add(mul(D, mul(y, y)), one));
    let (is_square, even) = inverse_sqrt(mul(v, invert(u)));
    let x = if bit(bytes, 255) { negate(even) } else { even };
    let point = [x, y, one, mul(x, y)];
    if is_square && encode(point) == bytes && times_cofactor(point) != to_bytes(one) {
        Some(point)
    } else {
        None
    }
}

fn hash_to_scalar(parts: &[&[u8]]) -> Number {
    from_bytes(&sha512(&parts.concat()), ORDER)
}

pub fn sign(seed: &[u8], text: &[u8]) -> Option<Vec<u8>> {
    if seed.len() != 32 {
        return None;
    }
    let mut digest = sha512(seed);
    digest[0] &= 248;
    digest[31] = (digest[31] & 127) | 64;
    let (scalar, prefix) = (&digest[..32], &digest[32..]);
    let key = encode(multiply(scalar, generator()));
    let nonce = hash_to_scalar(&[prefix, text]);
    let r = encode(multiply(&to_bytes(nonce), generator()));
    let k = hash_to_scalar(&[&r, &key, text]);
    let s = add_mod(nonce, times_mod(scalar, k, ORDER), ORDER);
    Some([&r, &to_bytes(s), text].concat())
}

pub fn open(key: &[u8], message: &[u8]) -> Option<Vec<u8>> {
    if key.len() != 32 || message.len() < 64 {
        return None;
    }
    let (r, s, text) = (&message[..32], &message[32..64], &message[64..]);
    let k = to_bytes(hash_to_scalar(&[r, key, text]));
    let left = multiply(s, generator());
    let right = sum(decode(r)?, multiply(&k, decode(key)?));
    if to_bytes(from_bytes(s, ORDER)) == s && times_cofactor(left) == times_cofactor(right) {
        Some(text.to_vec())
    } else {
        None
    }
}
