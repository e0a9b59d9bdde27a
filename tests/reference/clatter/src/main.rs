//! An adapter (docs/conform.md) for clatter's PQNoise, with ChaChaPoly and SHA256, in ordered mode.

use std::cell::RefCell;
use std::collections::VecDeque;

use clatter::bytearray::ByteArray;
use clatter::crypto::cipher::ChaChaPoly;
use clatter::crypto::hash::Sha256;
use clatter::crypto::kem::rust_crypto_ml_kem::{MlKem1024, MlKem512, MlKem768};
use clatter::handshakepattern::{self as patterns, HandshakePattern};
use clatter::rand_core::{self, impls, CryptoRng, RngCore};
use clatter::traits::Kem;
use clatter::transportstate::TransportState;
use clatter::{Handshaker, PqHandshakeCore};

thread_local!(static RANDOM: RefCell<VecDeque<u8>> = RefCell::default());

/// clatter makes its own generator, so this one hands out the bytes of RANDOM.
#[derive(Clone, Default)]
struct Given;

impl RngCore for Given {
    fn fill_bytes(&mut self, out: &mut [u8]) {
        RANDOM.with_borrow_mut(|bytes| out.fill_with(|| bytes.pop_front().expect("randomness")));
    }
    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), rand_core::Error> {
        self.fill_bytes(out);
        Ok(())
    }
    fn next_u32(&mut self) -> u32 {
        impls::next_u32_via_fill(self)
    }
    fn next_u64(&mut self) -> u64 {
        impls::next_u64_via_fill(self)
    }
}
impl CryptoRng for Given {}

/// Performs a verb on its bytes. `None` is a refusal.
type Session = Box<dyn FnMut(&str, &[u8]) -> Option<Vec<u8>>>;

fn bytes(word: &str) -> Vec<u8> {
    hex::decode(word.trim_matches('-')).expect("hexadecimal")
}

/// It is given the name that was asked for, since clatter's own name for pqKN is "pqNK".
fn pattern(name: &str) -> Option<HandshakePattern> {
    let mut parts = name.split("psk").map(|part| part.trim_end_matches('+'));
    let base = match parts.next()? {
        "pqNN" => patterns::noise_pqnn(),
        "pqNK" => patterns::noise_pqnk(),
        "pqNX" => patterns::noise_pqnx(),
        "pqXN" => patterns::noise_pqxn(),
        "pqXK" => patterns::noise_pqxk(),
        "pqXX" => patterns::noise_pqxx(),
        "pqKN" => patterns::noise_pqkn(),
        "pqKK" => patterns::noise_pqkk(),
        "pqKX" => patterns::noise_pqkx(),
        "pqIN" => patterns::noise_pqin(),
        "pqIK" => patterns::noise_pqik(),
        "pqIX" => patterns::noise_pqix(),
        _ => return None,
    };
    let psks: Vec<usize> = parts.map(|place| place.parse().expect("a place")).collect();
    Some(base.add_psks(&psks, name.to_owned().leak()))
}

fn session<K: Kem + 'static>(pattern: HandshakePattern, words: &[&str], random: &str) -> Session {
    let [prologue, seed, remote, psks] = [5, 6, 8, 9].map(|i| bytes(words[i]));
    RANDOM.set([seed.clone(), bytes(random)].concat().into());
    let own = (!seed.is_empty()).then(|| K::genkey_rng(&mut Given).expect("a key pair"));
    let remote = (!remote.is_empty()).then(|| K::PubKey::from_slice(&remote));
    let is_initiator = words[3] == "initiator";
    let mut handshake: PqHandshakeCore<K, K, ChaChaPoly, Sha256, Given> =
        PqHandshakeCore::new(pattern, &prologue, is_initiator, own, None, remote, None)
            .expect("a handshake");
    psks.chunks(32).for_each(|psk| handshake.push_psk(psk));
    let mut transport: Option<TransportState<ChaChaPoly, Sha256>> = None;
    Box::new(move |verb, input| {
        let mut out = vec![0; 70_000];
        let length = match (verb, &mut transport) {
            ("send", None) => handshake.write_message(input, &mut out).ok()?,
            ("receive", None) => handshake.read_message(input, &mut out).ok()?,
            ("send", Some(channel)) => channel.send(input, &mut out).ok()?,
            ("receive", Some(channel)) => channel.receive(input, &mut out).ok()?,
            ("hash", Some(channel)) => return Some(channel.get_handshake_hash().to_vec()),
            _ => return None,
        };
        if transport.is_none() && handshake.is_finished() {
            transport = handshake.clone().finalize().ok();
        }
        Some(out[..length].to_vec())
    })
}

fn start(words: &[&str]) -> Option<Session> {
    let option = |name| words.iter().find_map(|word| word.strip_prefix(name));
    let (pattern, random) = (pattern(words[1])?, option("kem-random=")?);
    match (words[0], words[4], option("kem=")?) {
        ("25519_ChaChaPoly_SHA256", "ordered", kem) => Some(match kem {
            "MLKEM512" => session::<MlKem512>(pattern, words, random),
            "MLKEM768" => session::<MlKem768>(pattern, words, random),
            _ => session::<MlKem1024>(pattern, words, random),
        }),
        _ => None,
    }
}

fn main() {
    let mut current = None;
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let reply = match words[..] {
            ["call", "has-kem"] => Some(Some(Vec::new())),
            ["start", ..] => {
                current = start(&words[1..]);
                current.as_ref().map(|_| Some(Vec::new()))
            }
            [verb @ ("send" | "receive" | "hash"), ..] => current
                .as_mut()
                .map(|perform| perform(verb, &bytes(words.get(1).unwrap_or(&"-")))),
            _ => None,
        };
        match reply {
            Some(Some(output)) => println!("ok {}", hex::encode(output)),
            Some(None) => println!("error"),
            None => println!("unsupported"),
        }
    }
}
