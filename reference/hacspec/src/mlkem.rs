//! ML-KEM (FIPS 203). A private key is its seed, d and then z.
//!
//! The transform is written as the sums that define it (section 4.3), with no butterflies.

use crate::sha3::{sha3_256, sha3_512, shake128, shake256, SHAKE128_RATE};

const Q: u32 = 3329;
const INVERSE_OF_128: u32 = 3303;
pub const SEED: usize = 64;
pub const RANDOMNESS: usize = 32;

type Polynomial = [u32; 256];

#[derive(Clone, Copy)]
pub struct Kem {
    pub name: &'static str,
    k: usize,
    eta1: usize,
    du: usize,
    dv: usize,
}

#[rustfmt::skip]
pub const KEMS: [Kem; 3] = [
    Kem { name: "MLKEM512", k: 2, eta1: 3, du: 10, dv: 4 },
    Kem { name: "MLKEM768", k: 3, eta1: 2, du: 10, dv: 4 },
    Kem { name: "MLKEM1024", k: 4, eta1: 2, du: 11, dv: 5 },
];

pub fn public_length(kem: Kem) -> usize {
    384 * kem.k + 32
}

pub fn ciphertext_length(kem: Kem) -> usize {
    32 * (kem.du * kem.k + kem.dv)
}

/// The powers of 17, which has order 256.
fn powers() -> [u32; 256] {
    let mut powers = [1; 256];
    for i in 1..256 {
        powers[i] = powers[i - 1] * 17 % Q;
    }
    powers
}

/// Pair `i` of a transformed polynomial is its remainder modulo X^2 - 17^exponent(i).
fn exponent(i: usize) -> usize {
    (i as u8).reverse_bits() as usize + 1
}

fn transform(f: Polynomial) -> Polynomial {
    let (powers, mut out) = (powers(), [0; 256]);
    for i in 0..256 {
        for j in 0..128 {
            out[i] += f[2 * j + i % 2] * powers[exponent(i / 2) * j % 256];
        }
        out[i] %= Q;
    }
    out
}

fn transform_back(f: Polynomial) -> Polynomial {
    let (powers, mut out) = (powers(), [0; 256]);
    for j in 0..256 {
        for i in 0..128 {
            out[j] += f[2 * i + j % 2] * powers[(256 - exponent(i)) * (j / 2) % 256];
        }
        out[j] = out[j] % Q * INVERSE_OF_128 % Q;
    }
    out
}

fn add(mut f: Polynomial, g: Polynomial) -> Polynomial {
    for i in 0..256 {
        f[i] = (f[i] + g[i]) % Q;
    }
    f
}

/// Of two transformed polynomials.
fn multiply(f: Polynomial, g: Polynomial) -> Polynomial {
    let (powers, mut out) = (powers(), [0; 256]);
    for i in 0..128 {
        let (low, high) = (2 * i, 2 * i + 1);
        out[low] = (f[low] * g[low] + f[high] * g[high] % Q * powers[exponent(i)]) % Q;
        out[high] = (f[low] * g[high] + f[high] * g[low]) % Q;
    }
    out
}

/// The number at `index`, when the bytes are numbers of `width` bits.
fn number(bytes: &[u8], width: usize, index: usize) -> u32 {
    let mut value = 0;
    for i in 0..width {
        let place = width * index + i;
        value |= ((bytes[place / 8] >> (place % 8)) as u32 & 1) << i;
    }
    value
}

/// Rounds each coefficient to `width` bits, unless that is all 12.
fn pack(f: Polynomial, width: usize) -> Vec<u8> {
    let mut bytes = vec![0; 32 * width];
    for place in 0..256 * width {
        let x = f[place / width];
        let rounded = ((x << (width + 1)) + Q) / (2 * Q);
        let value = if width == 12 { x } else { rounded };
        bytes[place / 8] |= ((value >> (place % width)) as u8 & 1) << (place % 8);
    }
    bytes
}

/// Undoes `pack` as nearly as it can be, for the polynomial at `index` of a vector.
fn unpack(bytes: &[u8], width: usize, index: usize) -> Polynomial {
    let mut f = [0; 256];
    for i in 0..256 {
        let y = number(bytes, width, 256 * index + i);
        let widened = (2 * Q * y + (1 << width)) >> (width + 1);
        f[i] = if width == 12 { y % Q } else { widened };
    }
    f
}

