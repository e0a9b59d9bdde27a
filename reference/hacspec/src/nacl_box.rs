//! NaCl's box: X25519, XSalsa20 and Poly1305, with the bytes of libsodium's `crypto_box_easy`.

use crate::modular::{add_mod, from_bytes, small, times_mod, to_bytes, Number};
use crate::x25519::x25519;

type Matrix = [u32; 16];

const P1305: Number = [u64::MAX - 4, u64::MAX, 3, 0];
const TWO_TO_128: Number = [0, 0, 1, 0];

fn matrix(key: &[u8], middle: &[u8]) -> Matrix {
    let (low, high) = (&key[..16], &key[16..]);
    let bytes = [b"expa", low, b"nd 3", middle, b"2-by", high, b"te k"].concat();
    let mut words = [0; 16];
    for i in 0..64 {
        words[i / 4] |= (bytes[i] as u32) << (8 * (i % 4));
    }
    words
}

/// A round on the columns, and then a transposition, so that the next one is on the rows.
fn round(mut x: Matrix) -> Matrix {
    for column in 0..4 {
        for step in 0..4 {
            let at = |rows_down: usize| (5 * column + 4 * (step + rows_down)) % 16;
            let sum = x[at(0)].wrapping_add(x[at(3)]);
            x[at(1)] ^= sum.rotate_left([7, 9, 13, 18][step]);
        }
    }
    let mut transposed = [0; 16];
    for i in 0..16 {
        transposed[i] = x[4 * (i % 4) + i / 4];
    }
    transposed
}

fn rounds(mut x: Matrix) -> Matrix {
    for _ in 0..20 {
        x = round(x);
    }
    x
}

fn hsalsa20(key: &[u8], data: &[u8]) -> Vec<u8> {
    let x = rounds(matrix(key, data));
    let chosen = [x[0], x[5], x[10], x[15], x[6], x[7], x[8], x[9]];
    chosen.map(u32::to_le_bytes).concat()
}

fn xsalsa20_xor(key: &[u8], nonce: &[u8], data: &[u8]) -> Vec<u8> {
    let subkey = hsalsa20(key, &nonce[..16]);
    let mut out = data.to_vec();
    for block in 0..data.len().div_ceil(64) {
        let middle = [&nonce[16..], &(block as u64).to_le_bytes()].concat();
        let start = matrix(&subkey, &middle);
        let end = rounds(start);
        for i in 0..usize::min(64, data.len() - 64 * block) {
            out[64 * block + i] ^= start[i / 4].wrapping_add(end[i / 4]).to_le_bytes()[i % 4];
        }
    }
    out
}

fn poly1305(key: &[u8], message: &[u8]) -> Vec<u8> {
    let clamp = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF_u128.to_le_bytes();
    let mut r = [0; 16];
    for i in 0..16 {
        r[i] = key[i] & clamp[i];
    }
    let mut sum = small(0);
    for i in 0..message.len().div_ceil(16) {
        let block = &message[16 * i..usize::min(16 * i + 16, message.len())];
        let coefficient = from_bytes(&[block, &[1]].concat(), P1305);
        sum = times_mod(&r, add_mod(sum, coefficient, P1305), P1305);
    }
    let low = from_bytes(&to_bytes(sum), TWO_TO_128);
    let tag = add_mod(low, from_bytes(&key[16..32], TWO_TO_128), TWO_TO_128);
    to_bytes(tag)[..16].to_vec()
}

/// Poly1305's key, and then the data XORed with the keystream. `None` for a key of low order.
fn crypt(secret: &[u8], public: &[u8], nonce: &[u8], data: &[u8]) -> Option<Vec<u8>> {
    let shared = x25519(secret, public);
    if shared == [0; 32] {
        return None;
    }
    let key = hsalsa20(&shared, &[0; 16]);
    Some(xsalsa20_xor(&key, nonce, &[&[0; 32], data].concat()))
}

#[hax_lib::requires(secret.len() == 32 && public.len() == 32 && nonce.len() == 24)]
pub fn seal(secret: &[u8], public: &[u8], nonce: &[u8], text: &[u8]) -> Option<Vec<u8>> {
    let both = crypt(secret, public, nonce, text)?;
    Some([&poly1305(&both[..32], &both[32..]), &both[32..]].concat())
}

#[hax_lib::requires(secret.len() == 32 && public.len() == 32 && nonce.len() == 24)]
pub fn open(secret: &[u8], public: &[u8], nonce: &[u8], sealed: &[u8]) -> Option<Vec<u8>> {
    if sealed.len() < 16 {
        return None;
    }
    let both = crypt(secret, public, nonce, &sealed[16..])?;
    if poly1305(&both[..32], &sealed[16..]) == sealed[..16] {
        Some(both[32..].to_vec())
    } else {
        None
    }
}
