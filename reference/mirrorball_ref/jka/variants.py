"""One description of each variant, from which the parties and the models both follow."""

from dataclasses import dataclass
from enum import Enum, auto

from ..pattern import Token


class Opening(Enum):
    """What P1 sends first."""

    NONCE = auto()
    EPHEMERAL = auto()
    COMMITMENT = auto()


class Coefficients(Enum):
    """The a and b of D = (a*s1 + e1)(b*s2 + e2)*G."""

    SUM = auto()  # a = b = t1 + t2
    CROSSED = auto()  # a = t2, b = t1


@dataclass(frozen=True)
class Variant:
    name: str
    summary: str
    opening: Opening
    coefficients: Coefficients | None = None
    # The baselines use plain Diffie-Hellman, named as in Noise with P1's key first.
    plain_dh: tuple[Token, ...] = ()
    t2_is_handed: bool = False
    is_ours: bool = False

    @property
    def protocol_name(self) -> str:
        return f"JKA_{self.name}_ristretto255_STROBEv1.0.2"

    @property
    def has_ephemerals(self) -> bool:
        return self.opening is not Opening.NONCE

    @property
    def is_committed(self) -> bool:
        return self.opening is Opening.COMMITMENT


VARIANTS = {
    variant.name: variant
    for variant in (
        Variant("P01", "static Diffie-Hellman with nonces", Opening.NONCE, plain_dh=(Token.SS,)),
        Variant(
            "P02",
            "two static-ephemeral Diffie-Hellmans",
            Opening.EPHEMERAL,
            plain_dh=(Token.SE, Token.ES),
        ),
        Variant(
            "P03",
            "three Diffie-Hellmans, as in Noise XX",
            Opening.EPHEMERAL,
            plain_dh=(Token.EE, Token.ES, Token.SE),
        ),
        Variant("P04", "the Julia Key Agreement", Opening.COMMITMENT, Coefficients.SUM),
        Variant("P05", "P04 without the commitment", Opening.EPHEMERAL, Coefficients.SUM),
        Variant(
            "P06", "Julia with one scalar multiplication", Opening.COMMITMENT, Coefficients.CROSSED
        ),
        Variant(
            "P04-unbound",
            "P04, with P1 handed the honest t2 instead of hashing the E2 that it received",
            Opening.COMMITMENT,
            Coefficients.SUM,
            t2_is_handed=True,
            is_ours=True,
        ),
        Variant(
            "P05-unbound",
            "P05, with P1 handed the honest t2 instead of hashing the E2 that it received",
            Opening.EPHEMERAL,
            Coefficients.SUM,
            t2_is_handed=True,
            is_ours=True,
        ),
        Variant(
            "P06-uncommitted",
            "P06 without the commitment",
            Opening.EPHEMERAL,
            Coefficients.CROSSED,
            is_ours=True,
        ),
    )
}
