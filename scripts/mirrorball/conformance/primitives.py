"""Vectors for the permutations, Strobe, the toolbox, boxes, and each JKA party alone."""

from collections.abc import Iterator

from mirrorball.families.agreement.vectors.must_fail import honest_run, identity_secret_cases
from mirrorball.families.agreement.vectors.sessions import generate_jka_vector
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.functions import MORE, STROBE_OPERATIONS, call
from mirrorball_ref.jka.variants import VARIANTS, Variant
from mirrorball_ref.ristretto255 import P
from mirrorball_ref.strobe import KECCAK, KECCAK_256, META, XOODOO
from mirrorball_ref.strobe_lite import DATA_BYTES
from mirrorball_ref.toolbox import MIN_KEY_BYTES

from .format import FunctionVector
from .must_fail.boxes import NONCE, RECIPIENT, SENDER, box_cases

_RECV_MAC, _SEND_MAC, _PRF, _RATCHET = 0x0D, 0x0C, 0x07, 0x04


def _vector(function: str, case: str, *inputs: bytes, flag: str | None = None) -> FunctionVector:
    try:
        output = call(function, inputs)
    except (RejectedError, UsageError):
        output = None
    flags = {"flags": [flag]} if flag else {}
    head = {"function": function, "id": f"{function}/{case}"}
    return FunctionVector.model_validate({**head, "inputs": inputs, "output": output, **flags})


def primitive_vectors() -> Iterator[FunctionVector]:
    for function, size in (("keccak", KECCAK.state_bytes), ("xoodoo", XOODOO.state_bytes)):
        yield _vector(function, "zeros", bytes(size))
        yield _vector(function, "ones", b"\xff" * size)
        yield _vector(function, "counting", bytes(range(size)))
    for function, rate in (
        ("strobe", KECCAK.rate),
        ("strobe-256", KECCAK_256.rate),
        ("strobe-xoodoo", XOODOO.rate),
        ("strobe-lite", DATA_BYTES),
    ):
        yield from _strobe_vectors(function, rate)
    yield from _streamed_vectors()
    yield from _toolbox_vectors()
    yield from _box_vectors()
    for variant in VARIANTS.values():
        yield from _jka_vectors(variant)


def _strobe_vectors(function: str, rate: int) -> Iterator[FunctionVector]:
    squeeze = bytes([_PRF]) + bytes(32)
    for length in (0, 1, rate - 3, rate - 2, rate - 1, rate, rate + 1):
        operations = [
            bytes([flags | meta]) + fixed_bytes(f"strobe {flags}", length)
            for meta in (0, META)
            for flags in STROBE_OPERATIONS
            if flags != _RECV_MAC and (length or flags != _RATCHET)
        ]
        yield _vector(function, f"every-operation-{length}", b"vectors", *operations, squeeze)
    tag = call(function, [b"vectors", bytes([_SEND_MAC]) + bytes(16)])
    yield _vector(function, "good-mac", b"vectors", bytes([_RECV_MAC]) + tag, squeeze)
    yield _vector(
        function, "bad-mac", b"vectors", bytes([_RECV_MAC]) + tag[::-1], flag="altered-tag"
    )
    yield _vector(function, "empty-mac", b"vectors", bytes([_RECV_MAC]), flag="empty-mac")
    ratchet = bytes([_RATCHET | META])
    yield _vector(function, "empty-ratchet", b"vectors", ratchet, squeeze, flag="empty-ratchet")


