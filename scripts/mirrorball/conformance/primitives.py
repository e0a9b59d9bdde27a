"""Vectors for permutations, Strobe, the toolbox, boxes, ML-KEM, and parties that are one call."""

from collections.abc import Iterator

from mirrorball.cases.calls import answered_call
from mirrorball.cases.forgeries import flipped
from mirrorball.cases.kem_keys import with_coefficient
from mirrorball.families.lookup import callable_protocols
from mirrorball.model.vectors import FunctionVector
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball_ref.functions import MORE, STROBE_OPERATIONS, call
from mirrorball_ref.mlkem import KEMS, SEED_BYTES, Kem
from mirrorball_ref.mlkem_ring import N, Q
from mirrorball_ref.strobe import KECCAK, KECCAK_256, META, XOODOO
from mirrorball_ref.strobe_lite import DATA_BYTES
from mirrorball_ref.toolbox import MIN_KEY_BYTES

from .must_fail.boxes import NONCE, RECIPIENT, SENDER, box_cases

_RECV_MAC, _SEND_MAC, _PRF, _RATCHET = 0x0D, 0x0C, 0x07, 0x04


def primitive_vectors() -> Iterator[FunctionVector]:
    for function, size in (("keccak", KECCAK.state_bytes), ("xoodoo", XOODOO.state_bytes)):
        yield answered_call(function, "zeros", bytes(size))
        yield answered_call(function, "ones", b"\xff" * size)
        yield answered_call(function, "counting", bytes(range(size)))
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
    for maker in callable_protocols().values():
        yield from maker.calls()
    for kem in KEMS.values():
        yield from _kem_vectors(kem)


def _kem_vectors(kem: Kem) -> Iterator[FunctionVector]:
    keygen, encaps, decaps = (f"{kem.name.lower()}-{op}" for op in ("keygen", "encaps", "decaps"))
    seed, randomness = fixed_bytes("kem seed", SEED_BYTES), fixed_bytes("kem randomness")
    public, last = kem.key_pair(seed).public, N * kem.k - 1
    ciphertext, _ = kem.encapsulate(public, randomness)
    yield answered_call(keygen, "honest", seed)
    yield answered_call(encaps, "honest", public, randomness)
    yield answered_call(decaps, "honest", seed, ciphertext)
    yield answered_call(encaps, "largest", with_coefficient(public, last, Q - 1), randomness)
    for index, value in ((0, Q), (last, Q), (N + 1, 4095)):
        key, case = with_coefficient(public, index, value), f"coefficient-{index}-is-{value}"
        yield answered_call(encaps, case, key, randomness, flag="malformed-kem-key")
    # Such a change leaves the message as it was, so only a whole comparison notices it.
    for index in (0, len(ciphertext) - 1):
        wrong = flipped(ciphertext, index)
        yield answered_call(decaps, f"wrong-byte-{index}", seed, wrong, flag="implicit-rejection")
    for case, change in (("short", -1), ("long", 1)):
        key, text = ((whole + b"\0")[: len(whole) + change] for whole in (public, ciphertext))
        yield answered_call(encaps, case, key, randomness, flag="kem-length")
        yield answered_call(decaps, case, seed, text, flag="kem-length")


def _strobe_vectors(function: str, rate: int) -> Iterator[FunctionVector]:
    squeeze = bytes([_PRF]) + bytes(32)
    for length in (0, 1, rate - 3, rate - 2, rate - 1, rate, rate + 1):
        operations = [
            bytes([flags | meta]) + fixed_bytes(f"strobe {flags}", length)
            for meta in (0, META)
            for flags in STROBE_OPERATIONS
            if flags != _RECV_MAC and (length or flags != _RATCHET)
        ]
        yield answered_call(function, f"every-operation-{length}", b"vectors", *operations, squeeze)
    tag = call(function, [b"vectors", bytes([_SEND_MAC]) + bytes(16)])
    yield answered_call(function, "good-mac", b"vectors", bytes([_RECV_MAC]) + tag, squeeze)
    yield answered_call(
        function, "bad-mac", b"vectors", bytes([_RECV_MAC]) + tag[::-1], flag="altered-tag"
    )
    yield answered_call(function, "empty-mac", b"vectors", bytes([_RECV_MAC]), flag="empty-mac")
    ratchet = bytes([_RATCHET | META])
    yield answered_call(
        function, "empty-ratchet", b"vectors", ratchet, squeeze, flag="empty-ratchet"
    )


def _streamed_vectors() -> Iterator[FunctionVector]:
    """Each operation in pieces, some empty and one ending with a block."""
    lengths = (1, 0, KECCAK.rate - 1, 2, KECCAK.rate)
    for flags, name in STROBE_OPERATIONS.items():
        if flags != _RECV_MAC:
            first, *rest = (fixed_bytes(f"piece {n}", length) for n, length in enumerate(lengths))
            pieces = [bytes([flags]) + first, *(bytes([flags | MORE]) + piece for piece in rest)]
            squeeze = bytes([_PRF]) + bytes(32)
            yield answered_call(
                "strobe-streamed", name, b"vectors", *pieces, squeeze, flag="streamed"
            )
    changed = (bytes([_SEND_MAC, 0]), bytes([_PRF | MORE, 0]))
    yield answered_call("strobe-streamed", "changed", b"vectors", *changed, flag="streamed")


def _toolbox_vectors() -> Iterator[FunctionVector]:
    key, nonce = fixed_bytes("toolbox key"), fixed_bytes("toolbox nonce", 24)
    for length in (0, 5, KECCAK.rate + 1):
        text, size = fixed_bytes("toolbox text", length), (32 + length).to_bytes(2, "big")
        yield answered_call("hash", str(length), text, size)
        yield answered_call("derive-keys", str(length), key, size)
        yield answered_call("protect-integrity", str(length), key, text)
        protected = call("protect-integrity", [key, text])
        yield answered_call("verify-integrity", str(length), key, protected)
        yield answered_call(
            "verify-integrity", f"{length}-forged", key, flipped(protected, -1), flag="altered-tag"
        )
        for case, ad in ((str(length), ()), (f"{length}-with-ad", (text,))):
            yield answered_call("encrypt", case, key, nonce, text, *ad)
            sealed = call("encrypt", [key, nonce, text, *ad])
            yield answered_call("decrypt", case, key, sealed, *ad)
            yield answered_call(
                "decrypt", f"{case}-forged", key, flipped(sealed, -1), *ad, flag="altered-tag"
            )
    for length in (MIN_KEY_BYTES - 1, MIN_KEY_BYTES):
        yield answered_call("derive-keys", f"key-of-{length}", key[:length], bytes([0, 32]))
    yield answered_call("decrypt", "short", key, nonce + bytes(15), flag="truncated")


def _box_vectors() -> Iterator[FunctionVector]:
    """The text starts half way through Salsa20's first block, so blocks end at 32 and at 96."""
    for length in (0, 1, 32, 33, 96, 500):
        text = fixed_bytes("box text", length)
        yield (
            sealed := answered_call(
                "box", str(length), SENDER.private, RECIPIENT.public, NONCE, text
            )
        )
        if length in (0, 33, 500):
            keys = (RECIPIENT.private, SENDER.public)
            yield answered_call("box-open", str(length), *keys, NONCE, sealed.output or b"")
    yield from {(each.function, *each.flags): each for each in box_cases()}.values()
