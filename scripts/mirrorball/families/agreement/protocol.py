"""A variant of the Julia Key Agreement, as the analysis sees it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from mirrorball.model.analysis import Analysis
from mirrorball.model.explanation import Explanation, Topic
from mirrorball.model.steps import Attack, Execution, Step
from mirrorball.protocol import DEFAULT_SEED, SANITY, Model, Protocol
from mirrorball.provers import language_of
from mirrorball.provers.interface import AttackSearch
from mirrorball.provers.templates import render_model
from mirrorball_ref.jka.variants import Variant

from . import late_identity
from .algebra import bound_theorems
from .cancellation import NEIGHBOURS, cancellation_study
from .claims import D_UNIQUENESS, Goal, describe_goal, goal_name, jka_claims
from .explanation import explain_variant
from .judge import violation
from .labels import message_label
from .network import JkaNetwork
from .plans import plans
from .topics import TOPICS


class JkaProtocol(Protocol[Goal]):
    def __init__(self, variant: Variant) -> None:
        self.variant = self.description = variant
        self.remarks = ["ours"] if variant.is_ours else []
        self.case_study = cancellation_study if variant.name in NEIGHBOURS else None
        self.name = variant.name
        self.dialect_name = None
        self.claims = jka_claims(variant)

    def goal_name(self, goal: Goal) -> str:
        return goal_name(goal)

    def describe(self, goal: Goal) -> str:
        return describe_goal(goal)

    def implies(self, stronger: Goal, weaker: Goal) -> bool:
        """No proof relates these goals, so the provers are given every one."""
        return stronger == weaker

    def models(self, prover: str) -> list[Model]:
        language = language_of(prover)
        if not language.has_template("jka.j2"):
            return []
        model = partial(Model, prover, comment=language.comment)
        if language.runs_a_checker:
            theorems = bound_theorems(self.variant)
            render_bounds = partial(self._render_bounds, prover)
            return [model((SANITY, *theorems), render_bounds)] if theorems else []

        def render(selected: Collection[str], attack_search: bool = False) -> str:
            goals = {name: goal for name, goal in self.goals.items() if name in selected}
            return render_model(
                prover,
                "jka.j2",
                variant=self.variant,
                identifier=self.name.replace("-", "_"),
                selected=selected,
                goals=goals,
                attack_search=attack_search,
                describe=describe_goal,
            )

        models = [model((SANITY, D_UNIQUENESS, *self.goals), render)]
        if language.attack_search is not AttackSearch.NONE:
            search = partial(render, attack_search=True)
            models.append(model(tuple(self.goals), search, is_attack_search=True))
        return models

    def _render_bounds(self, prover: str, selected: Collection[str]) -> str:
        theorems = [name for name in bound_theorems(self.variant) if name in selected]
        return render_model(prover, "jka.j2", variant=self.variant, theorems=theorems)

    def plans(self, goal: Goal) -> Iterator[list[Step]]:
        return plans(self.variant, goal)

    def replay(self, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> JkaNetwork:
        return _replay(self.variant, tuple(steps), seed)

    def execute(self, goal: Goal, steps: Sequence[Step], seed: bytes = DEFAULT_SEED) -> Execution:
        network = self.replay(steps, seed)
        return Execution(tuple(network.events), violation(network, goal))

    def side_attacks(self, seed: bytes) -> Mapping[str, Iterator[Attack]]:
        def late_s1() -> Iterator[Attack]:
            description = "a responder that, unlike the reference, learns S1 after it has sent E2"
            execution = late_identity.late_identity_attack(self.variant, seed)
            yield Attack((late_identity.NAME,), description, execution, self.labels(execution))

        return {late_identity.NAME: late_s1()} if self.variant.coefficients else {}

    def label(self, step: Step) -> str:
        return message_label(self.variant, step)

    def explain(self, analysis: Analysis) -> Explanation:
        return explain_variant(self.variant, analysis)

    def weaknesses(
        self, analysis: Analysis, attacks: Mapping[str, Attack]
    ) -> Mapping[Topic, Sequence[str]]:
        """Our own variants are weakened on purpose, so their attacks are no finding."""
        topics = {} if self.variant.is_ours else TOPICS
        return {topic: [name for name in topics[topic] if name in attacks] for topic in topics}


@lru_cache(maxsize=64)
def _replay(variant: Variant, steps: tuple[Step, ...], seed: bytes) -> JkaNetwork:
    """Several goals are judged on the same run."""
    network = JkaNetwork(variant, seed)
    network.run(steps)
    return network
