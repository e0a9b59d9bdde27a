//! SHA-3 and SHAKE (FIPS 202), as ML-KEM uses them.

use crate::permutations::keccak;

pub const SHAKE128_RATE: usize = 168;

/// `suffix` is the function's own bits, followed by the first bit of the padding.
fn sponge(rate: usize, suffix: u8, input: &[u8], length: usize) -> Vec<u8> {
    let mut state = vec![0; 200];
    for i in 0..input.len() {
        state[i % rate] ^= input[i];
        if i % rate == rate - 1 {
            state = keccak(&state);
        }
    }
    state[input.len() % rate] ^= suffix;
    state[rate - 1] ^= 0x80;
    let mut output = Vec::new();
    for i in 0..length {
        if i % rate == 0 {
            state = keccak(&state);
        }
        output.push(state[i % rate]);
    }
    output
}

pub fn sha3_256(input: &[u8]) -> Vec<u8> {
    sponge(136, 0x06, input, 32)
}

pub fn sha3_512(input: &[u8]) -> Vec<u8> {
    sponge(72, 0x06, input, 64)
}

pub fn shake128(input: &[u8], length: usize) -> Vec<u8> {
    sponge(SHAKE128_RATE, 0x1F, input, length)
}

pub fn shake256(input: &[u8], length: usize) -> Vec<u8> {
    sponge(136, 0x1F, input, length)
}
