"""Noise Pipes (Noise 10.4): XX, IK and XXfallback as one protocol.

The three handshakes share their static keys, and XXfallback takes over the ephemeral of an IK
message that Bob could not read. Coq proves each handshake by itself. No theorem is about runs
that mix them, and each sentence says so.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from mirrorball.model.analysis import Analysis
from mirrorball.model.claims import Claim
from mirrorball.model.explanation import Explanation, Topic
from mirrorball.model.prover_model import Model
from mirrorball.model.steps import DEFAULT_SEED, Attack, Execution, Step
from mirrorball.protocol import Protocol
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Role

from .caveats import stand_in_caveats
from .fallback import FallbackNetwork
from .goals import Goal
from .models import checker_models
from .pipes_explanation import explain_pipes
from .plans import party_of
from .protocol import PatternProtocol

T = TypeVar("T")
NAME = "Pipes"
_PATTERNS = {"full": "XX", "zero-rtt": "IK", "switch": "XXfallback"}


class PipesGoal(NamedTuple):
    part: str
    goal: Goal


def _goal_prefix(part: str) -> str:
    return f"{part.replace('-', '_')}_"


def _without(prefix: str, values: Mapping[str, T]) -> dict[str, T]:
    return {key.removeprefix(prefix): values[key] for key in values if key.startswith(prefix)}


class PipesProtocol(Protocol[PipesGoal]):
    name = NAME
    unmodelled = "a compound protocol"

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self.dialect_name = dialect.name
        self.attack_caveats = stand_in_caveats(dialect)
        self.parts = {
            part: PatternProtocol(named_pattern(name), dialect) for part, name in _PATTERNS.items()
        }
        self.parts["switch"].network_type = FallbackNetwork
        self.claims = [*self._claims_of_the_whole(), *self._claims_of_the_parts()]

    @property
    def argument(self) -> str:
        return f"Noise_{NAME}_{self._dialect.name}"

    @property
    def is_custom(self) -> bool:
        return False

    @property
    def arguments(self) -> list[str]:
        return [self.argument]

    def _claims_of_the_parts(self) -> Iterator[Claim[PipesGoal]]:
        for part, protocol in self.parts.items():
            for claim in protocol.claims:
                goals = (PipesGoal(part, goal) for goal in claim.goals)
                yield self.claim(
                    f"{part}-{claim.id}", goals, claim.alias and f"{part}-{claim.alias}"
                )

    def _claims_of_the_whole(self) -> Iterator[Claim[PipesGoal]]:
        """The attacker picks the handshake, so a claim by role must hold in each of them."""
        found: dict[str, list[PipesGoal]] = {}
        for part, protocol in self.parts.items():
            for claim in protocol.claims:
                role, _, rest = (claim.alias or claim.id).partition("-")
                if role != "payload":
                    party = Role(role).peer if part == "switch" else Role(role)
                    goals = found.setdefault(f"{party.value}-{rest}", [])
                    goals += (PipesGoal(part, goal) for goal in claim.goals)
        return (self.claim(name, goals) for name, goals in found.items())

    def goal_name(self, goal: PipesGoal) -> str:
        return _goal_prefix(goal.part) + self.parts[goal.part].goal_name(goal.goal)

    def find_goal(self, name: str) -> PipesGoal | None:
        for part, protocol in self.parts.items():
            own = name.removeprefix(_goal_prefix(part))
            if own != name and (goal := protocol.find_goal(own)):
                return PipesGoal(part, goal)
        return None

    def add_goal(self, goal: PipesGoal) -> None:
        super().add_goal(goal)
        self.parts[goal.part].add_goal(goal.goal)

    def describe(self, goal: PipesGoal) -> str:
        protocol = self.parts[goal.part]
        initiator = party_of(protocol.script, Role.INITIATOR)
        context = f"in {protocol.name} run by itself, where {initiator} is the initiator"
        return f"{context}, {protocol.describe(goal.goal)}"

    def implies(self, stronger: PipesGoal, weaker: PipesGoal) -> bool:
        protocol = self.parts[weaker.part]
        return stronger.part == weaker.part and protocol.implies(stronger.goal, weaker.goal)

    def models(self, prover: str) -> list[Model]:
        parts = self.parts.items()
        instances = [replace(its.instance(), prefix=_goal_prefix(part)) for part, its in parts]
        return checker_models(self.argument, instances, prover)

    def plans(self, goal: PipesGoal) -> Iterator[list[Step]]:
        return self.parts[goal.part].plans(goal.goal)

    def execute(
        self, goal: PipesGoal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED
    ) -> Execution:
        protocol = self.parts[goal.part]
        execution = protocol.execute(goal.goal, steps, seed)
        labelled = zip(execution.events, protocol.labels(execution), strict=True)
        return replace(execution, events=tuple(replace(e, label=text) for e, text in labelled))

    def side_attacks(self, seed: bytes) -> Mapping[str, Iterator[Attack]]:
        def renamed(name: str, attacks: Iterator[Attack]) -> Iterator[Attack]:
            return (replace(attack, names=(name,)) for attack in attacks)

        return {
            f"{part}-{name}": renamed(f"{part}-{name}", attacks)
            for part, protocol in self.parts.items()
            for name, attacks in protocol.side_attacks(seed).items()
        }

    def _analysis_of(self, part: str, whole: Analysis) -> Analysis:
        protocol, prefix = self.parts[part], _goal_prefix(part)
        results = []
        for each in whole.prover_results:
            updates = [{"lemmas": _without(prefix, run.entry.lemmas)} for run in each.runs]
            runs = [
                replace(run, entry=run.entry.model_copy(update=update))
                for run, update in zip(each.runs, updates, strict=True)
            ]
            results.append(replace(each, runs=runs))
        attacks = _without(prefix, whole.attacks)
        claims, implications = protocol.named_claims, protocol.implications()
        return Analysis(protocol.name, claims, implications, attacks, results)

    def _name_in_the_whole(self, part: str, name: str) -> str:
        is_goal = self.parts[part].has_goal(name)
        return _goal_prefix(part) + name if is_goal else f"{part}-{name}"

    def explain(self, analysis: Analysis) -> Explanation:
        parts = {
            (part, protocol.name): protocol.explain(self._analysis_of(part, analysis))
            for part, protocol in self.parts.items()
        }
        return explain_pipes(self._dialect, analysis.verdicts, parts, self._name_in_the_whole)

    def weaknesses(
        self, analysis: Analysis, attacks: Mapping[str, Attack]
    ) -> Mapping[Topic, Sequence[str]]:
        found: dict[Topic, list[str]] = {}
        for part, protocol in self.parts.items():
            own = self._analysis_of(part, analysis), _without(f"{part}-", attacks)
            for topic, names in protocol.weaknesses(*own).items():
                found.setdefault(topic, []).extend(f"{part}-{name}" for name in names)
        return found
