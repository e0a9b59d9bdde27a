"""Explains a failure, by finding a change to the reference that behaves in just the same way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from functools import lru_cache, partial

from mirrorball.cases.player import Expectation
from mirrorball.targets.interface import Operation, Outcome, Start
from mirrorball.targets.reference import Reference
from mirrorball_ref.dialects import DIALECTS, NOISE_DIALECTS, Dialect, EphemeralKeying
from mirrorball_ref.noise.suites import Suite
from mirrorball_ref.strobe import KECCAK, Permutation

from .kem_diagnosis import kem_fault

_TRAITS: dict[str, Callable[[Dialect], str]] = {
    "ratchet_bytes": lambda d: f"ratchets {d.ratchet_bytes} bytes",
    "absorbs_cleartext": lambda d: (
        "absorbs cleartext" if d.absorbs_cleartext else "does not absorb cleartext"
    ),
    "split_label_is_meta": lambda d: f"labels Split with {'meta_' * d.split_label_is_meta}AD",
    "ephemeral_keying": lambda d: "differs in when `e` keys the state of a psk pattern",
    "splits_in_half_duplex": lambda d: (
        f"{'splits' if d.splits_in_half_duplex else 'does not split'} in half-duplex"
    ),
    "permutation": lambda d: f"runs Strobe over {d.permutation.name}",
}
_BYTE_ORDER = "reads the permutation's lanes big-endian, as on a machine of that order (merlin #65)"


def _with_swapped_lanes(permutation: Permutation, state: bytes) -> bytes:
    size = 8 if permutation.name == KECCAK.name else 4

    def swapped(data: bytes) -> bytes:
        return b"".join(data[start : start + size][::-1] for start in range(0, len(data), size))

    return swapped(permutation.apply(swapped(state)))


class _OtherNonceOrder(Suite):
    def encrypt(self, key: bytes, nonce: int, ad: bytes, plaintext: bytes) -> bytes:
        return super().encrypt(key, _swapped(nonce), ad, plaintext)

    def decrypt(self, key: bytes, nonce: int, ad: bytes, ciphertext: bytes) -> bytes:
        return super().decrypt(key, _swapped(nonce), ad, ciphertext)


def _swapped(nonce: int) -> int:
    return int.from_bytes(nonce.to_bytes(8, "big"), "little")


def _noise_suspects(expected: Dialect, suite: Suite) -> Iterator[tuple[str, Dialect]]:
    swapped = replace(expected, suite=_OtherNonceOrder(*astuple(suite)))
    yield (
        "has the nonce's bytes in the wrong order (only AESGCM's is big-endian)",
        swapped,
    )
    unkeyed = replace(expected, ephemeral_keying=EphemeralKeying.NEVER)
    yield "does not call MixKey on `e` in a psk pattern", unkeyed
    for other in NOISE_DIALECTS.values():
        if other.dh_name == expected.dh_name and other.name != expected.name:
            yield f"runs the suite {other.name}", other


def _suspects(expected: Dialect) -> Iterator[tuple[str, Dialect]]:
    if expected.suite:
        yield from _noise_suspects(expected, expected.suite)
        return
    others = [dialect for dialect in DIALECTS.values() if dialect.name != expected.name]
    for trait, describe in _TRAITS.items():
        for other in others:
            if getattr(other, trait) != getattr(expected, trait):
                changed = replace(expected, **{trait: getattr(other, trait)})
                alike = [d.name for d in others if getattr(d, trait) == getattr(other, trait)]
                yield f"{describe(other)}, as in {', '.join(alike)}", changed
    for other in others:
        yield f"follows the {other.name} dialect", other
    swapped = replace(
        expected.permutation, apply=partial(_with_swapped_lanes, expected.permutation)
    )
    yield _BYTE_ORDER, replace(expected, permutation=swapped)


def diagnose(expected: Sequence[Expectation], observed: Sequence[Outcome]) -> str | None:
    """Only wrong bytes are evidence: almost any change would explain a refusal."""
    session: list[Operation] = []
    for each, outcome in zip(expected, observed, strict=True):
        session = (
            [each.operation] if isinstance(each.operation, Start) else [*session, each.operation]
        )
        if outcome.output and isinstance(session[0], Start) and not each.is_met_by(outcome):
            return _change_that_gives(outcome, session[0], tuple(session[1:]))
    return None


@lru_cache(maxsize=256)  # hundreds of must-fail cases begin with the same handshake
def _change_that_gives(outcome: Outcome, start: Start, rest: tuple[Operation, ...]) -> str | None:
    for description, suspect in _suspects(start.dialect):
        if Reference().run([replace(start, dialect=suspect), *rest])[-1] == outcome:
            return f"It {description}."
    return kem_fault(outcome, start, rest) if start.pattern.has_kem and rest else None
