"""Keccak's rho and pi as a table, for the writers of every target."""

from typing import NamedTuple

from mirrorball_ref.keccak import RHO_PI_WALK


class Move(NamedTuple):
    """Lane (x, y) has the index x + 5y."""

    source: int
    target: int
    rotation: int


MOVES = sorted(Move(*step) for step in RHO_PI_WALK)
