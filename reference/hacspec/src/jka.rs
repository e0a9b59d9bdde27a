//! The Julia Key Agreement on ristretto255 and Strobe. Arrays by role have P1's first.

use crate::disco::{direction, Dialect};
use crate::modular::{add_mod, from_bytes, times_mod, to_bytes, Number, ORDER};
use crate::ristretto255::{decode, encode, generator, multiply, sum, Element};
use crate::strobe::{self, Kind, Strobe, A, M};

pub struct Party {
    pub variant: Vec<u8>,
    pub static_secret: Vec<u8>,
    pub ephemeral_secret: Vec<u8>,
    pub peer_static: Vec<u8>,
}

fn hash(label: &[u8], data: &[u8], length: usize) -> Vec<u8> {
    let labelled = strobe::operate(
        strobe::new(Kind::Keccak, b"JKA_hash_STROBEv1.0.2"),
        M | A,
        label,
    )
    .0;
    strobe::prf(strobe::ad(labelled, data), length)
}

fn public(secret: &[u8]) -> Vec<u8> {
    encode(multiply(secret, generator()))
}

fn point(bytes: &[u8]) -> Option<Element> {
    if bytes == [0; 32] {
        None
    } else {
        decode(bytes)
    }
}

fn commits(variant: &[u8]) -> bool {
    variant == b"P04" || variant == b"P06" || variant == b"P04-unbound"
}

fn opening(variant: &[u8], e1: &[u8]) -> Vec<u8> {
    if commits(variant) {
        hash(b"h1", e1, 32)
    } else {
        e1.to_vec()
    }
}

/// In the unbound variants, an honest run hands P1 the same t2 that it would have computed.
fn julia(party: &Party, role: usize, ephemerals: [&[u8]; 2]) -> Option<Element> {
    let t1 = from_bytes(&hash(b"t1", ephemerals[0], 64), ORDER);
    let t2 = from_bytes(&hash(b"t2", ephemerals[1], 64), ORDER);
    let t: [Number; 2] = if party.variant.starts_with(b"P06") {
        [t2, t1]
    } else {
        [add_mod(t1, t2, ORDER); 2]
    };
    let own = add_mod(
        times_mod(&party.static_secret, t[role], ORDER),
        from_bytes(&party.ephemeral_secret, ORDER),
        ORDER,
    );
    let theirs = sum(
        multiply(&to_bytes(t[1 - role]), point(&party.peer_static)?),
        point(ephemerals[1 - role])?,
    );
    Some(multiply(&to_bytes(own), theirs))
}

fn key_schedule(party: &Party, role: usize, ephemerals: [&[u8]; 2]) -> Option<Strobe> {
    // For each plain Diffie-Hellman, whether P1's and P2's keys are the static ones.
    let plain: Vec<[bool; 2]> = match party.variant.as_slice() {
        b"P01" => vec![[true, true]],
        b"P02" => vec![[true, false], [false, true]],
        b"P03" => vec![[false, false], [false, true], [true, false]],
        _ => Vec::new(),
    };
    let mut items = vec![party.peer_static.clone(), party.peer_static.clone()];
    items[role] = public(&party.static_secret);
    items.push(opening(&party.variant, ephemerals[0]));
    items.push(ephemerals[1].to_vec());
    if commits(&party.variant) {
        items.push(ephemerals[0].to_vec());
    }
    let transcript_length = items.len();
    for i in 0..plain.len() {
        let own = if plain[i][role] {
            &party.static_secret
        } else {
            &party.ephemeral_secret
        };
        let theirs = if plain[i][1 - role] {
            &party.peer_static
        } else {
            ephemerals[1 - role]
        };
        items.push(encode(multiply(own, point(theirs)?)));
    }
    if plain.is_empty() {
        items.push(encode(julia(party, role, ephemerals)?));
    }
    let name = [
        b"JKA_",
        party.variant.as_slice(),
        b"_ristretto255_STROBEv1.0.2",
    ]
    .concat();
    let mut state = strobe::new(Kind::Keccak, &name);
    for i in 0..items.len() {
        if i >= transcript_length && items[i] == [0; 32] {
            return None;
        }
        state = strobe::ad(state, &items[i]);
    }
    Some(state)
}

/// The opening, the session key, and the message that carries app1.
pub fn p1(party: &Party, reply: &[u8], app1: &[u8]) -> Option<[Vec<u8>; 3]> {
    let e1 = public(&party.ephemeral_secret);
    let state = key_schedule(party, 0, [&e1, reply])?;
    let sealed = strobe::seal(direction(Dialect::Spec, state.clone(), 0), app1).1;
    let message = if commits(&party.variant) {
        [e1.clone(), sealed].concat()
    } else {
        sealed
    };
    Some([
        opening(&party.variant, &e1),
        strobe::prf(state, 32),
        message,
    ])
}

/// The reply, the session key, and app1.
pub fn p2(party: &Party, opened_with: &[u8], message: &[u8]) -> Option<[Vec<u8>; 3]> {
    let (e1, sealed) = if commits(&party.variant) {
        message.split_at_checked(32)?
    } else {
        (opened_with, message)
    };
    if opening(&party.variant, e1) != opened_with {
        return None;
    }
    let e2 = public(&party.ephemeral_secret);
    let state = key_schedule(party, 1, [e1, &e2])?;
    let app1 = strobe::open(direction(Dialect::Spec, state.clone(), 0), sealed)?.1;
    Some([e2, strobe::prf(state, 32), app1])
}
