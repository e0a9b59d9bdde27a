"""Disco as specified, as each outside implementation really runs it, and over our Strobe Lite."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import assert_never

from . import strobe_lite
from .errors import UsageError
from .pattern import Pattern
from .strobe import KECCAK, VERSION, XOODOO, Permutation, Strobe


class EphemeralKeying(Enum):
    """When, in a psk pattern, `e` is absorbed a second time and keys the state."""

    NEVER = auto()
    ALWAYS = auto()
    BEFORE_LAST_PSK = auto()


@dataclass(frozen=True)
class Dialect:
    name: str
    permutation: Permutation = KECCAK
    absorbs_cleartext: bool = True
    split_label_is_meta: bool = True
    ratchet_bytes: int = 16
    has_psk: bool = True
    ephemeral_keying: EphemeralKeying = EphemeralKeying.NEVER
    splits_in_half_duplex: bool = False
    is_lite: bool = False

    def protocol_name(self, pattern: Pattern) -> str:
        return f"Noise_{pattern.name}_25519_{strobe_lite.VERSION if self.is_lite else VERSION}"

    def new_strobe(self, protocol_name: str) -> Strobe:
        kind = strobe_lite.StrobeLite if self.is_lite else Strobe
        return kind(protocol_name.encode(), self.permutation)

    def supports(self, pattern: Pattern) -> bool:
        return self.has_psk or pattern.psk_count == 0

    def require_support(self, pattern: Pattern) -> None:
        if not self.supports(pattern):
            raise UsageError(f"{pattern.name} needs a psk, which the {self.name} dialect lacks")

    def ephemeral_keys_state(self, pattern: Pattern, psks_absorbed: int) -> bool:
        match self.ephemeral_keying:
            case EphemeralKeying.NEVER:
                return False
            case EphemeralKeying.ALWAYS:
                return pattern.psk_count > 0
            case EphemeralKeying.BEFORE_LAST_PSK:
                return psks_absorbed < pattern.psk_count
            case _:
                assert_never(self.ephemeral_keying)


SPEC = Dialect("spec")
DIALECTS = {
    dialect.name: dialect
    for dialect in (
        SPEC,
        Dialect(
            "libdisco",
            absorbs_cleartext=False,
            ratchet_bytes=32,
            ephemeral_keying=EphemeralKeying.ALWAYS,
        ),
        Dialect("disco-c", ratchet_bytes=32, has_psk=False, splits_in_half_duplex=True),
        Dialect(
            "disco-rs",
            absorbs_cleartext=False,
            split_label_is_meta=False,
            ephemeral_keying=EphemeralKeying.BEFORE_LAST_PSK,
        ),
        Dialect(
            "iotdisco",
            permutation=XOODOO,
            ratchet_bytes=32,
            has_psk=False,
            splits_in_half_duplex=True,
        ),
        Dialect("lite", permutation=XOODOO, is_lite=True),
    )
}
