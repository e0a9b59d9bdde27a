"""Runs a stolen Strobe state backwards, through the message that it has just sealed.

ENC overwrites the keystream with the ciphertext, so to undo it takes the plaintext. But a guess can
be tested: the right one leads back to the zeros that the ratchet before the message left.
"""

from dataclasses import replace
from functools import lru_cache
from io import BytesIO

from mirrorball_ref.dialects import Dialect

from .inverses import INVERSES

_ZEROS = 4  # the fewest that any dialect's ratchet leaves, since iotdisco's spans three blocks


@lru_cache(maxsize=64)
def last_byte_sealed(dialect: Dialect, sender: bytes) -> bytes | None:
    """`sender` is a saved Strobe object that has ratcheted, and then sealed a one-byte payload."""
    undo = lru_cache(INVERSES[dialect.permutation.name])
    for guess in (bytes([value]) for value in range(256)):
        state = sender[: dialect.permutation.state_bytes]
        for block in reversed(_blocks(dialect, sender, guess)):
            state = bytes(a ^ b for a, b in zip(undo(state), block, strict=True))
        if not any(state[:_ZEROS]):
            return guess
    return None


def _blocks(dialect: Dialect, sender: bytes, payload: bytes) -> list[bytes]:
    """What sealing adds to the state before each permutation, framing and all."""
    blocks: list[bytes] = []

    def record(state: bytes) -> bytes:
        blocks.append(state)
        return bytes(len(state))

    recording = replace(dialect, permutation=replace(dialect.permutation, apply=record))
    strobe = recording.new_strobe("")
    strobe.load(BytesIO(sender).read)
    strobe.ratchet(dialect.ratchet_bytes)
    blocks.clear()
    strobe.seal(payload)
    return blocks
