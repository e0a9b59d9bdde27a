"""The one-run results of proofs/jka, which stand beside the provers' verdicts and decide none."""

from dataclasses import dataclass

from mirrorball_ref.jka.variants import Coefficients, Variant


@dataclass(frozen=True)
class Bound:
    theorem: str
    statement: str


_ONE = Bound(
    "impersonation_needs_one_value",
    "an ephemeral chosen before the peer's coefficient is known works for at most 1 value of it",
)
_TWO = Bound(
    "with_the_ephemeral_two_values",
    "an ephemeral chosen before t is known works for at most 2 values of t",
)
_NONE = Bound("eavesdropping_never_works", "no value of the coefficients gives D away")


def bounds_of(variant: Variant) -> dict[str, Bound]:
    """By claim. A bound is left out where the attacker can know the coefficient in time."""
    if variant.coefficients is None:
        return {}
    t2_is_bound = variant.coefficients is Coefficients.SUM and not variant.t2_is_handed
    bounds = {"initiator-auth": _ONE, "forward-secrecy": _NONE, "backward-secrecy": _NONE}
    if variant.is_committed or t2_is_bound:
        bounds |= {"responder-auth": _ONE, "kci": _ONE}
    if t2_is_bound:
        bounds |= {"ephemeral-leak": _TWO, "public-ephemeral-exposure": _ONE}
    return bounds


def bound_theorems(variant: Variant) -> list[str]:
    return sorted({bound.theorem for bound in bounds_of(variant).values()})
