"""The attack of the paper's section 4.1, tried on P05 and on its three neighbours."""

from dataclasses import dataclass

from mirrorball.model.steps import Execution
from mirrorball.protocol import DEFAULT_SEED
from mirrorball_ref.jka.profile import tweak
from mirrorball_ref.jka.variants import VARIANTS, Variant

from .claims import P1, P2, Goal, Property
from .plans import impersonation
from .protocol import JkaProtocol

NEIGHBOURS = ("P05-unbound", "P04-unbound", "P05", "P04")
GOAL = Goal(P1, Property.AGREEMENT)


@dataclass(frozen=True)
class Attempt:
    variant: Variant
    execution: Execution
    knew_t1: bool
    knew_t2: bool

    @property
    def reason(self) -> str:
        if self.knew_t1 and self.knew_t2:
            return "Mallory knows t when she picks E2', so t*S2 cancels"
        obstacles = []
        if not self.knew_t1:
            obstacles.append("the commitment hides E1, and so t1, until she has picked E2'")
        if not self.knew_t2:
            obstacles.append("P1 hashes E2' into t2, so she would need a fixed point of the hash")
        return "; ".join(obstacles)


def try_cancellation(variant: Variant, seed: bytes = DEFAULT_SEED) -> Attempt:
    protocol, steps = JkaProtocol(variant), impersonation(variant, GOAL, cancel=True)
    network = protocol.replay(steps, seed)
    alice, bob = network.sessions.values()
    used_t2 = alice.seen.handed_t2 or tweak(P2, alice.messages[1])
    return Attempt(
        variant,
        protocol.execute(GOAL, steps, seed),
        knew_t1=network.attacker.victim_ephemeral(alice.seen) == alice.ephemeral.public,
        knew_t2=used_t2 == tweak(P2, bob.messages[1]),
    )


def compare_neighbours(seed: bytes = DEFAULT_SEED) -> list[Attempt]:
    return [try_cancellation(VARIANTS[name], seed) for name in NEIGHBOURS]
