"""A pattern with its transport in one mode, as the analysis sees it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from mirrorball.families.noise.claims import payload_claim_id, transport_claim_id
from mirrorball.families.noise.goals import Goal, Leaks, Property
from mirrorball.families.noise.judge import judged
from mirrorball.families.noise.protocol import PatternProtocol
from mirrorball.families.noise.script import Field
from mirrorball.model.analysis import Analysis
from mirrorball.model.claims import Claim
from mirrorball.model.explanation import Explanation
from mirrorball.model.steps import DEFAULT_SEED, Attack, Execution, Step
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Pattern

from .claims import hazard_claims
from .explanation import AT_ONCE, explain_mode
from .goals import TransportGoal, can_send_at_once, named_goal, needs_turns, sentence_of
from .instance import ModeInstance
from .judge import collision, harms
from .network import ModeNetwork
from .plans import plans, sending_at_once
from .prover_models import ModeModels


class ModeProtocol(PatternProtocol):
    mode: Mode
    model_bounds = "In a transport mode Tamarin and ProVerif are a cross-check, beside Coq's proof."

    def __init__(self, pattern: Pattern, dialect: Dialect, mode: Mode) -> None:
        self.mode = mode
        super().__init__(pattern, dialect)
        self.claims = [*self.claims, *self._about_hazards()]
        self.goals = {goal.name(): goal for claim in self.claims for goal in claim.goals}
        self.has_only_cross_checks = True
        if pattern.has_kem:
            self.unmodelled = "a transport mode after a KEM"
        self.checker_only_goals = self._unmodelled_goals()

    def _about_hazards(self) -> Iterator[Claim[Goal]]:
        for number in self.script.transport_numbers:
            field = self.script.field(number)
            for each in hazard_claims(self.script, self.mode):
                yield self.claim(
                    payload_claim_id(number, each.name),
                    [each.goal(self.script, self.mode, field)],
                    transport_claim_id(field.sender, each.name),
                )

    @property
    def _options(self) -> list[str]:
        return ["--rekey"] if self.mode is Mode.ORDERED else ["--mode", self.mode]

    @property
    def arguments(self) -> list[str]:
        return [*super().arguments, *self._options]

    def in_context(self, goal: Goal) -> Goal:
        if self.script.is_transport(goal.field.message):
            return TransportGoal(**vars(goal), takes_turns=needs_turns(self.script, self.mode))
        return goal

    def find_goal(self, name: str) -> Goal | None:
        return self.goals.get(name) or named_goal(self.script, name)

    def describe(self, goal: Goal) -> str:
        return sentence_of(self.script, self.mode, goal)

    def implies(self, stronger: Goal, weaker: Goal) -> bool:
        """As `fewer_leaks_are_harmless` in proofs/transport/Theorems.v."""
        return stronger.implies(weaker) and stronger == replace(
            weaker, leaks=stronger.leaks, psks=stronger.psks
        )

    def instance(self) -> ModeInstance:
        return ModeInstance(self.script, dict(self.goals), self.leakless_goals, mode=self.mode)

    def prover_models(self, prover: str, goals: Mapping[str, Goal]) -> ModeModels:
        return ModeModels(**vars(super().prover_models(prover, goals)), mode=self.mode)

    def plans(self, goal: Goal) -> Iterator[list[Step]]:
        return plans(self.script, self.mode, goal)

    def new_network(self, seed: bytes, secret: Field | None) -> ModeNetwork:
        return ModeNetwork(self.script, self.mode, seed, secret)

    def replay(self, goal: Goal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> ModeNetwork:
        return cast(ModeNetwork, super().replay(goal, steps, seed))

    def execute(self, goal: Goal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> Execution:
        network = self.replay(goal, steps, seed)
        return judged(network, harms(network, goal))

    def side_attacks(self, seed: bytes) -> Mapping[str, Iterator[Attack]]:
        at_once = {AT_ONCE: self._at_once(seed)} if can_send_at_once(self.script, self.mode) else {}
        return {**super().side_attacks(seed), **at_once}

    def _at_once(self, seed: bytes) -> Iterator[Attack]:
        field = self.script.field(self.script.transport_numbers[0])
        goal = Goal(field, Property.SECRECY, Leaks())
        network = self.replay(goal, sending_at_once(self.script, field.sender), seed)
        execution = Execution(tuple(network.events), collision(network, goal))
        description = "a half-duplex channel whose parties both send before either has received"
        yield Attack((AT_ONCE,), description, execution, self.labels(execution))

    def explain(self, analysis: Analysis) -> Explanation:
        return explain_mode(super().explain(analysis), self.script, self.mode, analysis)
