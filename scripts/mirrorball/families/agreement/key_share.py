"""Solves for an unknown key share: a static key and an ephemeral that give P2 the secrets of P1.

Mallory sees E1, registers S1' = y*G and sends E1' = M + a*S1 + b*E1. On MQV this is Kaliski's
attack. It is of use only if the key omits S1 and the transcript.
"""

from dataclasses import dataclass

from mirrorball_ref.jka.description import Description
from mirrorball_ref.jka.polynomial import Polynomial

from .formulas import OWN_SCALAR, Sum
from .linear import ONE, ZERO, Combination, Ratio, solve

_P1_KEYS = ("s1", "e1")


@dataclass(frozen=True)
class KeyShare:
    """A primed hash is P2's, which takes Mallory's points in place of P1's."""

    ephemeral: Sum
    static: Ratio


def key_share(description: Description) -> KeyShare | None:
    if description.is_committed or not description.has_ephemerals:
        return None
    primed = {
        each.name: f"{each.name}'" for each in description.hashes if {"S1", "E1"} & {*each.inputs}
    }
    # She fixes both points before P2 shows E2, and the static key last.
    unseen = ["s2", "e2"]
    for each in description.hashes:
        unseen += [each.name, f"{each.name}'"] if "E2" in each.inputs else []
        unseen += [f"{each.name}'"] if "S1" in each.inputs else []

    for_ephemeral, for_static = list[Polynomial](), list[Polynomial]()
    for secret in description.secrets:
        honest = secret.scalar.split(_P1_KEYS)
        deceived = secret.scalar.renamed(primed).split(_P1_KEYS)
        by_static, by_ephemeral = (deceived.get((key,), ZERO) for key in _P1_KEYS)
        for key in _P1_KEYS:
            equation = by_ephemeral * Polynomial.variable(key.upper()) - honest.get((key,), ZERO)
            for_ephemeral += equation.split([*unseen, *primed.values()]).values()
        equation = by_static * Polynomial.variable("S1'") + by_ephemeral * OWN_SCALAR
        equation += deceived.get((), ZERO) - honest.get((), ZERO)
        for_static += equation.split(unseen).values()
    ephemeral, static = solve(for_ephemeral, ["S1", "E1"]), solve(for_static, ["S1'"])
    if isinstance(ephemeral, Combination) or isinstance(static, Combination):
        return None
    if not static["S1'"].numerator:
        return None
    return KeyShare({"M": Ratio(ONE), **ephemeral}, static["S1'"])
