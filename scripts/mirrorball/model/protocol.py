"""The one interface between a protocol, whatever its family, and all that analyses or shows it.

Goals go by their names here. mirrorball.protocol.Protocol implements most of it for a family that
has a type for its goals.
"""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from mirrorball.support.errors import BadInputError
from mirrorball_ref.modes import Mode

from .analysis import Analysis
from .claims import Claim, Question
from .explanation import CaseStudy, Comparison, Explanation, MatrixRow, Phrase, Topic
from .prover_model import Model
from .steps import Attack, Execution, Step
from .vectors import VectorMaker


class AnyProtocol(ABC):
    name: str
    dialect_name: str | None
    mode: Mode | None = None  # of its transport, with rekeying; None is ordered, without
    vectors: VectorMaker | None = None
    notation: str | None = None  # its text, where its family has a notation
    notation_legend: str | None = None  # what a newcomer needs to read `definition`
    remarks: Sequence[str] = ()  # words such as "ours" that must go wherever its name does
    has_ephemeral_leaks = False  # whether goals with those were added beyond the claims'
    # Whether provers other than a checker have a weaker attacker, and so cannot give `holds`.
    has_only_cross_checks = False
    checker_only_goals: Collection[str] = ()  # those that the other provers' models leave out
    model_bounds: str | None = None  # a sentence on what those models cover less than Coq's does
    unmodelled: str | None = None  # completes "there is no Tamarin or ProVerif model of ..."
    attack_caveats: Sequence[str] = ()  # shown wherever its attacks, or a prover's runs, are
    case_study: Callable[[bytes], CaseStudy] | None = None  # given a seed

    def title(self, *more: str | None) -> str:
        """Its name beside a result: with its remarks, and any more that the view needs."""
        remarks = ", ".join(filter(None, (*self.remarks, *more)))
        return f"{self.name} ({remarks})" if remarks else self.name

    @property
    def argument(self) -> str:
        """A PROTOCOL argument that names it anywhere, with no need of a file."""
        return self.name

    @property
    def definition(self) -> str | None:
        """Its text for a reader, even if its name is enough for a command."""
        return self.notation

    @property
    def is_custom(self) -> bool:
        """Whether a user typed it, so that its name alone does not find it."""
        return self.argument != self.name

    @property
    def arguments(self) -> list[str]:
        """`argument`, and any options that it needs."""
        is_usual = self.dialect_name in (None, "spec")
        return [self.argument] if is_usual else [self.argument, "--dialect", str(self.dialect_name)]

    def command(self, verb: str, *words: str) -> str:
        """A command about it that works in any folder, pasted into a POSIX shell."""
        argument, *options = self.arguments
        return shlex.join(["mirrorball", verb, argument, *words, *options])

    # Claims and goals

    @property
    @abstractmethod
    def named_claims(self) -> Sequence[Claim[str]]: ...

    @property
    @abstractmethod
    def goal_names(self) -> Sequence[str]:
        """The goals in its models: those of its claims, and any that were included since."""

    @abstractmethod
    def has_goal(self, name: str) -> bool:
        """It may have goals that belong to no claim."""

    @abstractmethod
    def include_goal(self, name: str) -> None:
        """Put a goal that belongs to no claim into the models too."""

    def add_ephemeral_leaks(self) -> None:  # noqa: B027 (a family need have no such goals)
        """Include the goals in which ephemeral keys leak, if no claim has them."""

    @abstractmethod
    def ask_goal(self, name: str) -> Claim[str]:
        """A claim of that one goal, which is from now on among `goal_names`."""

    def ask(self, question: Question) -> Claim[str]:
        """The question as a claim, whose goals are from now on among `goal_names`."""
        raise BadInputError(f"{self.name} takes no question; `analyze` lists what breaks it")

    @abstractmethod
    def implications(self) -> Mapping[str, Sequence[str]]:
        """For each of `goal_names`: itself, then the others that imply it."""

    @abstractmethod
    def models(self, prover: str) -> list[Model]:
        """The full model, then any attack search. None if the prover has nothing to say."""

    def require_model(self, prover: str) -> None:
        if self.unmodelled and not self.models(prover):
            raise BadInputError(
                f"there is no Tamarin or ProVerif model of {self.unmodelled} yet; "
                f"only Coq decides the claims of {self.name}"
            )

    # Attacks

    @abstractmethod
    def search(self, goal: str) -> Execution | None:
        """The first run that is found to break the goal."""

    @abstractmethod
    def attacks_on(self, goal: str, seed: bytes) -> Iterator[Attack]:
        """Every attack found, each without the leaks that it does not need."""

    @abstractmethod
    def rerun(self, goal: str, steps: Sequence[Step], seed: bytes) -> Attack:
        """The steps as they run, whether or not they break the goal."""

    def side_attacks(self, seed: bytes) -> Mapping[str, Iterator[Attack]]:
        """Attacks that are about no claim, by the name that asks for them."""
        return {}

    def labels(self, execution: Execution) -> tuple[str, ...]:
        return tuple(
            event.label or (self.label(event.step) if event.step.message else "")
            for event in execution.events
        )

    def label(self, step: Step) -> str:
        """What the step's message is made of, for a chart."""
        return f"message {step.message}"

    # Results

    def explain(self, analysis: Analysis) -> Explanation:
        verdicts = {claim: Phrase(verdict, verdict) for claim, verdict in analysis.verdicts.items()}
        return Explanation(
            family=type(self).__name__,
            summary="a protocol from outside the suite",
            comparison=Comparison("Claim", verdicts, is_a_column=True),
            matrix=[MatrixRow({"Claim": {claim: claim for claim in verdicts}})],
        )

    def weaknesses(
        self, analysis: Analysis, attacks: Mapping[str, Attack]
    ) -> Mapping[Topic, Sequence[str]]:
        """For each topic that could concern it, the names of those `attacks` that show it."""
        return {}
