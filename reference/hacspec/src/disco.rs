//! Disco: a handshake, then transport. Each step takes a party and returns the next one.

use crate::strobe::{self, Kind, Strobe, A, C, I, M, T, TAG};
use crate::x25519::{public_key, x25519};

const MAX_MESSAGE: usize = 65535;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Spec,
    Libdisco,
    DiscoC,
    DiscoRs,
    IotDisco,
    Lite,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Ordered,
    HalfDuplex,
    OutOfOrder,
}

/// Arrays by role have the initiator's first.
#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    PreMessage(usize),
    E,
    S,
    /// For each role, whether its static key is the one used.
    Dh([bool; 2]),
    Psk,
    Payload,
}

#[derive(Clone)]
pub struct Keys {
    pub static_secret: Vec<u8>,
    pub ephemeral_secret: Vec<u8>,
    pub remote_static: Vec<u8>,
    pub psks: Vec<u8>,
}

#[derive(Clone)]
pub struct Handshake {
    dialect: Dialect,
    role: usize,
    tokens: Vec<Token>,
    next: usize,
    keys: Keys,
    remote_ephemeral: Vec<u8>,
    strobe: Strobe,
    is_keyed: bool,
}

pub fn start(
    dialect: Dialect,
    name: &[u8],
    tokens: &[Token],
    role: usize,
    prologue: &[u8],
    keys: Keys,
) -> Handshake {
    let kind = match dialect {
        Dialect::IotDisco => Kind::Xoodoo,
        Dialect::Lite => Kind::Lite,
        _ => Kind::Keccak,
    };
    let protocol = [b"Noise_", name, b"_25519_", strobe::version(kind)].concat();
    let mut state = strobe::ad(strobe::new(kind, &protocol), prologue);
    let mut next = 0;
    for i in 0..tokens.len() {
        if let Token::PreMessage(owner) = tokens[i] {
            let key = if owner == role {
                public_key(&keys.static_secret)
            } else {
                keys.remote_static.clone()
            };
            state = strobe::ad(state, &key);
            next += 1;
        }
    }
    Handshake {
        dialect,
        role,
        tokens: tokens.to_vec(),
        next,
        keys,
        remote_ephemeral: Vec::new(),
        strobe: state,
        is_keyed: false,
    }
}

fn messages_in(tokens: &[Token]) -> usize {
    let mut count = 0;
    for i in 0..tokens.len() {
        count += (tokens[i] == Token::Payload) as usize;
    }
    count
}

pub fn is_complete(h: &Handshake) -> bool {
    h.next == h.tokens.len()
}

fn mix_ephemeral(mut h: Handshake, key: &[u8]) -> Handshake {
    h.strobe = strobe::ad(h.strobe, key);
    if (h.dialect == Dialect::Libdisco && h.tokens.contains(&Token::Psk))
        || (h.dialect == Dialect::DiscoRs && h.tokens[h.next..].contains(&Token::Psk))
    {
        h.strobe = strobe::ad(h.strobe, key);
        h.is_keyed = true;
    }
    h
}

/// EncryptAndHash, or DecryptAndHash if `direction` is I.
fn transfer(mut h: Handshake, direction: u8, data: &[u8]) -> Option<(Handshake, Vec<u8>)> {
    let mut output = data.to_vec();
    if h.is_keyed {
        (h.strobe, output) = if direction == I {
            strobe::open(h.strobe, data)?
        } else {
            strobe::seal(h.strobe, data)
        };
    } else if h.dialect != Dialect::Libdisco && h.dialect != Dialect::DiscoRs {
        h.strobe = strobe::operate(h.strobe, direction | A | T, data).0;
    }
    Some((h, output))
}

