//! Arithmetic modulo p = 2^255 - 19 and modulo the group's order, on four 64-bit words.

/// Little-endian. Every function returns a reduced number if it is given reduced ones.
pub type Number = [u64; 4];

pub const P: Number = [u64::MAX - 18, u64::MAX, u64::MAX, u64::MAX >> 1];
pub const ORDER: Number = [0x5812631A5CF5D3ED, 0x14DEF9DEA2F79CD6, 0, 1 << 60];

pub fn small(n: u64) -> Number {
    [n, 0, 0, 0]
}

/// a - b modulo 2^256, and whether it wrapped.
fn difference(a: Number, b: Number) -> (Number, bool) {
    let mut out = [0; 4];
    let mut borrow = 0i128;
    for i in 0..4 {
        let word = a[i] as i128 - b[i] as i128 + borrow;
        out[i] = word as u64;
        borrow = word >> 64;
    }
    (out, borrow != 0)
}

pub fn sub_mod(a: Number, b: Number, modulus: Number) -> Number {
    let (out, wrapped) = difference(a, b);
    if wrapped {
        difference(modulus, difference(b, a).0).0
    } else {
        out
    }
}

pub fn add_mod(a: Number, b: Number, modulus: Number) -> Number {
    sub_mod(a, difference(modulus, b).0, modulus)
}

pub fn bit(bytes: &[u8], index: usize) -> bool {
    (bytes[index / 8] >> (index % 8)) & 1 == 1
}

/// A little-endian number of any length, times a, by doubling and adding.
pub fn times_mod(bytes: &[u8], a: Number, modulus: Number) -> Number {
    let mut out = small(0);
    for i in 0..8 * bytes.len() {
        out = add_mod(out, out, modulus);
        if bit(bytes, 8 * bytes.len() - 1 - i) {
            out = add_mod(out, a, modulus);
        }
    }
    out
}

pub fn from_bytes(bytes: &[u8], modulus: Number) -> Number {
    times_mod(bytes, small(1), modulus)
}

pub fn to_bytes(a: Number) -> Vec<u8> {
    [
        a[0].to_le_bytes(),
        a[1].to_le_bytes(),
        a[2].to_le_bytes(),
        a[3].to_le_bytes(),
    ]
    .concat()
}

pub fn add(a: Number, b: Number) -> Number {
    add_mod(a, b, P)
}

pub fn sub(a: Number, b: Number) -> Number {
    sub_mod(a, b, P)
}

pub fn mul(a: Number, b: Number) -> Number {
    // Each column stays far below 2^128, since products are added a half at a time.
    let mut columns = [0u128; 4];
    for k in 0..16 {
        let product = a[k / 4] as u128 * b[k % 4] as u128;
        for half in 0..2 {
            let place = k / 4 + k % 4 + half;
            let weight = if place < 4 { 1 } else { 38 }; // 2^256 = 38
            columns[place % 4] += weight * ((product >> (64 * half)) as u64 as u128);
        }
    }
    for _ in 0..3 {
        for i in 0..3 {
            columns[i + 1] += columns[i] >> 64;
            columns[i] &= u64::MAX as u128;
        }
        columns[0] += 19 * (columns[3] >> 63);
        columns[3] &= (u64::MAX >> 1) as u128;
    }
    let out = [
        columns[0] as u64,
        columns[1] as u64,
        columns[2] as u64,
        columns[3] as u64,
    ];
    let (reduced, was_below) = difference(out, P);
    if was_below {
        out
    } else {
        reduced
    }
}

/// a^(2^bits - minus).
pub fn power(a: Number, bits: usize, minus: u64) -> Number {
    let mut out = small(1);
    for i in 0..bits {
        let place = bits - 1 - i;
        out = mul(out, out);
        if place >= 64 || ((minus - 1) >> place) & 1 == 0 {
            out = mul(out, a);
        }
    }
    out
}

pub fn invert(a: Number) -> Number {
    power(a, 255, 21)
}
