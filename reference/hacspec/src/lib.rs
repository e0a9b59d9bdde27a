//! Disco, ML-KEM and the Julia Key Agreement, specified apart from the Python reference.
//!
//! The code keeps to the hacspec subset of Rust: values in and values out, counted loops, and no
//! `unsafe`. hax itself has not checked or extracted it. Nothing here runs in constant time.

pub mod disco;
pub mod ed25519;
pub mod jka;
pub mod mlkem;
pub mod modular;
pub mod nacl_box;
pub mod permutations;
pub mod ristretto255;
pub mod sha3;
pub mod sha512;
pub mod strobe;
pub mod x25519;
