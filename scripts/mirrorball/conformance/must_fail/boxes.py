"""Boxes that must not open, and keys that must make none."""

from collections.abc import Iterator

from mirrorball.cases.calls import refused_call
from mirrorball.cases.forgeries import flipped, tag_forgeries
from mirrorball.cases.low_order import low_order_keys
from mirrorball.model.vectors import FunctionVector
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball_ref.box import NONCE_BYTES, unsafe_box_at
from mirrorball_ref.poly1305 import KEY_BYTES as TAG_KEY_BYTES
from mirrorball_ref.poly1305 import TAG_BYTES, poly1305
from mirrorball_ref.salsa20 import hsalsa20, xsalsa20
from mirrorball_ref.x25519 import KEY_BYTES, KeyPair

SENDER, RECIPIENT = KeyPair(fixed_bytes("box sender")), KeyPair(fixed_bytes("box recipient"))
NONCE = fixed_bytes("box nonce", NONCE_BYTES)


def _refused(
    case: str, flag: str, sealed: bytes, nonce: bytes = NONCE, sender: bytes | None = None
) -> FunctionVector:
    keys = (RECIPIENT.private, sender or SENDER.public)
    return refused_call("box-open", case, flag, *keys, nonce, sealed)


def _damaged(size: str, text: bytes) -> Iterator[FunctionVector]:
    sealed = unsafe_box_at(SENDER.private, RECIPIENT.public, NONCE, text)
    for name, forged, flag in tag_forgeries(sealed, TAG_BYTES, TAG_BYTES):
        yield _refused(f"{size}/tag/{name}", flag, forged)
    yield _refused(f"{size}/cut", "truncated", sealed[:-1])
    yield _refused(f"{size}/extended", "extended", sealed + b"\0")
    for index in (0, 15, 16, NONCE_BYTES - 1):  # 16 bytes make the subkey, and the rest are a nonce
        yield _refused(f"{size}/nonce-{index}", "wrong-nonce", sealed, flipped(NONCE, index))
    yield _refused(f"{size}/other-sender", "substituted-key", sealed, sender=RECIPIENT.public)
    for index in range(TAG_BYTES, len(sealed), 16):
        yield _refused(f"{size}/altered-{index}", "altered-ciphertext", flipped(sealed, index))


def _low_order() -> Iterator[FunctionVector]:
    """The shared secret is zero, so anyone can make the box that a careless recipient opens."""
    stream = xsalsa20(hsalsa20(bytes(KEY_BYTES), bytes(16)), NONCE, TAG_KEY_BYTES + 5)
    ciphertext = stream[TAG_KEY_BYTES:]
    sealed = poly1305(stream[:TAG_KEY_BYTES], ciphertext) + ciphertext
    for index, key in enumerate(low_order_keys(KEY_BYTES)):
        case, flag = f"low-order-{index}", "low-order-box"
        yield refused_call("box", case, flag, SENDER.private, key, NONCE, b"text")
        yield _refused(case, flag, sealed, sender=key)


def box_cases() -> Iterator[FunctionVector]:
    yield from _damaged("empty", b"")
    yield from _damaged("full", fixed_bytes("box text", 100))
    yield _refused("cut-to-nothing", "truncated", b"")
    yield from _low_order()
