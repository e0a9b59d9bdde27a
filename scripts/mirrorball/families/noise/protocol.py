"""A Disco pattern in a dialect, as the analysis sees it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import assert_never

from mirrorball.model.analysis import Analysis
from mirrorball.model.claims import Verdict
from mirrorball.model.explanation import Explanation, Topic
from mirrorball.model.results import LemmaStatus
from mirrorball.model.script import script_of
from mirrorball.model.steps import Attack, Execution, Step
from mirrorball.protocol import DEFAULT_SEED, SANITY, Model, Protocol
from mirrorball.provers import DEFAULT_PROVER, language_of
from mirrorball.provers.interface import AttackSearch
from mirrorball.support.errors import BadInputError
from mirrorball_ref.catalogue import find_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.errors import PatternError
from mirrorball_ref.pattern import Pattern, Role, Token

from .claims import pattern_claims
from .explanation import PatternTables
from .goals import Goal, Property, When, describe_goal, goal_name
from .hiding import identity_hiding
from .judge import violation
from .leak_sets import every_leak_goal, minimal_unproved
from .models import checker_model, disco_model
from .network import PatternNetwork
from .plans import plans
from .probes import probe_name, successful_probes
from .topics import weaknesses


class PatternProtocol(Protocol[Goal]):
    def __init__(self, pattern: Pattern, dialect: Dialect) -> None:
        self.script = self.description = script_of(pattern, dialect)
        self.notation = "\n".join(pattern.lines())
        self.name = pattern.name
        self.dialect_name = dialect.name
        self.claims = pattern_claims(self.script)

    @cached_property
    def argument(self) -> str:
        pattern = self.script.pattern
        with suppress(PatternError):  # a user's pattern may be called NNpsk9
            if find_pattern(pattern.name) == pattern:
                return pattern.name
        return f"{pattern.name}: {'; '.join(pattern.lines())}"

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
        """As `implies` in proofs/disco/Implication.v, which is proved sound."""
        follows = stronger.property is weaker.property or (
            weaker.property is Property.AUTHENTICATION and stronger.property is not Property.SECRECY
        )
        return (
            follows
            and stronger.field == weaker.field
            and stronger.is_passive <= weaker.is_passive
            and weaker.leaks.within(stronger.leaks)
        )

    def _require_support(self) -> None:
        """Vectors can be made for more than the proofs and attacks cover."""
        if self.script.dialect.is_noise:
            raise BadInputError("standard Noise cannot be analysed yet")
        if any(self.script.pattern.is_known_beforehand(role, Token.E) for role in Role):
            raise BadInputError("an ephemeral in a pre-message cannot be analysed yet")

    def models(self, prover: str) -> list[Model]:
        self._require_support()
        language = language_of(prover)
        if not language.has_template("disco.j2"):
            return []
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

    def replay(
        self, goal: Goal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED
    ) -> PatternNetwork:
        self._require_support()
        network = PatternNetwork(
            self.script, seed, goal.field if goal.property is Property.SECRECY else None
        )
        network.run(steps)
        return network

    def execute(self, goal: Goal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> Execution:
        network = self.replay(goal, steps, seed)
        return Execution(tuple(network.events), violation(network, goal))

    def side_attacks(self, seed: bytes) -> Mapping[str, Iterator[Attack]]:
        self._require_support()

        def probes(role: Role) -> Iterator[Attack]:
            for probe, execution in successful_probes(self.script, role, seed):
                yield Attack((probe_name(role),), str(probe), execution, self.labels(execution))

        known = filter(self.script.pattern.is_known_beforehand, Role)
        return {probe_name(role): probes(role) for role in known}

    def label(self, step: Step) -> str:
        _arrow, _, tokens = self.script.heading(step.message or 0).partition(" ")
        return tokens or f"payload {step.message}"

    def explain(self, analysis: Analysis) -> Explanation:
        hiding = {role: identity_hiding(self, self.script, analysis, role) for role in Role}
        tables = PatternTables(self.script, analysis, hiding, self.breaking_leaks(analysis))
        return tables.explanation()

    def breaking_leaks(self, analysis: Analysis) -> dict[Goal, Verdict]:
        """The least sets of leaks that Coq does not prove harmless. Empty if it has not run."""
        results = analysis.results_from(DEFAULT_PROVER)
        if results is None:
            return {}
        lemmas = results.lemmas(LemmaStatus.PROVED)
        proved = {goal for name, goal in self.leak_goals.items() if name in lemmas}
        verdicts = {}
        for goal in minimal_unproved(self.leak_goals.values(), proved):
            is_attacked = goal_name(goal) in analysis.attacks or self.find_attack(goal)
            verdicts[goal] = Verdict.BROKEN if is_attacked else Verdict.UNKNOWN
        return verdicts

    def weaknesses(
        self, analysis: Analysis, attacks: Mapping[str, Attack]
    ) -> Mapping[Topic, Sequence[str]]:
        return weaknesses(self.script, analysis.verdicts, attacks)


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
