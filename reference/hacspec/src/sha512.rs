//! SHA-512 (FIPS 180-4).

/// The first bits of the fractions of the square roots of the first 8 primes.
#[rustfmt::skip]
const FIRST_WORDS: [u64; 8] = [
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
];

/// The same for the cube roots of the first 80.
#[rustfmt::skip]
const ROUND_CONSTANTS: [u64; 80] = [
    0x428A2F98D728AE22, 0x7137449123EF65CD, 0xB5C0FBCFEC4D3B2F, 0xE9B5DBA58189DBBC,
    0x3956C25BF348B538, 0x59F111F1B605D019, 0x923F82A4AF194F9B, 0xAB1C5ED5DA6D8118,
    0xD807AA98A3030242, 0x12835B0145706FBE, 0x243185BE4EE4B28C, 0x550C7DC3D5FFB4E2,
    0x72BE5D74F27B896F, 0x80DEB1FE3B1696B1, 0x9BDC06A725C71235, 0xC19BF174CF692694,
    0xE49B69C19EF14AD2, 0xEFBE4786384F25E3, 0x0FC19DC68B8CD5B5, 0x240CA1CC77AC9C65,
    0x2DE92C6F592B0275, 0x4A7484AA6EA6E483, 0x5CB0A9DCBD41FBD4, 0x76F988DA831153B5,
    0x983E5152EE66DFAB, 0xA831C66D2DB43210, 0xB00327C898FB213F, 0xBF597FC7BEEF0EE4,
    0xC6E00BF33DA88FC2, 0xD5A79147930AA725, 0x06CA6351E003826F, 0x142929670A0E6E70,
    0x27B70A8546D22FFC, 0x2E1B21385C26C926, 0x4D2C6DFC5AC42AED, 0x53380D139D95B3DF,
    0x650A73548BAF63DE, 0x766A0ABB3C77B2A8, 0x81C2C92E47EDAEE6, 0x92722C851482353B,
    0xA2BFE8A14CF10364, 0xA81A664BBC423001, 0xC24B8B70D0F89791, 0xC76C51A30654BE30,
    0xD192E819D6EF5218, 0xD69906245565A910, 0xF40E35855771202A, 0x106AA07032BBD1B8,
    0x19A4C116B8D2D0C8, 0x1E376C085141AB53, 0x2748774CDF8EEB99, 0x34B0BCB5E19B48A8,
    0x391C0CB3C5C95A63, 0x4ED8AA4AE3418ACB, 0x5B9CCA4F7763E373, 0x682E6FF3D6B2B8A3,
    0x748F82EE5DEFB2FC, 0x78A5636F43172F60, 0x84C87814A1F0AB72, 0x8CC702081A6439EC,
    0x90BEFFFA23631E28, 0xA4506CEBDE82BDE9, 0xBEF9A3F7B2C67915, 0xC67178F2E372532B,
    0xCA273ECEEA26619C, 0xD186B8C721C0C207, 0xEADA7DD6CDE0EB1E, 0xF57D4F7FEE6ED178,
    0x06F067AA72176FBA, 0x0A637DC5A2C898A6, 0x113F9804BEF90DAE, 0x1B710B35131C471B,
    0x28DB77F523047D84, 0x32CAAB7B40C72493, 0x3C9EBE0A15C9BEBC, 0x431D67C49C100D4C,
    0x4CC5D4BECB3E42B6, 0x597F299CFC657E2A, 0x5FCB6FAB3AD6FAEC, 0x6C44198C4A475817,
];

fn total(terms: &[u64]) -> u64 {
    let mut out = 0u64;
    for i in 0..terms.len() {
        out = out.wrapping_add(terms[i]);
    }
    out
}

fn schedule(block: &[u8]) -> [u64; 80] {
    let mut w = [0u64; 80];
    for i in 0..128 {
        w[i / 8] = (w[i / 8] << 8) | block[i] as u64;
    }
    for i in 16..80 {
        let (x, y) = (w[i - 15], w[i - 2]);
        let sigma0 = x.rotate_right(1) ^ x.rotate_right(8) ^ (x >> 7);
        let sigma1 = y.rotate_right(19) ^ y.rotate_right(61) ^ (y >> 6);
        w[i] = total(&[sigma1, w[i - 7], sigma0, w[i - 16]]);
    }
    w
}

fn compress(words: [u64; 8], block: &[u8]) -> [u64; 8] {
    let (w, mut state) = (schedule(block), words);
    for i in 0..80 {
        let [a, b, c, d, e, f, g, h] = state;
        let sum0 = a.rotate_right(28) ^ a.rotate_right(34) ^ a.rotate_right(39);
        let sum1 = e.rotate_right(14) ^ e.rotate_right(18) ^ e.rotate_right(41);
        let t1 = total(&[h, sum1, (e & f) ^ (!e & g), ROUND_CONSTANTS[i], w[i]]);
        let t2 = total(&[sum0, (a & b) ^ (a & c) ^ (b & c)]);
        state = [total(&[t1, t2]), a, b, c, total(&[d, t1]), e, f, g];
    }
    for i in 0..8 {
        state[i] = total(&[state[i], words[i]]);
    }
    state
}

pub fn sha512(data: &[u8]) -> Vec<u8> {
    let zeros = vec![0; (239 - data.len() % 128) % 128];
    let bits = (8 * data.len() as u128).to_be_bytes();
    let padded = [data, &[0x80], &zeros, &bits].concat();
    let mut words = FIRST_WORDS;
    for i in 0..padded.len() / 128 {
        words = compress(words, &padded[128 * i..128 * (i + 1)]);
    }
    words.map(u64::to_be_bytes).concat()
}
