"""The evidence rule: a claim holds by a proof, is broken by an executed attack, or is unknown."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from .claims import Claim, Verdict
from .results import LemmaStatus, Origin, ProverResults
from .steps import Execution

ATTACK = "attack"


@dataclass(frozen=True)
class Evidence:
    kind: str  # a prover's name, or ATTACK
    lemmas: tuple[str, ...]
    recorded: bool = False
    cached: bool = False
    version: str | None = None


@dataclass(frozen=True)
class Decision:
    claim: Claim[str]
    verdict: Verdict
    evidence: tuple[Evidence, ...]
    silent_provers: tuple[str, ...]  # asked, but with neither a proof nor a trace

    @property
    def is_attacked(self) -> bool:
        return any(item.kind == ATTACK for item in self.evidence)


@dataclass(frozen=True)
class Analysis:
    """The evidence about one protocol, and the verdicts that follow. Goals go by their names."""

    protocol_name: str
    claims: Sequence[Claim[str]]
    implications: Mapping[str, Sequence[str]]  # for each goal: itself, then those that imply it
    attacks: Mapping[str, Execution]  # by goal
    prover_results: Sequence[ProverResults] = ()
    # As in AnyProtocol. A cross-check's attacks count, and its proofs only beside a checker's.
    has_only_cross_checks: bool = False
    checker_only_goals: Collection[str] = ()
    model_bounds: str | None = None

    @cached_property
    def decisions(self) -> list[Decision]:
        return [self.decide(claim) for claim in self.claims]

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        return {decision.claim.id: decision.verdict for decision in self.decisions}

    @cached_property
    def disagreements(self) -> list[str]:
        return [
            f"{self.protocol_name}: {goal} is proved by {_kinds(self._proofs[goal])} "
            f"but refuted by {_kinds(self._refutations[goal])}"
            for goal in self.implications
            if self._is_disputed(goal)
        ]

    @property
    def crashes(self) -> list[str]:
        runs = (run for results in self.prover_results for run in results.runs)
        return [run.trouble for run in runs if run.has_crashed]

    @property
    def faults(self) -> list[str]:
        """What makes a command exit 1. A broken claim is not among them."""
        return [*(f"sources disagree on {line}" for line in self.disagreements), *self.crashes]

    def results_from(self, prover: str) -> ProverResults | None:
        return next((each for each in self.prover_results if each.prover == prover), None)

    def refuted_lemma(self, results: ProverResults, goal: str) -> str | None:
        """A refuted lemma that would follow from the goal: the goal itself, if that is one."""
        refuted = results.lemmas(LemmaStatus.REFUTED)
        weaker = [other for other, stronger in self.implications.items() if goal in stronger]
        return next((name for name in (goal, *weaker) if name in refuted), None)

    @cached_property
    def _proofs(self) -> dict[str, list[Evidence]]:
        proofs: dict[str, list[Evidence]] = {goal: [] for goal in self.implications}
        for results in sorted(self.prover_results, key=self._is_cross_check):
            proved = results.lemmas(LemmaStatus.PROVED)
            for goal, stronger_goals in self.implications.items():
                if self._is_cross_check(results) and not proofs[goal]:
                    continue
                if lemma := next((name for name in stronger_goals if name in proved), None):
                    proofs[goal].append(_cite(results, lemma))
        return proofs

    @cached_property
    def _refutations(self) -> dict[str, list[Evidence]]:
        refutations: dict[str, list[Evidence]] = {goal: [] for goal in self.implications}
        for goal, found in refutations.items():
            if goal in self.attacks:
                found.append(Evidence(ATTACK, (goal,)))
            for results in self.prover_results:
                if results.can_refute and (lemma := self.refuted_lemma(results, goal)):
                    found.append(_cite(results, lemma))
        return refutations

    @cached_property
    def _checkers(self) -> set[str]:
        return {results.prover for results in self.prover_results if not results.can_refute}

    def _is_cross_check(self, results: ProverResults) -> bool:
        return self.has_only_cross_checks and results.can_refute

    def _is_disputed(self, goal: str) -> bool:
        return bool(self._proofs[goal] and self._refutations[goal])

    def decide(self, claim: Claim[str]) -> Decision:
        against = _merge([item for goal in claim.goals for item in self._refutations[goal]])
        proofs = [item for goal in claim.goals for item in self._proofs[goal]]
        # A prover is cited for a claim only if it proves every goal by itself.
        provers_by_goal = [{item.kind for item in self._proofs[goal]} for goal in claim.goals]
        complete = set.intersection(*provers_by_goal)
        support = _merge([item for item in proofs if item.kind in complete])
        if any(map(self._is_disputed, claim.goals)):
            verdict, evidence = Verdict.UNKNOWN, support + against
        elif against:
            is_executed = any(item.kind == ATTACK for item in against)
            verdict, evidence = Verdict.BROKEN if is_executed else Verdict.UNKNOWN, against
        else:
            verdict, evidence = Verdict.HOLDS if support else Verdict.UNKNOWN, support
        if verdict is Verdict.HOLDS and self.model_bounds and not complete & self._checkers:
            claim = replace(claim, statement=f"{claim.statement} {self.model_bounds}")
        heard = {item.kind for item in evidence}
        is_modelled = not any(goal in self.checker_only_goals for goal in claim.goals)
        asked = (each.prover for each in self.prover_results if each.can_refute and is_modelled)
        return Decision(claim, verdict, evidence, tuple(p for p in asked if p not in heard))


def _cite(results: ProverResults, lemma: str) -> Evidence:
    recorded, cached = results.origin is Origin.RECORDED, results.origin is Origin.CACHED
    return Evidence(results.prover, (lemma,), recorded, cached, results.version)


def _merge(items: list[Evidence]) -> tuple[Evidence, ...]:
    """One item for each kind, with all of that kind's lemmas."""
    merged: dict[str, Evidence] = {}
    for item in items:
        earlier = merged[item.kind].lemmas if item.kind in merged else ()
        merged[item.kind] = replace(item, lemmas=tuple(dict.fromkeys(earlier + item.lemmas)))
    return tuple(merged.values())


def _kinds(items: list[Evidence]) -> str:
    return " and ".join(item.kind for item in items)
