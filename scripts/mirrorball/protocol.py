"""What the analysis needs to know of a protocol, whichever family it belongs to."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Generic

from mirrorball.model.claims import Claim, GoalT
from mirrorball.model.prover_model import SANITY as SANITY
from mirrorball.model.prover_model import Model as Model
from mirrorball.model.steps import Execution, Step

DEFAULT_SEED = b"mirrorball"


class Protocol(ABC, Generic[GoalT]):
    name: str
    dialect_name: str | None
    claims: Sequence[Claim[GoalT]]
    has_ephemeral_leaks = False  # whether goals with those were added beyond the claims'

    @cached_property
    def goals(self) -> dict[str, GoalT]:
        """Every goal of every claim, by the name of its lemma."""
        return {self.goal_name(goal): goal for claim in self.claims for goal in claim.goals}

    def find_goal(self, name: str) -> GoalT | None:
        return self.goals.get(name)

    def add_goal(self, goal: GoalT) -> None:
        """Put a goal that belongs to no claim into the models too."""
        self.goals[self.goal_name(goal)] = goal

    @abstractmethod
    def goal_name(self, goal: GoalT) -> str: ...

    @abstractmethod
    def describe(self, goal: GoalT) -> str: ...

    @abstractmethod
    def implies(self, stronger: GoalT, weaker: GoalT) -> bool:
        """Whether, by their definitions alone, `weaker` holds wherever `stronger` does."""

    @abstractmethod
    def models(self, prover: str) -> list[Model]:
        """The full model, then any attack search."""

    @abstractmethod
    def plans(self, goal: GoalT) -> Iterator[list[Step]]:
        """The attacks worth trying, simplest first."""

    @abstractmethod
    def execute(self, goal: GoalT, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> Execution:
        """Run the steps against the reference's parties, and judge them by the goal."""

    def attacks(self, goal: GoalT, seed: bytes = DEFAULT_SEED) -> Iterator[Execution]:
        executions = (self.execute(goal, plan, seed) for plan in self.plans(goal))
        return (execution for execution in executions if execution.violation)

    def find_attack(self, goal: GoalT) -> Execution | None:
        return next(self.attacks(goal), None)

    def without_needless_leaks(self, goal: GoalT, attack: Execution, seed: bytes) -> Execution:
        for leak in [step for step in attack.steps if step.action == "leak"]:
            shorter = self.execute(goal, [step for step in attack.steps if step is not leak], seed)
            attack = shorter if shorter.violation else attack
        return attack
