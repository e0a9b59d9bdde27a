"""Linear equations whose coefficients are polynomials. An equation is a polynomial that is zero."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import gcd

from mirrorball_ref.jka.polynomial import Polynomial
from mirrorball_ref.ristretto255 import ORDER

ZERO, ONE = Polynomial(), Polynomial.number(1)


@dataclass(frozen=True)
class Ratio:
    numerator: Polynomial
    denominator: Polynomial = ONE

    @staticmethod
    def reduced(numerator: Polynomial, denominator: Polynomial) -> "Ratio":
        """Not always in lowest terms: it looks for no factor but a term or a whole side."""
        if not numerator:
            return Ratio(ZERO)
        common = common_term(numerator, denominator)
        for divisor in (common, denominator, numerator):
            top, bottom = quotient(numerator, divisor), quotient(denominator, divisor)
            if top and bottom:
                numerator, denominator = top, bottom
        if denominator.terms[0][1] < 0:
            return Ratio(-numerator, -denominator)
        return Ratio(numerator, denominator)

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.denominator == other.denominator:
            return Ratio.reduced(self.numerator + other.numerator, self.denominator)
        numerator = self.numerator * other.denominator + other.numerator * self.denominator
        return Ratio.reduced(numerator, self.denominator * other.denominator)

    def scaled(self, factor: Polynomial, divisor: Polynomial = ONE) -> "Ratio":
        one, other = Ratio.reduced(self.numerator, divisor), Ratio.reduced(factor, self.denominator)
        return Ratio.reduced(one.numerator * other.numerator, one.denominator * other.denominator)

    def evaluate(self, values: Mapping[str, int]) -> int:
        """Modulo the group's order. Dividing by zero gives zero, and so an attack that fails."""
        inverse = pow(self.denominator.evaluate(values), ORDER - 2, ORDER)
        return self.numerator.evaluate(values) * inverse % ORDER


def common_term(*polynomials: Polynomial) -> Polynomial:
    """The largest single term that divides them all."""
    terms = [term for polynomial in polynomials for term in polynomial.terms]
    powers = {name: min(monomial.count(name) for monomial, _ in terms) for name in terms[0][0]}
    names = [name for name, power in powers.items() for _ in range(power)]
    return Polynomial.of([(names, gcd(*(value for _, value in terms)))])


def quotient(dividend: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """None unless the division is exact."""
    if divisor == ONE:
        return dividend
    lead, lead_value = divisor.terms[0]
    result = ZERO
    while dividend:
        monomial, value = dividend.terms[0]
        if value % lead_value or any(monomial.count(name) < lead.count(name) for name in lead):
            return None
        rest = list(monomial)
        for name in lead:
            rest.remove(name)
        term = Polynomial.of([(rest, value // lead_value)])
        result, dividend = result + term, dividend - term * divisor
    return result


@dataclass(frozen=True)
class Combination:
    """An equation, as a sum of multiples of the given ones, which go by their positions."""

    equation: Polynomial
    multipliers: Mapping[int, Polynomial]

    def without(self, unknown: str, pivot: "Combination") -> "Combination":
        coefficient = self.equation.derivative(unknown)
        if not coefficient:
            return self
        ratio = Ratio.reduced(coefficient, pivot.equation.derivative(unknown))

        def combined(own: Polynomial, other: Polynomial) -> Polynomial:
            return ratio.denominator * own - ratio.numerator * other

        multipliers = {
            position: combined(
                self.multipliers.get(position, ZERO), pivot.multipliers.get(position, ZERO)
            )
            for position in sorted({*self.multipliers, *pivot.multipliers})
        }
        return Combination(combined(self.equation, pivot.equation), multipliers)


def solve(
    equations: Iterable[Polynomial], unknowns: Sequence[str]
) -> dict[str, Ratio] | Combination:
    """A solution, with its free unknowns zero, or else a combination that has no unknown left."""
    pivots: list[tuple[str, Combination]] = []
    simplest_first = sorted(enumerate(equations), key=lambda item: len(item[1].terms))
    for position, equation in simplest_first:
        row = Combination(equation, {position: ONE})
        for unknown, pivot in pivots:
            row = row.without(unknown, pivot)
        remaining = [unknown for unknown in unknowns if unknown in row.equation.variables]
        if remaining:
            pivots.append((remaining[0], row))
        elif row.equation:
            return row
    solution = dict.fromkeys(unknowns, Ratio(ZERO))
    for unknown, row in reversed(pivots):
        coefficients = row.equation.split(unknowns)
        rest = Ratio(coefficients.get((), ZERO))
        for other in unknowns:
            rest += solution[other].scaled(coefficients.get((other,), ZERO))
        solution[unknown] = rest.scaled(-ONE, coefficients[(unknown,)])
    return solution