/// The loop is counted. Appendix B allows that from 280 rounds of three bytes, which is five blocks.
fn matrix_entry(rho: &[u8], row: usize, column: usize) -> Polynomial {
    let seed = [rho, &[column as u8, row as u8]].concat();
    let stream = shake128(&seed, 5 * SHAKE128_RATE);
    let (mut f, mut found) = ([0; 256], 0);
    for i in 0..2 * 280 {
        let candidate = number(&stream, 12, i);
        if candidate < Q && found < 256 {
            f[found] = candidate;
            found += 1;
        }
    }
    assert!(found == 256);
    f
}

fn noise(seed: &[u8], counter: usize, eta: usize) -> Polynomial {
    let stream = shake256(&[seed, &[counter as u8]].concat(), 64 * eta);
    let mut f = [0; 256];
    for i in 0..256 {
        let (x, y) = (number(&stream, eta, 2 * i), number(&stream, eta, 2 * i + 1));
        f[i] = (Q + x.count_ones() - y.count_ones()) % Q;
    }
    f
}

/// The transform of the first `k` polynomials of noise from a seed: s, or y.
fn secret_vector(kem: Kem, seed: &[u8]) -> Vec<Polynomial> {
    let mut vector = Vec::new();
    for i in 0..kem.k {
        vector.push(transform(noise(seed, i, kem.eta1)));
    }
    vector
}

fn rho_and_sigma(kem: Kem, seed: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let both = sha3_512(&[&seed[..32], &[kem.k as u8]].concat());
    (both[..32].to_vec(), both[32..].to_vec())
}

pub fn public_key(kem: Kem, seed: &[u8]) -> Option<Vec<u8>> {
    if seed.len() != SEED {
        return None;
    }
    let (rho, sigma) = rho_and_sigma(kem, seed);
    let (s, mut public) = (secret_vector(kem, &sigma), Vec::new());
    for i in 0..kem.k {
        let mut t = transform(noise(&sigma, kem.k + i, kem.eta1));
        for j in 0..kem.k {
            t = add(t, multiply(matrix_entry(&rho, i, j), s[j]));
        }
        public.extend_from_slice(&pack(t, 12));
    }
    Some([public, rho].concat())
}

/// Section 7.2.
pub fn is_public_key(kem: Kem, public: &[u8]) -> bool {
    let mut is_sound = public.len() == public_length(kem);
    for i in 0..256 * kem.k {
        is_sound = is_sound && number(public, 12, i) < Q;
    }
    is_sound
}

/// The ciphertext and the secret that a message gives.
fn encrypt(kem: Kem, public: &[u8], message: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let both = sha3_512(&[message, &sha3_256(public)].concat());
    let (secret, coins, rho) = (&both[..32], &both[32..], &public[384 * kem.k..]);
    let (y, mut ciphertext, mut v) = (secret_vector(kem, coins), Vec::new(), [0; 256]);
    for i in 0..kem.k {
        let mut u = [0; 256];
        for j in 0..kem.k {
            u = add(u, multiply(matrix_entry(rho, j, i), y[j]));
        }
        u = add(transform_back(u), noise(coins, kem.k + i, 2));
        ciphertext.extend_from_slice(&pack(u, kem.du));
        v = add(v, multiply(unpack(public, 12, i), y[i]));
    }
    v = add(transform_back(v), noise(coins, 2 * kem.k, 2));
    ciphertext.extend_from_slice(&pack(add(v, unpack(message, 1, 0)), kem.dv));
    (ciphertext, secret.to_vec())
}

/// The ciphertext, and the secret.
pub fn encapsulate(kem: Kem, public: &[u8], randomness: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    if is_public_key(kem, public) && randomness.len() == RANDOMNESS {
        Some(encrypt(kem, public, randomness))
    } else {
        None
    }
}

/// Only a wrong length is refused. Any other wrong ciphertext gives another secret.
pub fn decapsulate(kem: Kem, seed: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
    let public = public_key(kem, seed)?;
    if ciphertext.len() != ciphertext_length(kem) {
        return None;
    }
    let (s, mut product) = (secret_vector(kem, &rho_and_sigma(kem, seed).1), [0; 256]);
    for i in 0..kem.k {
        let u = transform(unpack(ciphertext, kem.du, i));
        product = add(product, multiply(s[i], u));
    }
    let mask = transform_back(product);
    let mut w = unpack(&ciphertext[32 * kem.du * kem.k..], kem.dv, 0);
    for i in 0..256 {
        w[i] = (w[i] + Q - mask[i]) % Q;
    }
    let (again, secret) = encrypt(kem, &public, &pack(w, 1));
    let rejection = shake256(&[&seed[32..], ciphertext].concat(), 32);
    Some(if again == ciphertext {
        secret
    } else {
        rejection
    })
}
