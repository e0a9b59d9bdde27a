"""The functions of mirrorball_ref/functions.py as requests to the C core.

C takes its fixed-size inputs by pointer, so one of another size cannot be put to it at all.
"""

from collections.abc import Sequence

from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.functions import MORE, STROBE_OPERATIONS
from mirrorball_ref.strobe import META
from mirrorball_ref.unsafe import is_blank

from .interface import UnsupportedError
from .requests import Opcode, request

JKA_VARIANTS = (b"P04", b"P06")
_ANY, _KEY, _SCALAR = range(2**32), (32,), range(65)
_JKA = (_ANY, _SCALAR, _SCALAR, _KEY, _KEY, _ANY)
# The sizes that each input may have.
_FUNCTIONS: dict[str, tuple[Opcode, Sequence[Sequence[int]]]] = {
    "keccak": (Opcode.KECCAK, [(200,)]),
    "xoodoo": (Opcode.XOODOO, [(48,)]),
    "x25519": (Opcode.X25519, [_KEY, _KEY]),
    "box": (Opcode.BOX, [_KEY, _KEY, (24,), _ANY]),
    "box-open": (Opcode.BOX_OPEN, [_KEY, _KEY, (24,), _ANY]),
    "ristretto255": (Opcode.RISTRETTO255, [_SCALAR, _KEY]),
    "ed25519-sign": (Opcode.ED25519_SIGN, [_KEY, _ANY]),
    "ed25519-open": (Opcode.ED25519_OPEN, [_KEY, _ANY]),
    "hash": (Opcode.HASH, [_ANY, (2,)]),
    "derive-keys": (Opcode.DERIVE_KEYS, [_ANY, (2,)]),
    "protect-integrity": (Opcode.PROTECT, [_ANY, _ANY]),
    "verify-integrity": (Opcode.VERIFY, [_ANY, _ANY]),
    "encrypt": (Opcode.ENCRYPT, [_ANY, (24,), _ANY]),
    "decrypt": (Opcode.DECRYPT, [_ANY, _ANY]),
    "jka-p1": (Opcode.JKA_P1, _JKA),
    "jka-p2": (Opcode.JKA_P2, _JKA),
}
# The inputs that are secrets or randomness, which the core refuses if they are blank.
_SECRETS = {"jka-p1": (1, 2), "jka-p2": (1, 2), "encrypt": (0, 1)} | dict.fromkeys(
    (
        "box",
        "box-open",
        "ed25519-sign",
        "derive-keys",
        "protect-integrity",
        "verify-integrity",
        "decrypt",
    ),
    (0,),
)
_STROBE_DIALECTS = {
    "strobe": "spec",
    "strobe-streamed": "spec",
    "strobe-xoodoo": "iotdisco",
    "strobe-lite": "lite",
}


def encode_call(function: str, inputs: Sequence[bytes], capacity: int) -> bytes:
    malformed = UnsupportedError(f"inputs to {function} of a kind that C cannot be given")
    if function in _STROBE_DIALECTS:
        extras = META | MORE if function == "strobe-streamed" else META
        if not inputs or any(not x or x[0] & ~extras not in STROBE_OPERATIONS for x in inputs[1:]):
            raise malformed
        dialect = list(DIALECTS).index(_STROBE_DIALECTS[function])
        return request(Opcode.STROBE, bytes([dialect]), *inputs, b"")
    if function == "strobe-256":
        raise UnsupportedError("a form of Strobe that Disco, and so the C core, does not use")
    if function not in _FUNCTIONS:
        raise UnsupportedError(f"the unknown function {function[:40]!r}")
    opcode, sizes = _FUNCTIONS[function]
    fields, ad = list(inputs[: len(sizes)]), inputs[len(sizes) :]
    takes_ad = opcode in (Opcode.ENCRYPT, Opcode.DECRYPT)
    if len(fields) < len(sizes) or len(ad) > takes_ad:
        raise malformed
    if any(len(each) not in allowed for each, allowed in zip(fields, sizes, strict=True)):
        raise malformed
    if any(is_blank(fields[index]) for index in _SECRETS.get(function, ())):
        raise UnsupportedError("a blank key or nonce, which the C core refuses")
    if takes_ad:
        fields.insert(1, b"\1" + ad[0] if ad else b"")
    if opcode in (Opcode.HASH, Opcode.DERIVE_KEYS) and int.from_bytes(fields[1], "big") > capacity:
        raise UnsupportedError("too large for the target's memory")
    if opcode in (Opcode.JKA_P1, Opcode.JKA_P2) and fields[0] not in JKA_VARIANTS:
        raise UnsupportedError("a JKA variant other than P04 and P06, which the C core offers")
    return request(opcode, *fields)
