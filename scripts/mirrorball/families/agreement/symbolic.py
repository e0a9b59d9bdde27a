"""An agreement's secrets as terms for Tamarin and ProVerif, which have no group addition.

A secret of the form (a*s1 + e1)(b*s2 + e2) gets the one trick of the JKA models. Any other is the
tuple of its Diffie-Hellman products, which the attacker must have one by one. Either way she is
weaker than Coq's attacker, so these models are cross-checks.
"""

from dataclasses import dataclass

from mirrorball_ref.jka.description import Description, Hash
from mirrorball_ref.jka.polynomial import Polynomial

_KEYS = ("s1", "e1", "s2", "e2")


@dataclass(frozen=True)
class Coefficient:
    """A polynomial in the hashes, as an opaque public function of them."""

    number: int  # equal polynomials have the same
    hashes: list[Hash]


@dataclass(frozen=True)
class Symbolic:
    labels: list[str]
    factors: tuple[Coefficient, Coefficient] | None  # a and b
    products: list[str]  # otherwise: named as in Noise, with P1's key first
    public: list[str]  # the points that the secrets also depend on, directly or by a hash
    bound: list[str]  # the points that go into the key


def symbolic(description: Description) -> Symbolic:
    monomials = [each for secret in description.secrets for each in secret.scalar.split(_KEYS)]
    by_party = (sorted(each, key=lambda key: key[1]) for each in monomials if len(each) == 2)
    products = dict.fromkeys(one[0] + other[0] for one, other in by_party)
    used = {name for secret in description.secrets for name in secret.scalar.variables}
    public = {each[0].upper() for each in monomials if len(each) == 1}
    public |= {point for each in description.hashes if each.name in used for point in each.inputs}
    labels = list(dict.fromkeys(each.label for each in description.hashes))
    return Symbolic(labels, _factors(description), [*products], sorted(public), description.bound)


def _factors(description: Description) -> tuple[Coefficient, Coefficient] | None:
    if description.factors is None:
        return None
    a, b = description.factors.values()

    def coefficient(polynomial: Polynomial) -> Coefficient:
        hashes = [each for each in description.hashes if each.name in polynomial.variables]
        return Coefficient([a, b].index(polynomial) + 1, hashes)

    return coefficient(a), coefficient(b)
