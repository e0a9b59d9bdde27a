//! Strobe 1.0.2 at the 128-bit level, and Mirrorball's Strobe Lite.

use crate::permutations::{keccak, xoodoo};

pub const I: u8 = 1;
pub const A: u8 = 2;
pub const C: u8 = 4;
pub const T: u8 = 8;
pub const M: u8 = 16;
pub const TAG: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Keccak,
    Xoodoo,
    Lite,
}

#[derive(Clone)]
pub struct Strobe {
    kind: Kind,
    state: Vec<u8>,
    position: usize,
    begin: u8,
    first_direction: Option<u8>,
}

pub fn version(kind: Kind) -> &'static [u8] {
    match kind {
        Kind::Lite => b"STROBEliteMBv1",
        _ => b"STROBEv1.0.2",
    }
}

fn rate(kind: Kind) -> usize {
    match kind {
        Kind::Keccak => 166,
        Kind::Xoodoo => 14,
        Kind::Lite => 15,
    }
}

fn permute(mut s: Strobe) -> Strobe {
    s.state = if s.kind == Kind::Keccak {
        keccak(&s.state)
    } else {
        xoodoo(&s.state)
    };
    s.position = 0;
    s.begin = 0;
    s
}

fn run_f(mut s: Strobe) -> Strobe {
    if s.kind == Kind::Lite {
        s.state[15] ^= 0x40;
    } else {
        s.state[s.position] ^= s.begin;
        s.state[s.position + 1] ^= 0x04;
        s.state[rate(s.kind) + 1] ^= 0x80;
    }
    permute(s)
}

fn duplex(mut s: Strobe, flags: u8, data: &[u8]) -> (Strobe, Vec<u8>) {
    let encrypts = flags & (I | C | T) == C | T;
    let overwrites = flags & C != 0 && !encrypts;
    let mut output = Vec::new();
    for i in 0..data.len() {
        let sum = s.state[s.position] ^ data[i];
        output.push(if flags & C != 0 { sum } else { data[i] });
        s.state[s.position] = if overwrites { data[i] } else { sum };
        s.position += 1;
        if s.position == rate(s.kind) {
            s = run_f(s);
        }
    }
    (s, output)
}

fn begin(mut s: Strobe, mut flags: u8) -> Strobe {
    if flags & T != 0 {
        let first = s.first_direction.unwrap_or(flags & I);
        s.first_direction = Some(first);
        flags ^= first;
    }
    if s.kind == Kind::Lite {
        s.state[s.position] ^= 0x01;
        s.state[15] ^= 0x80 | flags;
        return permute(s);
    }
    let previous = s.begin;
    s.begin = s.position as u8 + 1;
    s = duplex(s, 0, &[previous, flags]).0;
    if flags & C != 0 && s.position != 0 {
        s = run_f(s);
    }
    s
}

/// PRF, a sent MAC and RATCHET take as many zeros as they should process. A received MAC is
/// right if its output is all zeros.
#[hax_lib::requires(flags < 32)]
pub fn operate(s: Strobe, flags: u8, data: &[u8]) -> (Strobe, Vec<u8>) {
    let mut s = begin(s, flags);
    if s.kind == Kind::Lite && flags & !M == C {
        for i in 0..16 {
            s.state[i] = 0;
        }
        return (s, Vec::new());
    }
    duplex(s, flags, data)
}

pub fn new(kind: Kind, name: &[u8]) -> Strobe {
    let mut state = if kind == Kind::Lite {
        vec![0; 16]
    } else {
        vec![1, rate(kind) as u8 + 2, 1, 0, 1, 96]
    };
    state.extend_from_slice(version(kind));
    state.resize(if kind == Kind::Keccak { 200 } else { 48 }, 0);
    let s = Strobe {
        kind,
        state,
        position: 0,
        begin: 0,
        first_direction: None,
    };
    operate(if kind == Kind::Lite { s } else { permute(s) }, M | A, name).0
}

pub fn ad(s: Strobe, data: &[u8]) -> Strobe {
    operate(s, A, data).0
}

pub fn prf(s: Strobe, length: usize) -> Vec<u8> {
    operate(s, I | A | C, &vec![0; length]).1
}

pub fn verify(s: Strobe, flags: u8, tag: &[u8]) -> Option<Strobe> {
    let (s, difference) = operate(s, flags, tag);
    if !tag.is_empty() && difference == vec![0; tag.len()] {
        Some(s)
    } else {
        None
    }
}

pub fn seal(s: Strobe, plaintext: &[u8]) -> (Strobe, Vec<u8>) {
    let (s, ciphertext) = operate(s, A | C | T, plaintext);
    let (s, tag) = operate(s, C | T, &[0; TAG]);
    (s, [ciphertext, tag].concat())
}

pub fn open(s: Strobe, sealed: &[u8]) -> Option<(Strobe, Vec<u8>)> {
    let length = sealed.len().checked_sub(TAG)?;
    let (s, plaintext) = operate(s, I | A | C | T, &sealed[..length]);
    Some((verify(s, I | C | T, &sealed[length..])?, plaintext))
}
