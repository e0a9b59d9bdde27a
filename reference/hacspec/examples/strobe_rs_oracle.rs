//! The strobe-rs crate behind `strobe`, `strobe-streamed` and `strobe-256`, as an outside oracle for the tests.

use strobe_rs::{SecParam, Strobe};

fn from_hex(word: &str) -> Vec<u8> {
    let byte = |i: usize| u8::from_str_radix(&word[2 * i..2 * i + 2], 16).expect("hexadecimal");
    (0..word.len() / 2).map(byte).collect()
}

fn main() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let mut words = line.split_whitespace().skip(1);
        let level = match words.next() {
            Some("strobe-256") => SecParam::B256,
            _ => SecParam::B128,
        };
        let mut inputs = words.map(from_hex);
        let mut strobe = Strobe::new(&inputs.next().expect("a name"), level);
        print!("ok ");
        for operation in inputs {
            let (flags, mut data) = (operation[0] & 0x7F, operation[1..].to_vec());
            let more = operation[0] & 0x80 != 0;
            match flags {
                0x02 => strobe.ad(&data, more),
                0x12 => strobe.meta_ad(&data, more),
                0x06 => strobe.key(&data, more),
                0x07 => strobe.prf(&mut data, more),
                0x0A => strobe.send_clr(&data, more),
                0x0B => strobe.recv_clr(&data, more),
                0x0E => strobe.send_enc(&mut data, more),
                0x0F => strobe.recv_enc(&mut data, more),
                0x0C => strobe.send_mac(&mut data, more),
                0x04 => strobe.ratchet(data.len(), more),
                0x14 => strobe.meta_ratchet(data.len(), more),
                _ => panic!("no test sends the flags {flags}"),
            }
            if [0x07, 0x0C, 0x0E, 0x0F].contains(&flags) {
                data.iter().for_each(|byte| print!("{byte:02x}"));
            }
        }
        println!();
    }
}
