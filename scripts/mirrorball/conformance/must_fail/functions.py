"""Calls to Strobe and the toolbox that must fail."""

from collections.abc import Iterator

from mirrorball.cases.forgeries import flipped, tag_forgeries
from mirrorball.conformance.format import FunctionVector
from mirrorball.families.noise.vectors.must_fail.conversation import PAYLOADS
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball_ref.functions import call
from mirrorball_ref.strobe import TAG_BYTES
from mirrorball_ref.toolbox import NONCE_BYTES

_SEND_MAC, _RECV_MAC = b"\x0c", b"\x0d"


def refused_call(function: str, case: str, flag: str, *inputs: bytes) -> FunctionVector:
    return FunctionVector(
        function=function, id=f"{function}/{case}", inputs=list(inputs), output=None, flags=[flag]
    )


def damaged_calls(
    function: str, place: str, message: bytes, *earlier_inputs: bytes
) -> Iterator[FunctionVector]:
    """`message` is the last input, and ends with a tag."""
    forged = list(tag_forgeries(message, len(message), TAG_BYTES))
    cases = [(f"tag/{name}", wrong, flag) for name, wrong, flag in forged]
    cases += [
        ("cut", message[:-1], "truncated"),
        ("cut-to-nothing", b"", "truncated"),
        ("extended", message + b"\0", "extended"),
    ]
    if len(message) > TAG_BYTES:
        cases.append(("altered", flipped(message, -TAG_BYTES - 1), "altered-ciphertext"))
    for case, wrong, flag in cases:
        yield refused_call(function, f"{place}/{case}", flag, *earlier_inputs, wrong)


def function_cases() -> Iterator[FunctionVector]:
    for function in ("strobe", "strobe-256", "strobe-xoodoo", "strobe-lite"):
        tag = call(function, [b"vectors", _SEND_MAC + bytes(TAG_BYTES)])
        for name, wrong, flag in tag_forgeries(tag, TAG_BYTES, TAG_BYTES):
            yield refused_call(function, f"tag/{name}", flag, b"vectors", _RECV_MAC + wrong)
    key, nonce = fixed_bytes("toolbox key"), fixed_bytes("toolbox nonce", NONCE_BYTES)
    for size, text in PAYLOADS.items():
        yield from damaged_calls(
            "verify-integrity", size, call("protect-integrity", [key, text]), key
        )
        yield from damaged_calls("decrypt", size, call("encrypt", [key, nonce, text]), key)
