"""The part of an analysis that needs no optional prover: the attack search and the Coq check."""

from dataclasses import dataclass, field
from typing import Any

from mirrorball.families.agreement.algebra import Bound, checked_bounds
from mirrorball.families.agreement.protocol import JkaProtocol
from mirrorball.families.noise.certificate import proved_goals
from mirrorball.families.noise.goals import Goal
from mirrorball.families.noise.leak_sets import every_leak_goal, minimal_unproved
from mirrorball.families.noise.protocol import DiscoProtocol
from mirrorball.model.steps import Execution
from mirrorball.protocol import Protocol


@dataclass
class Groundwork:
    protocol: Protocol[Any]
    attacks: dict[str, Execution]  # by the goal's name
    proved_in_coq: set[str] = field(default_factory=set)
    # The smallest sets of leaks that Coq does not prove harmless, and whether each was attacked.
    breaking_leaks: dict[Goal, bool] = field(default_factory=dict)
    algebra: dict[str, Bound] = field(default_factory=dict)  # by claim


def lay_groundwork(protocol: Protocol[Any], with_coq: bool) -> Groundwork:
    """Every goal is attacked, proved or not, so that the two can be seen to disagree."""
    found = {name: protocol.find_attack(goal) for name, goal in protocol.goals.items()}
    groundwork = Groundwork(protocol, {name: attack for name, attack in found.items() if attack})
    if with_coq and isinstance(protocol, DiscoProtocol):
        lattice = list(every_leak_goal(protocol.script))
        proved = proved_goals(
            protocol.script, [*dict.fromkeys([*protocol.goals.values(), *lattice])]
        )
        groundwork.proved_in_coq = {name for name, goal in protocol.goals.items() if goal in proved}
        for goal in minimal_unproved(lattice, proved):
            attack = found.get(protocol.goal_name(goal)) or protocol.find_attack(goal)
            groundwork.breaking_leaks[goal] = attack is not None
    if with_coq and isinstance(protocol, JkaProtocol):
        groundwork.algebra = checked_bounds(protocol.variant)
    return groundwork