/// Turns a payload into a message, or, if `is_reading`, a message into its payload.
pub fn process(mut h: Handshake, is_reading: bool, input: &[u8]) -> Option<(Handshake, Vec<u8>)> {
    let is_our_turn = messages_in(&h.tokens[..h.next]) % 2 == h.role;
    if is_complete(&h) || is_our_turn == is_reading {
        return None;
    }
    let (mut output, mut read) = (Vec::new(), 0);
    for _ in h.next..h.tokens.len() {
        let token = h.tokens[h.next];
        let mut field = Vec::new();
        match token {
            Token::E if is_reading => {
                h.remote_ephemeral = input.get(read..read + 32)?.to_vec();
                h = mix_ephemeral(h, &input[read..read + 32]);
                read += 32;
            }
            Token::E => {
                field = public_key(&h.keys.ephemeral_secret);
                h = mix_ephemeral(h, &field);
            }
            Token::S if is_reading => {
                let end = read + 32 + TAG * h.is_keyed as usize;
                let (next, key) = transfer(h, I, input.get(read..end)?)?;
                (h, read) = (next, end);
                h.keys.remote_static = key;
            }
            Token::S => {
                let key = public_key(&h.keys.static_secret);
                (h, field) = transfer(h, 0, &key)?;
            }
            Token::Dh(is_static) => {
                let own = if is_static[h.role] {
                    &h.keys.static_secret
                } else {
                    &h.keys.ephemeral_secret
                };
                let remote = if is_static[1 - h.role] {
                    &h.keys.remote_static
                } else {
                    &h.remote_ephemeral
                };
                h.strobe = strobe::ad(h.strobe, &x25519(own, remote));
                h.is_keyed = true;
            }
            Token::Psk => {
                h.strobe = strobe::ad(h.strobe, h.keys.psks.get(..32)?);
                h.keys.psks = h.keys.psks[32..].to_vec();
            }
            Token::Payload => (h, field) = transfer(h, is_reading as u8, &input[read..])?,
            Token::PreMessage(_) => return None,
        }
        output.extend_from_slice(&field);
        h.next += 1;
        if token == Token::Payload {
            break;
        }
    }
    if input.len().max(output.len()) > MAX_MESSAGE {
        None
    } else {
        Some((h, output))
    }
}

pub fn handshake_hash(h: &Handshake) -> Vec<u8> {
    strobe::prf(h.strobe.clone(), 32)
}

#[derive(Clone)]
pub struct Transport {
    dialect: Dialect,
    mode: Mode,
    role: usize,
    is_one_way: bool,
    states: [Strobe; 2],
    nonces: [u64; 2],
}

fn ratchet(dialect: Dialect, s: Strobe) -> Strobe {
    let is_long = matches!(
        dialect,
        Dialect::Libdisco | Dialect::DiscoC | Dialect::IotDisco
    );
    strobe::operate(s, C, &vec![0; if is_long { 32 } else { 16 }]).0
}

/// The half of Split() for what `sender` sends.
pub fn direction(dialect: Dialect, s: Strobe, sender: usize) -> Strobe {
    let flags = if dialect == Dialect::DiscoRs {
        A
    } else {
        M | A
    };
    ratchet(
        dialect,
        strobe::operate(s, flags, [b"initiator", b"responder"][sender]).0,
    )
}

pub fn split(h: &Handshake, mode: Mode) -> Transport {
    let mut states = [h.strobe.clone(), h.strobe.clone()];
    for sender in 0..2 {
        if mode != Mode::HalfDuplex || matches!(h.dialect, Dialect::DiscoC | Dialect::IotDisco) {
            states[sender] = direction(h.dialect, h.strobe.clone(), sender);
        }
        if mode == Mode::OutOfOrder {
            states[sender] = strobe::operate(states[sender].clone(), M | C, &[]).0;
        }
    }
    Transport {
        dialect: h.dialect,
        mode,
        role: h.role,
        is_one_way: messages_in(&h.tokens) == 1,
        states,
        nonces: [0; 2],
    }
}

fn state_of(t: &Transport, sender: usize) -> usize {
    if t.mode == Mode::HalfDuplex {
        0
    } else {
        sender
    }
}

/// After a failed read, only an out-of-order channel may be used again.
pub fn carry(
    mut t: Transport,
    is_reading: bool,
    input: &[u8],
    nonce: Option<u64>,
) -> Option<(Transport, Vec<u8>)> {
    let sender = t.role ^ is_reading as usize;
    let index = state_of(&t, sender);
    let mut state = t.states[index].clone();
    if t.mode == Mode::OutOfOrder {
        let n = nonce.unwrap_or(t.nonces[sender]);
        if !is_reading && n < t.nonces[sender] {
            return None;
        }
        t.nonces[sender] = t.nonces[sender].max(n.checked_add(1)?);
        state = strobe::ad(state, &n.to_be_bytes());
    }
    let (state, output) = if is_reading {
        strobe::open(state, input)?
    } else {
        strobe::seal(state, input)
    };
    if t.mode != Mode::OutOfOrder {
        t.states[index] = state;
    }
    let is_too_long = input.len().max(output.len()) > MAX_MESSAGE;
    if is_too_long || (t.is_one_way && sender == 1) {
        None
    } else {
        Some((t, output))
    }
}

pub fn rekey(mut t: Transport, sender: usize) -> Transport {
    let index = state_of(&t, sender);
    t.states[index] = ratchet(t.dialect, t.states[index].clone());
    t
}
