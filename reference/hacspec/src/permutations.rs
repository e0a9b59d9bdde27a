//! Keccak-f\[1600\] (FIPS 202) and Xoodoo\[12\].

fn lane(state: &[u8], index: usize, size: usize) -> u64 {
    let mut value = 0;
    for i in 0..size {
        value |= (state[size * index + i] as u64) << (8 * i);
    }
    value
}

#[hax_lib::requires(state.len() == 200)]
pub fn keccak(state: &[u8]) -> Vec<u8> {
    const RHO: [[u32; 5]; 5] = [
        [0, 36, 3, 41, 18],
        [1, 44, 10, 45, 2],
        [62, 6, 43, 15, 61],
        [28, 55, 25, 21, 56],
        [27, 20, 39, 8, 14],
    ];
    let mut a = [[0u64; 5]; 5];
    for i in 0..25 {
        a[i % 5][i / 5] = lane(state, i, 8);
    }
    let mut lfsr = 1u16;
    for _ in 0..24 {
        let mut c = [0u64; 5];
        for i in 0..25 {
            c[i % 5] ^= a[i % 5][i / 5];
        }
        let mut b = [[0u64; 5]; 5];
        for i in 0..25 {
            let (x, y) = (i % 5, i / 5);
            let theta = a[x][y] ^ c[(x + 4) % 5] ^ c[(x + 1) % 5].rotate_left(1);
            b[y][(2 * x + 3 * y) % 5] = theta.rotate_left(RHO[x][y]);
        }
        for i in 0..25 {
            let (x, y) = (i % 5, i / 5);
            a[x][y] = b[x][y] ^ (!b[(x + 1) % 5][y] & b[(x + 2) % 5][y]);
        }
        for j in 0..7 {
            a[0][0] ^= ((lfsr & 1) as u64) << ((1 << j) - 1);
            lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
        }
    }
    let mut out = Vec::new();
    for i in 0..25 {
        out.extend_from_slice(&a[i % 5][i / 5].to_le_bytes());
    }
    out
}

#[hax_lib::requires(state.len() == 48)]
pub fn xoodoo(state: &[u8]) -> Vec<u8> {
    const CONSTANTS: [u32; 12] = [
        0x58, 0x38, 0x3C0, 0xD0, 0x120, 0x14, 0x60, 0x2C, 0x380, 0xF0, 0x1A0, 0x12,
    ];
    let mut a = [[0u32; 4]; 3];
    for i in 0..12 {
        a[i / 4][i % 4] = lane(state, i, 4) as u32;
    }
    for round in 0..12 {
        let mut b = [[0u32; 4]; 3];
        for x in 0..4 {
            let p = a[0][(x + 3) % 4] ^ a[1][(x + 3) % 4] ^ a[2][(x + 3) % 4];
            let e = p.rotate_left(5) ^ p.rotate_left(14);
            b[0][x] = a[0][x] ^ e;
            b[1][(x + 1) % 4] = a[1][x] ^ e;
            b[2][x] = (a[2][x] ^ e).rotate_left(11);
        }
        b[0][0] ^= CONSTANTS[round];
        for i in 0..12 {
            let (x, y) = (i % 4, i / 4);
            let chi = b[y][x] ^ (!b[(y + 1) % 3][x] & b[(y + 2) % 3][x]);
            a[y][(x + [0, 0, 2][y]) % 4] = chi.rotate_left([0, 1, 8][y]);
        }
    }
    let mut out = Vec::new();
    for i in 0..12 {
        out.extend_from_slice(&a[i / 4][i % 4].to_le_bytes());
    }
    out
}
