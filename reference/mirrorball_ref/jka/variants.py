"""The catalogue of key agreements. Each is a text in the notation, which the parties interpret."""

from dataclasses import dataclass, replace

from .description import Description
from .notation import parse_agreement


@dataclass(frozen=True)
class Variant:
    """A named key agreement. `variant_from` makes one."""

    name: str
    summary: str
    text: str
    description: Description
    is_ours: bool = False
    strengthening: str = ""  # how it differs from the published agreement whose name it has

    @property
    def protocol_name(self) -> str:
        return f"JKA_{self.name}_ristretto255_STROBEv1.0.2"

    @property
    def has_ephemerals(self) -> bool:
        return self.description.has_ephemerals

    @property
    def is_committed(self) -> bool:
        return self.description.is_committed

    @property
    def is_julia(self) -> bool:
        """Whether it is one of JKA's variants, and not a typed agreement that took its name."""
        return VARIANTS.get(self.name) == self


def variant_from(
    text: str,
    name: str = "Custom",
    summary: str = "a typed key agreement",
    *,
    is_ours: bool = False,
) -> Variant:
    """The agreement that `text` describes. Raises PatternError, with the line."""
    parsed = parse_agreement(text, name)
    return Variant(parsed.name, summary, parsed.text, parsed.description, is_ours)


def _entry(name: str, summary: str, *lines: str, is_ours: bool = False) -> Variant:
    return variant_from("; ".join(lines), name, summary, is_ours=is_ours)


_PLAIN = "-> E1; <- E2"
_COMMITTED = "-> commit(E1); <- E2; -> E1"
_TWEAKS = 't1 = hash("t1", E1); t2 = hash("t2", E2)'
_HANDED = 't1 = hash("t1", E1); t2 = handed(hash("t2", E2))'
_KEY = "key = kdf(S1, S2, transcript, D)"
_SUM = f"D = ((t1 + t2)*s1 + e1)*((t1 + t2)*s2 + e2); {_KEY}"
_CROSSED = f"D = (t2*s1 + e1)*(t1*s2 + e2); {_KEY}"
_UNBOUND = "with P1 handed the honest t2 instead of hashing the E2 that it received"

VARIANTS = {
    variant.name: variant
    for variant in (
        _entry(
            "P01",
            "static Diffie-Hellman with nonces",
            "-> N1; <- N2; D1 = s1*s2; key = kdf(S1, S2, transcript, D1)",
        ),
        _entry(
            "P02",
            "two static-ephemeral Diffie-Hellmans",
            _PLAIN,
            "D1 = s1*e2; D2 = e1*s2; key = kdf(S1, S2, transcript, D1, D2)",
        ),
        _entry(
            "P03",
            "three Diffie-Hellmans, as in Noise XX",
            _PLAIN,
            "D1 = e1*e2; D2 = e1*s2; D3 = s1*e2; key = kdf(S1, S2, transcript, D1, D2, D3)",
        ),
        _entry("P04", "the Julia Key Agreement", _COMMITTED, _TWEAKS, _SUM),
        _entry("P05", "P04 without the commitment", _PLAIN, _TWEAKS, _SUM),
        _entry("P06", "Julia with one scalar multiplication", _COMMITTED, _TWEAKS, _CROSSED),
        _entry("P04-unbound", f"P04, {_UNBOUND}", _COMMITTED, _HANDED, _SUM, is_ours=True),
        _entry("P05-unbound", f"P05, {_UNBOUND}", _PLAIN, _HANDED, _SUM, is_ours=True),
        _entry(
            "P06-uncommitted", "P06 without the commitment", _PLAIN, _TWEAKS, _CROSSED, is_ours=True
        ),
    )
}


def _strengthened(name: str, original: str, text: str, *differences: str) -> Variant:
    """The proofs need a key that takes more than these agreements' papers give it."""
    in_all = "Its key also takes both static keys and the transcript, and app1 and app2 confirm it."
    variant = _entry(name, f"a strengthened form of {original}", _PLAIN, text)
    return replace(variant, strengthening=" ".join([in_all, *differences]))


_MQV = f"D = (t1*s1 + e1)*(t2*s2 + e2); {_KEY}"
STRENGTHENED = {
    variant.name: variant
    for variant in (
        _strengthened(
            "HMQV",
            "Krawczyk's hashed MQV",
            f't1 = hash("t", E1, S2); t2 = hash("t", E2, S1); {_MQV}',
        ),
        _strengthened(
            "MQV",
            "the agreement of Menezes, Qu and Vanstone",
            f't1 = hash("t", E1); t2 = hash("t", E2); {_MQV}',
            "A hash stands for its truncation.",
            "As published it has Kaliski's unknown-key-share attack.",
        ),
        _strengthened(
            "UM",
            "the Unified Model",
            "D1 = s1*s2; D2 = e1*e2; key = kdf(S1, S2, transcript, D1, D2)",
        ),
        _strengthened(
            "MTI-A0",
            "MTI/A0, of Matsumoto, Takashima and Imai",
            f"D = s1*e2 + e1*s2; {_KEY}",
            "As published it has an unknown-key-share attack.",
        ),
    )
}
AGREEMENTS = VARIANTS | STRENGTHENED