def _streamed_vectors() -> Iterator[FunctionVector]:
    """Each operation in pieces, some empty and one ending with a block."""
    lengths = (1, 0, KECCAK.rate - 1, 2, KECCAK.rate)
    for flags, name in STROBE_OPERATIONS.items():
        if flags != _RECV_MAC:
            first, *rest = (fixed_bytes(f"piece {n}", length) for n, length in enumerate(lengths))
            pieces = [bytes([flags]) + first, *(bytes([flags | MORE]) + piece for piece in rest)]
            squeeze = bytes([_PRF]) + bytes(32)
            yield _vector("strobe-streamed", name, b"vectors", *pieces, squeeze, flag="streamed")
    changed = (bytes([_SEND_MAC, 0]), bytes([_PRF | MORE, 0]))
    yield _vector("strobe-streamed", "changed", b"vectors", *changed, flag="streamed")


def _flipped(data: bytes) -> bytes:
    return data[:-1] + bytes([data[-1] ^ 1])


def _toolbox_vectors() -> Iterator[FunctionVector]:
    key, nonce = fixed_bytes("toolbox key"), fixed_bytes("toolbox nonce", 24)
    for length in (0, 5, KECCAK.rate + 1):
        text, size = fixed_bytes("toolbox text", length), (32 + length).to_bytes(2, "big")
        yield _vector("hash", str(length), text, size)
        yield _vector("derive-keys", str(length), key, size)
        yield _vector("protect-integrity", str(length), key, text)
        protected = call("protect-integrity", [key, text])
        yield _vector("verify-integrity", str(length), key, protected)
        yield _vector(
            "verify-integrity", f"{length}-forged", key, _flipped(protected), flag="altered-tag"
        )
        for case, ad in ((str(length), ()), (f"{length}-with-ad", (text,))):
            yield _vector("encrypt", case, key, nonce, text, *ad)
            sealed = call("encrypt", [key, nonce, text, *ad])
            yield _vector("decrypt", case, key, sealed, *ad)
            yield _vector(
                "decrypt", f"{case}-forged", key, _flipped(sealed), *ad, flag="altered-tag"
            )
    for length in (MIN_KEY_BYTES - 1, MIN_KEY_BYTES):
        yield _vector("derive-keys", f"key-of-{length}", key[:length], bytes([0, 32]))
    yield _vector("decrypt", "short", key, nonce + bytes(15), flag="truncated")


def _box_vectors() -> Iterator[FunctionVector]:
    """The text starts half way through Salsa20's first block, so blocks end at 32 and at 96."""
    for length in (0, 1, 32, 33, 96, 500):
        text = fixed_bytes("box text", length)
        yield (sealed := _vector("box", str(length), SENDER.private, RECIPIENT.public, NONCE, text))
        if length in (0, 33, 500):
            keys = (RECIPIENT.private, SENDER.public)
            yield _vector("box-open", str(length), *keys, NONCE, sealed.output or b"")
    yield from {(each.function, *each.flags): each for each in box_cases()}.values()


def _jka_vectors(variant: Variant) -> Iterator[FunctionVector]:
    run = generate_jka_vector(variant)
    opening, reply, third = (message.ciphertext for message in run.messages[:3])
    p1, p2 = (
        [
            variant.name.encode(),
            *(getattr(run, f"{side}_{k}") for k in ("static", "ephemeral", "remote_static")),
        ]
        for side in ("init", "resp")
    )
    yield _vector("jka-p1", variant.name, *p1, reply, run.messages[2].payload)
    yield _vector("jka-p2", variant.name, *p2, opening, third)
    yield _vector(
        "jka-p2", f"{variant.name}-forged", *p2, opening, _flipped(third), flag="altered-tag"
    )
    if variant.is_committed:
        yield _vector(
            "jka-p2",
            f"{variant.name}-uncommitted",
            *p2,
            _flipped(opening),
            third,
            flag="bad-commitment",
        )
    if variant.description.factors:
        yield next(identity_secret_cases(honest_run(variant)))
    bad_points = {"identity": 0, "non-canonical": P + 3, "negative": 1}
    for case, value in bad_points.items() if variant.has_ephemerals else ():
        point = value.to_bytes(32, "little")
        yield _vector("jka-p1", f"{variant.name}-{case}", *p1, point, b"", flag="bad-point")
