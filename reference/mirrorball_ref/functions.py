"""The reference's primitives as functions from byte strings to bytes (see docs/conform.md)."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial

from . import ed25519, ristretto255, toolbox
from .box import box_open, unsafe_box_at
from .errors import UsageError
from .jka.parties import Initiator, PreHandshake, Responder
from .jka.profile import KeyPair, handed_value
from .jka.variants import VARIANTS, Variant
from .mlkem import KEMS, Kem
from .strobe import KECCAK, KECCAK_256, META, XOODOO, Permutation, Strobe
from .strobe_lite import StrobeLite
from .unsafe import UnsafeKey
from .x25519 import x25519

MORE = 0x80  # a flag that Strobe itself does not use
STROBE_OPERATIONS = {
    0x02: "ad",
    0x06: "key",
    0x07: "prf",
    0x0A: "send_clr",
    0x0B: "recv_clr",
    0x0E: "send_enc",
    0x0F: "recv_enc",
    0x0C: "send_mac",
    0x0D: "recv_mac",
    0x04: "ratchet",
}


def _permute(permutation: Permutation, state: bytes) -> bytes:
    if len(state) != permutation.state_bytes:
        raise UsageError(f"{permutation.name} has a state of {permutation.state_bytes} bytes")
    return permutation.apply(state)


def _strobe(
    kind: type[Strobe], permutation: Permutation, name: bytes, *operations: bytes, more: int = 0
) -> bytes:
    """Each operation is its flags, then its data. Returns all that they encrypt or squeeze.

    `more` is the flag, if any, that continues the operation before.
    """
    strobe, output = kind(name, permutation), b""
    for operation in operations:
        method = STROBE_OPERATIONS.get(operation[0] & ~(META | more)) if operation else None
        if method is None:
            raise UsageError("an operation starts with Strobe's flags")
        flags, data = operation[0], operation[1:]
        options = {"meta": bool(flags & META)}
        if method == "recv_mac":
            options["unsafe_short_tag"] = True
        if flags & more:
            if method == "recv_mac":
                raise UsageError("a tag is checked whole")
            options["more"] = True
        argument = len(data) if method in ("prf", "send_mac", "ratchet") else data
        result = getattr(strobe, method)(argument, **options)
        output += b"" if result is None or method.endswith("clr") else result
    return output


def _variant(name: bytes) -> Variant:
    if name.decode("latin-1") not in VARIANTS:
        raise UsageError("unknown JKA variant")
    return VARIANTS[name.decode()]


def _jka_p1(name: bytes, s: bytes, e: bytes, peer: bytes, reply: bytes, app1: bytes) -> bytes:
    """The opening, the session key, and the message that carries app1."""
    variant = _variant(name)
    p1 = Initiator(variant, KeyPair.from_bytes(s), peer, PreHandshake(KeyPair.from_bytes(e)))
    opening = p1.open()
    message = p1.finish(reply, app1, handed_t2=handed_value(variant, reply))
    return opening + p1.session_key + message


def _jka_p2(name: bytes, s: bytes, e: bytes, peer: bytes, opening: bytes, message: bytes) -> bytes:
    """The reply, the session key, and app1."""
    p2 = Responder(_variant(name), KeyPair.from_bytes(s), peer, PreHandshake(KeyPair.from_bytes(e)))
    reply = p2.reply(opening)
    app1 = p2.finish(message)
    return reply + p2.session_key + app1


def _length(length: bytes) -> int:
    return int.from_bytes(length[:2], "big")


def _multiply(scalar: bytes, point: bytes) -> bytes:
    return (int.from_bytes(scalar, "little") * ristretto255.decode(point)).encode()


def _kem_functions(kem: Kem) -> dict[str, Callable[..., bytes]]:
    name = kem.name.lower()
    return {
        f"{name}-keygen": lambda seed: kem.key_pair(seed).public,
        f"{name}-encaps": lambda public, randomness: b"".join(kem.encapsulate(public, randomness)),
        f"{name}-decaps": lambda seed, ciphertext: kem.key_pair(seed).decapsulate(ciphertext),
    }


FUNCTIONS: dict[str, Callable[..., bytes]] = {
    "keccak": partial(_permute, KECCAK),
    "xoodoo": partial(_permute, XOODOO),
    "strobe": partial(_strobe, Strobe, KECCAK),
    "strobe-streamed": partial(_strobe, Strobe, KECCAK, more=MORE),
    "strobe-256": partial(_strobe, Strobe, KECCAK_256),
    "strobe-xoodoo": partial(_strobe, Strobe, XOODOO),
    "strobe-lite": partial(_strobe, StrobeLite, XOODOO),
    "x25519": x25519,
    "box": unsafe_box_at,
    "box-open": box_open,
    "ristretto255": _multiply,
    "ed25519-sign": ed25519.sign_attached,
    "ed25519-open": ed25519.open_attached,
    "hash": lambda data, length: toolbox.disco_hash(data, _length(length)),
    "derive-keys": lambda key, length: toolbox.derive_keys(key, _length(length)),
    "protect-integrity": toolbox.protect_integrity,
    "verify-integrity": toolbox.verify_integrity,
    "encrypt": lambda key, nonce, text, ad=None: toolbox.encrypt(key, text, ad, unsafe_nonce=nonce),
    "decrypt": toolbox.decrypt,
    "jka-p1": _jka_p1,
    "jka-p2": _jka_p2,
    **{name: each for kem in KEMS.values() for name, each in _kem_functions(kem).items()},
}


def call(function: str, inputs: Sequence[bytes]) -> bytes:
    if function not in FUNCTIONS:
        raise UsageError(f"the unknown function {function[:40]!r}")
    try:
        inspect.signature(FUNCTIONS[function]).bind(*inputs)
    except TypeError as error:
        raise UsageError(f"{function} does not take {len(inputs)} inputs") from error
    return FUNCTIONS[function](*map(UnsafeKey, inputs))  # a vector's keys may be blank
