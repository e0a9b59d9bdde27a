"""Decides whether the attacker can know a victim's secrets, in one case.

She can know a point only if its second derivatives by the unleaked keys are zero. Those equations
are linear in the multiples of each key that her forged ephemeral contains. A solution is an attack.
If there is none, a combination of the equations is absurd, and that is a certificate for Coq.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement

from mirrorball_ref.jka.description import Description
from mirrorball_ref.jka.polynomial import Monomial, Polynomial

from .linear import ZERO, Combination, Ratio, solve
from .scenarios import Case


@dataclass(frozen=True)
class Derivative:
    secret: int  # its position in the description
    keys: tuple[str, str]
    hashes: Monomial = ()  # late ones


@dataclass(frozen=True)
class Certificate:
    """The sum of the terms, differentiated by `hashes`, is a non-zero integer."""

    terms: tuple[tuple[Polynomial, Derivative], ...]
    hashes: Monomial


@dataclass(frozen=True)
class Solution:
    """The forged ephemeral is M plus these multiples of the keys. With none, it need not cancel."""

    multiples: Mapping[str, Ratio]


class Refused:
    """A secret is the identity, so the victim derives no key."""


def _slope(key: str) -> str:
    return f"slope of {key}"


def _by_key(case: Case, polynomial: Polynomial, key: str) -> Polynomial:
    derivative = polynomial.derivative(case.scalar(key))
    if case.is_forged and not (key == "e" and case.scenario.is_hidden):
        derivative += polynomial.derivative(case.scalar("re")) * Polynomial.variable(_slope(key))
    return derivative


def _second_derivatives(secrets: Sequence[Polynomial], case: Case) -> dict[Derivative, Polynomial]:
    derivatives = {
        Derivative(index, (one, other)): _by_key(case, _by_key(case, secret, one), other)
        for index, secret in enumerate(secrets)
        for one, other in combinations_with_replacement(case.secret_keys, 2)
    }
    return {name: equation for name, equation in derivatives.items() if equation}


def _by_late_hashes(
    name: Derivative, equation: Polynomial, late: Sequence[str]
) -> Iterator[tuple[Derivative, Polynomial]]:
    yield name, equation
    for index, each in enumerate(late):
        if derivative := equation.derivative(each):
            deeper = Derivative(name.secret, name.keys, (*name.hashes, each))
            yield from _by_late_hashes(deeper, derivative, late[index:])


def forgery(description: Description, case: Case, late: Sequence[str]) -> Solution | None:
    """A solution that is free of the `late` hashes."""
    equations = _second_derivatives(case.secrets(description), case).values()
    coefficients = [each for equation in equations for each in equation.split(late).values()]
    found = solve(coefficients, [_slope(key) for key in case.secret_keys])
    if isinstance(found, Combination):
        return None
    multiples = {key: found[_slope(key)] for key in case.secret_keys}
    return Solution({key: ratio for key, ratio in multiples.items() if ratio.numerator})


@lru_cache(maxsize=4096)
def decide(description: Description, case: Case) -> Certificate | Solution | Refused:
    secrets, late = case.secrets(description), case.late_hashes(description)
    if ZERO in secrets:
        return Refused()
    if solution := forgery(description, case, late):
        return solution
    # Derivatives by the late hashes say what the coefficients of their monomials say, and are
    # what Coq can check.
    equations = dict(
        deeper
        for name, equation in _second_derivatives(secrets, case).items()
        for deeper in _by_late_hashes(name, equation, late)
    )
    found = solve(equations.values(), [_slope(key) for key in case.secret_keys])
    assert isinstance(found, Combination)
    names = list(equations)
    terms = tuple((factor, names[position]) for position, factor in found.multipliers.items())
    return Certificate(terms, found.equation.terms[0][0])
