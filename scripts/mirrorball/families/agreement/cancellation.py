"""The attack of the paper's section 4.1, tried on P05 and on its three neighbours."""

from dataclasses import dataclass

from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import Case, CaseStudy, Phrase, Rank, Table, Topic, cells
from mirrorball.model.steps import DEFAULT_SEED, Attack, Execution
from mirrorball_ref.jka.profile import hash_value
from mirrorball_ref.jka.variants import VARIANTS, Variant

from .goals import P1, Goal, Property, goal_name
from .judge import judged
from .labels import message_label
from .moves import CANCEL
from .network import JkaNetwork
from .plans import honest_reply, impersonation
from .sentences import sentence

NEIGHBOURS = ("P05-unbound", "P04-unbound", "P05", "P04")
GOAL = Goal(P1, Property.AGREEMENT)
_PUBLISHED = "P05"
_INTRODUCTION = (
    "In the Julia Key Agreement, P1 computes D = (t·s1 + e1)(t·S2 + E2), where t = t1 + t2 hashes "
    "both ephemerals. Mallory picks M = m·G and sends E2' = M - t·S2. The second factor becomes "
    "M, so she computes D = m·(t·S1 + E1) from public points. To do that she must know t when she "
    "picks E2'."
)


@dataclass(frozen=True)
class Attempt:
    variant: Variant
    execution: Execution
    knew_t1: bool
    knew_t2: bool

    @property
    def succeeds(self) -> bool:
        return self.execution.violation is not None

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
    network = JkaNetwork(variant, seed)
    steps = impersonation(variant, GOAL, CANCEL)
    if not variant.description.handed:
        steps[2:2] = honest_reply()  # the paper's Mallory takes t2 from it
    network.run(steps)
    alice, bob = network.sessions.values()
    _, t2 = variant.description.hashes
    used_t2 = alice.seen.handed_t2 or hash_value(t2, {"E2": alice.messages[1]})
    return Attempt(
        variant,
        judged(network, GOAL),
        knew_t1=network.attacker.victim_ephemeral(alice.seen) == alice.ephemeral,
        knew_t2=used_t2 == hash_value(t2, {"E2": bob.messages[1]}),
    )


def compare_neighbours(seed: bytes = DEFAULT_SEED) -> list[Attempt]:
    return [try_cancellation(VARIANTS[name], seed) for name in NEIGHBOURS]


def cancellation_study(seed: bytes) -> CaseStudy:
    attempts = compare_neighbours(seed)
    cases = list(map(_case, attempts))
    rows = []
    for attempt, case in zip(attempts, cases, strict=True):
        knew = ["yes" if each else "no" for each in (attempt.knew_t1, attempt.knew_t2)]
        outcome = Phrase("succeeds", Verdict.BROKEN) if attempt.succeeds else Phrase("fails")
        rows.append([*cells(case.title, *knew), [outcome], *cells(case.reason)])
    table = Table(["Variant", "Knows t1", "Knows t2", "Attack", "Why"], rows)
    published = attempts[NEIGHBOURS.index(_PUBLISHED)]
    correction = Topic(
        Rank.CORRECTION,
        f"The JKA paper's attack does not work on {_PUBLISHED} as printed",
        f"Mallory must know t when she picks E2', but {published.reason}.",
        "Keep both the commitment and the hashing of the received E2, as P04 does.",
    )
    return CaseStudy(
        _PUBLISHED,
        "The paper's attack (section 4.1)",
        _INTRODUCTION,
        table,
        cases,
        None if published.succeeds else correction,
    )


def _case(attempt: Attempt) -> Case:
    variant, execution = attempt.variant, attempt.execution
    labels = tuple(each.label or message_label(variant, each.step) for each in execution.events)
    name = goal_name(GOAL)
    attack = Attack((name,), sentence([GOAL], variant.description), execution, labels, name)
    title = f"{variant.name} (ours)" if variant.is_ours else variant.name
    return Case(variant.name, title, variant.summary, attack, attempt.reason)
