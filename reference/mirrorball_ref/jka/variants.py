"""The catalogue of key agreements. Each is a text in the notation, which the parties interpret."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from ..pattern import Token
from .description import Description
from .notation import parse_agreement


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
    """A named key agreement. Its `text` defines it; with none, the fields before it do."""

    name: str
    summary: str
    opening: Opening
    coefficients: Coefficients | None = None
    # The baselines use plain Diffie-Hellman, named as in Noise with P1's key first.
    plain_dh: tuple[Token, ...] = ()
    t2_is_handed: bool = False
    is_ours: bool = False
    text: str = ""

    @cached_property
    def description(self) -> Description:
        return parse_agreement(self.text or _text_of(self)).description

    @property
    def protocol_name(self) -> str:
        return f"JKA_{self.name}_ristretto255_STROBEv1.0.2"

    @property
    def has_ephemerals(self) -> bool:
        return self.opening is not Opening.NONCE

    @property
    def is_committed(self) -> bool:
        return self.opening is Opening.COMMITMENT


_MESSAGES = {
    Opening.NONCE: "-> N1; <- N2",
    Opening.EPHEMERAL: "-> E1; <- E2",
    Opening.COMMITMENT: "-> commit(E1); <- E2; -> E1",
}
_SECRETS = {
    Coefficients.SUM: "D = ((t1 + t2)*s1 + e1)*((t1 + t2)*s2 + e2)",
    Coefficients.CROSSED: "D = (t2*s1 + e1)*(t1*s2 + e2)",
}
_TWEAKS = 't1 = hash("t1", E1); t2 = hash("t2", E2)'
_HANDED = 't1 = hash("t1", E1); t2 = handed(hash("t2", E2))'
_KEY = "key = kdf(S1, S2, transcript, D)"


def _text_of(variant: Variant) -> str:
    if variant.coefficients:
        lines = [_HANDED if variant.t2_is_handed else _TWEAKS, _SECRETS[variant.coefficients], _KEY]
    else:
        products = {f"D{n}": dh.value for n, dh in enumerate(variant.plain_dh, start=1)}
        lines = [f"{name} = {keys[0]}1*{keys[1]}2" for name, keys in products.items()]
        lines.append(f"key = kdf(S1, S2, transcript, {', '.join(products)})")
    return "; ".join([_MESSAGES[variant.opening], *lines])


def variant_from(
    text: str, name: str = "Custom", summary: str = "a typed key agreement"
) -> Variant:
    """The agreement that `text` describes. Raises PatternError, with the line."""
    parsed = parse_agreement(text, name)
    description = parsed.description
    opening = Opening.EPHEMERAL if description.has_ephemerals else Opening.NONCE
    return Variant(
        parsed.name,
        summary,
        Opening.COMMITMENT if description.is_committed else opening,
        t2_is_handed=description.handed is not None,
        text=parsed.text,
    )


def _described(variant: Variant) -> Variant:
    return replace(variant, text=parse_agreement(_text_of(variant)).text)


VARIANTS = {
    variant.name: _described(variant)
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

# Agreements from the literature, in this profile: MQV's truncation is idealised as a hash, and
# every key takes both identities and the transcript.
_MQV = "D = (t1*s1 + e1)*(t2*s2 + e2)"
PUBLISHED = {
    name: variant_from(f"-> E1; <- E2; {text}", name, summary)
    for name, summary, text in (
        (
            "HMQV",
            "Krawczyk's hashed MQV",
            f't1 = hash("t", E1, S2); t2 = hash("t", E2, S1); {_MQV}; {_KEY}',
        ),
        (
            "MQV",
            "the agreement of Menezes, Qu and Vanstone, with a hash in place of its truncation",
            f't1 = hash("t", E1); t2 = hash("t", E2); {_MQV}; {_KEY}',
        ),
        (
            "UM",
            "the Unified Model",
            "D1 = s1*s2; D2 = e1*e2; key = kdf(S1, S2, transcript, D1, D2)",
        ),
        ("MTI-A0", "MTI/A0, of Matsumoto, Takashima and Imai", f"D = s1*e2 + e1*s2; {_KEY}"),
    )
}
AGREEMENTS = VARIANTS | PUBLISHED
