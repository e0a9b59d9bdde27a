"""Calls to Strobe and the toolbox that must fail."""

from collections.abc import Iterator

from mirrorball.cases.calls import damaged_calls, refused_call
from mirrorball.cases.forgeries import PAYLOADS, tag_forgeries
from mirrorball.model.vectors import FunctionVector
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball_ref.functions import call
from mirrorball_ref.strobe import TAG_BYTES
from mirrorball_ref.toolbox import NONCE_BYTES

_SEND_MAC, _RECV_MAC = b"\x0c", b"\x0d"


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
