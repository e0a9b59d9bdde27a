"""What each flag on a vector tests, and who has been seen to get it wrong."""

NOTES = {
    "altered-tag": "One bit of a tag is flipped. disco-c and IoTDisco accept any transport tag.",
    "altered-ciphertext": "One bit of a ciphertext is flipped.",
    "altered-cleartext": "The peer was given an altered cleartext payload, which must change its "
    "tags. libdisco and disco-rs do not authenticate cleartext.",
    "equivalent-key": "One party is given a cleartext static key with bit 255 set, which X25519 "
    "ignores. Unless its bytes are absorbed, as they are not in libdisco and disco-rs, the "
    "parties disagree on the key.",
    "truncated": "The message is cut short, or too short to hold a tag.",
    "reordered": "An ordered channel is given its second message first.",
    "replayed": "An ordered channel is given one message twice.",
    "after-failure": "A bad tag ends an ordered channel, so even a good message must now fail.",
    "wrong-prologue": "The peer has another prologue.",
    "wrong-psk": "The peer has another psk.",
    "low-order-key": "The peer's ephemeral has low order. Noise allows accepting or refusing it.",
    "longest-message": "A message of exactly 65,535 bytes is legal. disco-c and disco-rs abort or "
    "panic near that limit.",
    "too-long": "A message over 65,535 bytes must be refused.",
    "reserved-nonce": "The nonce 2^64 - 1 is reserved and must be refused (snow #150).",
    "nonce-after-failure": "A failed message must not advance the nonce (noise-c #29).",
    "wide-nonce": "The nonce is 64 bits wide, not 32 (Noise Explorer #1), and big-endian.",
    "nonce-after-rekey": "A rekey must not reset the nonce (dissononce #3).",
    "empty-mac": "An empty tag must be refused. StrobeGo accepts it.",
    "empty-ratchet": "meta_RATCHET(0) is legal, and out-of-order mode needs it. StrobeGo panics.",
    "streamed": "An operation in pieces gives what it does whole, and cannot change its flags.",
    "bad-commitment": "E1 is not the point that P1 committed to.",
    "bad-point": "The point is the identity, or is not the canonical encoding of an element.",
}
