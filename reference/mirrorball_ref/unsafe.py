"""The protections that a caller can give up, to talk to an existing peer or to study an attack."""

from enum import Flag, auto

from .errors import UsageError


class Unsafe(Flag):
    """What a handshake may do that its specification allows, and that it refuses by default."""

    NOTHING = 0
    WEAK_KEYS = auto()  # blank secrets, and public keys of low order
    CLEARTEXT = auto()  # a payload or a static key that a psk seems to protect, and does not
    FIXED_EPHEMERAL = auto()  # `kem_random`, or an `ephemeral` in no pre-message: it may repeat
    REPLAYS = auto()  # Mode.OUT_OF_ORDER, which accepts them
    NO_TURNS = auto()  # half-duplex in which two messages that cross share a keystream
    EVERYTHING = WEAK_KEYS | CLEARTEXT | FIXED_EPHEMERAL | REPLAYS | NO_TURNS


def unsafe_trust_anyone(_key: bytes, _payload: bytes) -> bool:
    """Lets anyone be the peer, a man in the middle too."""
    return True


class UnsafeKey(bytes):
    """A secret that may be blank, as in a test vector."""


def is_blank(secret: bytes) -> bool:
    """Memory that nobody has written is all 0x00 or all 0xFF."""
    return set(secret) in ({0x00}, {0xFF})


def refuse_blank(secret: bytes, what: str) -> None:
    if is_blank(secret) and not isinstance(secret, UnsafeKey):
        raise UsageError(f"{what} is blank: every byte of it is {secret[0]:#04x}")
