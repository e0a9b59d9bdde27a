"""The base class for a family of protocols."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic

from .model.claims import Claim, GoalT
from .model.protocol import AnyProtocol
from .model.steps import DEFAULT_SEED, Attack, Execution, Step, StepError
from .support.wording import as_sentence


class Protocol(AnyProtocol, Generic[GoalT]):
    """A subclass sets `name`, `dialect_name` and `claims`, and writes the abstract methods."""

    claims: Sequence[Claim[GoalT]]

    @abstractmethod
    def goal_name(self, goal: GoalT) -> str: ...

    @abstractmethod
    def describe(self, goal: GoalT) -> str:
        """The goal's sentence, with every premise, and with no capital or full stop."""

    @abstractmethod
    def implies(self, stronger: GoalT, weaker: GoalT) -> bool:
        """Whether `weaker` holds wherever `stronger` does. Verdicts rest on it, so prove it."""

    @abstractmethod
    def plans(self, goal: GoalT) -> Iterator[list[Step]]:
        """The attacks worth trying, simplest first."""

    @abstractmethod
    def execute(self, goal: GoalT, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> Execution:
        """Run the steps against the reference's parties, and judge them by the goal."""

    def claim(self, name: str, goals: Iterable[GoalT], alias: str | None = None) -> Claim[GoalT]:
        """A claim whose statement is the sentences of its goals, and nothing else."""
        distinct = tuple(dict.fromkeys(goals))
        statement = " ".join(as_sentence(self.describe(goal)) for goal in distinct)
        return Claim(name, statement, distinct, alias)

    @cached_property
    def goals(self) -> dict[str, GoalT]:
        """Every goal of every claim, by the name of its lemma."""
        return {self.goal_name(goal): goal for claim in self.claims for goal in claim.goals}

    def find_goal(self, name: str) -> GoalT | None:
        return self.goals.get(name)

    def add_goal(self, goal: GoalT) -> None:
        self.goals[self.goal_name(goal)] = goal

    def add_asked_goal(self, goal: GoalT) -> None:
        """As `add_goal`, but the models that the ledger has must stay as they are."""
        self.add_goal(goal)

    def attacks(self, goal: GoalT, seed: bytes = DEFAULT_SEED) -> Iterator[Execution]:
        executions = (self.execute(goal, plan, seed) for plan in self.plans(goal))
        return (execution for execution in executions if execution.violation)

    def find_attack(self, goal: GoalT) -> Execution | None:
        return next(self.attacks(goal), None)

    def without_needless_leaks(self, goal: GoalT, attack: Execution, seed: bytes) -> Execution:
        for leak in [step for step in attack.steps if step.action == "leak"]:
            rest = [step for step in attack.steps if step is not leak]
            try:
                shorter = self.execute(goal, rest, seed)
            except StepError:  # a later step uses what leaked
                continue
            attack = shorter if shorter.violation else attack
        return attack

    # The rest turns names into goals and back.

    @cached_property
    def named_claims(self) -> Sequence[Claim[str]]:
        return [
            Claim(claim.id, claim.statement, tuple(map(self.goal_name, claim.goals)), claim.alias)
            for claim in self.claims
        ]

    @property
    def goal_names(self) -> Sequence[str]:
        return list(self.goals)

    def has_goal(self, name: str) -> bool:
        return self.find_goal(name) is not None

    def include_goal(self, name: str) -> None:
        self.add_goal(self._goal(name))

    def ask_goal(self, name: str) -> Claim[str]:
        goal = self._goal(name)
        self.add_asked_goal(goal)
        name = self.goal_name(goal)
        return Claim(name, as_sentence(self.describe(goal)), (name,))

    def implications(self) -> Mapping[str, Sequence[str]]:
        implications = {name: [name] for name in self.goals}
        for name, weaker in self.goals.items():
            for other, stronger in self.goals.items():
                if other != name and self.implies(stronger, weaker):
                    implications[name].append(other)
        return implications

    def search(self, goal: str) -> Execution | None:
        return self.find_attack(self._goal(goal))

    def attacks_on(self, goal: str, seed: bytes) -> Iterator[Attack]:
        typed = self._goal(goal)
        for execution in self.attacks(typed, seed):
            yield self._attack(goal, self.without_needless_leaks(typed, execution, seed))

    def rerun(self, goal: str, steps: Sequence[Step], seed: bytes) -> Attack:
        return self._attack(goal, self.execute(self._goal(goal), steps, seed))

    def _goal(self, name: str) -> GoalT:
        goal = self.find_goal(name)
        if goal is None:
            raise KeyError(name)
        return goal

    def _attack(self, goal: str, execution: Execution) -> Attack:
        description = f"the claim that {self.describe(self._goal(goal))}"
        return Attack((goal,), description, execution, self.labels(execution), goal)
