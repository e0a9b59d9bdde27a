"""A Disco pattern in a dialect, as the analysis sees it."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import assert_never

from mirrorball.model.script import script_of
from mirrorball.model.steps import Execution, Step
from mirrorball.protocol import DEFAULT_SEED, SANITY, Model, Protocol
from mirrorball.provers import language_of
from mirrorball.provers.interface import AttackSearch
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Pattern, Role, Token

from .claims import disco_claims
from .goals import Goal, Property, When, describe_goal, goal_name
from .judge import violation
from .leak_sets import every_leak_goal
from .models import checker_model, disco_model
from .network import DiscoNetwork
from .plans import plans


class DiscoProtocol(Protocol[Goal]):
    def __init__(self, pattern: Pattern, dialect: Dialect) -> None:
        self.script = script_of(pattern, dialect)
        self.name = pattern.name
        self.dialect_name = dialect.name
        self.claims = disco_claims(self.script)

    def goal_name(self, goal: Goal) -> str:
        return goal_name(goal)

    @cached_property
    def leak_goals(self) -> dict[str, Goal]:
        """Beyond the named claims, any set of leaks for any payload."""
        return {goal_name(goal): goal for goal in every_leak_goal(self.script)}

    def find_goal(self, name: str) -> Goal | None:
        return self.goals.get(name) or self.leak_goals.get(name)

    def add_ephemeral_leaks(self) -> None:
        """Every secrecy and authentication goal: any set of leaks, ephemerals included."""
        self.has_ephemeral_leaks = True
        for goal in self.leak_goals.values():
            if goal.property is not Property.NO_REPLAY:
                self.add_goal(goal)

    def describe(self, goal: Goal) -> str:
        return describe_goal(goal)

    def implies(self, stronger: Goal, weaker: Goal) -> bool:
        follows = stronger.property is weaker.property or (
            weaker.property is Property.AUTHENTICATION and stronger.property is not Property.SECRECY
        )
        return (
            follows
            and stronger.field == weaker.field
            and stronger.is_passive <= weaker.is_passive
            and weaker.leaks.within(stronger.leaks)
        )

    def models(self, prover: str) -> list[Model]:
        language = language_of(prover)
        model = partial(Model, prover, comment=language.comment)
        if language.runs_a_checker:
            goals = self.goals | self.leak_goals
            return [model((SANITY, *goals), partial(checker_model, self.script, prover, goals))]
        has_static = any(self.script.pattern.has_key(role, Token.S) for role in Role)
        supporting = ["static_key_secrecy"] if has_static else []
        supporting += ["session_key_secrecy", "handshake_hash_agreement"]
        sought = [n for n, goal in self.goals.items() if _is_sought(goal, language.attack_search)]
        render = partial(disco_model, self.script, prover, self.goals.values())
        return [
            model((SANITY, *supporting, *self.goals), partial(render, attack_search=False)),
            model(tuple(sought), partial(render, attack_search=True), is_attack_search=True),
        ]

    def plans(self, goal: Goal) -> Iterator[list[Step]]:
        return plans(self.script, goal)

    def replay(self, goal: Goal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> DiscoNetwork:
        network = DiscoNetwork(
            self.script, seed, goal.field if goal.property is Property.SECRECY else None
        )
        network.run(steps)
        return network

    def execute(self, goal: Goal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> Execution:
        network = self.replay(goal, steps, seed)
        return Execution(tuple(network.events), violation(network, goal))


def _is_sought(goal: Goal, search: AttackSearch) -> bool:
    match search:
        case AttackSearch.NONE:
            return False
        case AttackSearch.LATE_LEAKS:
            return When.LATE in goal.leaks and not goal.leaks.has_ephemeral
        case AttackSearch.ALL:
            return True
        case _:
            assert_never(search)
