"""The part of an analysis that is always done afresh: the attack search and the Coq check."""

import os
import signal
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from .disco.certificate import proved_goals
from .disco.goals import Goal
from .disco.leak_sets import every_leak_goal, minimal_unproved
from .disco.protocol import DiscoProtocol
from .jka.algebra import Bound, checked_bounds
from .jka.protocol import JkaProtocol
from .protocol import Protocol
from .steps import Execution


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


def lay_all(
    protocols: Sequence[Protocol[Any]], with_coq: bool
) -> Generator[Groundwork, None, None]:
    lay = partial(lay_groundwork, with_coq=with_coq)
    if len(protocols) == 1:
        yield lay(protocols[0])
        return
    # The parent alone answers an interrupt; a worker finishes its protocol and is sent no more.
    quiet = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(len(protocols), os.cpu_count() or 1), initializer=quiet)
    try:
        yield from pool.map(lay, protocols)
    finally:
        pool.shutdown(cancel_futures=True)
