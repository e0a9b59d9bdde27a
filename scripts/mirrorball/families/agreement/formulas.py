"""An attack's algebra, in the paper's notation: what Mallory sends, and how she computes D."""

from collections.abc import Mapping

from mirrorball_ref.jka.description import Description
from mirrorball_ref.jka.polynomial import Monomial, Polynomial

from .decision import Solution
from .linear import ONE, ZERO, Ratio, common_term, quotient
from .scenarios import Case

OWN_SCALAR = Polynomial.variable("m")
Sum = Mapping[str, Ratio]  # the multiple of each point, by its name


def forged_point(case: Case, solution: Solution) -> Sum:
    multiples = {case.scalar(key).upper(): ratio for key, ratio in solution.multiples.items()}
    return {"M": Ratio(ONE), **multiples}


def known_secrets(description: Description, case: Case, solution: Solution) -> dict[str, Sum]:
    """Each secret as a sum of public points, times scalars that Mallory has.

    Products of two unleaked keys are left out. They cancel if `solution` is one.
    """
    unknown = [case.scalar(key) for key in case.secret_keys]
    forged = case.scalar("re")
    contents: dict[Monomial, Ratio] = {(): Ratio(OWN_SCALAR)}  # of the forged ephemeral
    contents |= {(case.scalar(key),): ratio for key, ratio in solution.multiples.items()}
    sums: dict[str, Sum] = {}
    for secret, scalar in zip(description.secrets, case.secrets(description), strict=True):
        parts = scalar.split([forged] if case.is_forged else [])
        products: list[tuple[Polynomial, Monomial, Ratio]] = [(parts.get((), ZERO), (), Ratio(ONE))]
        products += [(parts.get((forged,), ZERO), key, ratio) for key, ratio in contents.items()]
        total = dict.fromkeys([*map(str.upper, unknown), "G"], Ratio(ZERO))
        for factor, key, ratio in products:
            for monomial, coefficient in factor.split(unknown).items():
                if len(keys := (*monomial, *key)) <= 1:
                    total[keys[0].upper() if keys else "G"] += ratio.scaled(coefficient)
        sums[secret.name] = total
    return sums


def _product(polynomial: Polynomial) -> list[str]:
    common = common_term(polynomial)
    rest = quotient(polynomial, common)
    return [*([str(common)] if common != ONE else []), *([f"({rest})"] if rest != ONE else [])]


def written(points: Sum) -> str:
    text = ""
    for name, ratio in points.items():
        if not ratio.numerator:
            continue
        is_negative = ratio.numerator.terms[0][1] < 0
        factors = _product(-ratio.numerator if is_negative else ratio.numerator)
        if ratio.denominator != ONE:
            divisor = str(ratio.denominator)
            divisor = divisor if divisor.rstrip("'").isalnum() else f"({divisor})"
            factors = [f"({'*'.join(factors) or 1}/{divisor})"]
        text += f" {'-' if is_negative else '+'} {'*'.join([*factors, name])}"
    return (f"-{text[3:]}" if text.startswith(" -") else text[3:] or "0").replace("*", "·")
