"""The evidence rule: a claim holds by a proof, is broken by an executed attack, or is unknown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mirrorball.provers.results import ProverResults
from mirrorball.workflows.groundwork import Groundwork

from .claims import Claim, Verdict


@dataclass(frozen=True)
class Evidence:
    kind: str  # coq, tamarin, proverif or attack
    lemmas: tuple[str, ...]
    recorded: bool = False
    cached: bool = False
    version: str | None = None


@dataclass(frozen=True)
class Decision:
    claim: Claim[Any]
    verdict: Verdict
    evidence: tuple[Evidence, ...]
    silent_provers: tuple[str, ...]  # asked, but with neither a proof nor a trace


class Analysis:
    def __init__(self, groundwork: Groundwork, prover_results: Sequence[ProverResults]) -> None:
        self.groundwork = groundwork
        self.protocol = groundwork.protocol
        self.prover_results = prover_results

    @cached_property
    def decisions(self) -> list[Decision]:
        return [self._decide(claim) for claim in self.protocol.claims]

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        return {decision.claim.id: decision.verdict for decision in self.decisions}

    @cached_property
    def disagreements(self) -> list[str]:
        return [
            f"{self.protocol.name}: {name} is proved by {_kinds(proofs)} "
            f"but refuted by {_kinds(refutations)}"
            for name, (proofs, refutations) in self._evidence.items()
            if proofs and refutations
        ]

    @cached_property
    def _evidence(self) -> dict[str, tuple[list[Evidence], list[Evidence]]]:
        """For each goal, what is for it and what is against it."""
        return {
            name: (list(self._proofs(name)), list(self._refutations(name)))
            for name in self.protocol.goals
        }

    def _proofs(self, name: str) -> Iterator[Evidence]:
        if name in self.groundwork.proved_in_coq:
            yield Evidence("coq", (name,))
        for results in self.prover_results:
            if lemmas := results.proofs(self.protocol, self.protocol.goals[name]):
                yield _cite(results, lemmas[0])

    def _refutations(self, name: str) -> Iterator[Evidence]:
        if name in self.groundwork.attacks:
            yield Evidence("attack", (name,))
        for results in self.prover_results:
            if lemmas := results.refutations(self.protocol, self.protocol.goals[name]):
                yield _cite(results, lemmas[0])

    def _decide(self, claim: Claim[Any]) -> Decision:
        sides = [self._evidence[self.protocol.goal_name(goal)] for goal in claim.goals]
        against = _merge([item for _, refutations in sides for item in refutations])
        # A prover is cited for a claim only if it proves every goal by itself.
        complete = set.intersection(*({item.kind for item in proofs} for proofs, _ in sides))
        support = _merge([item for proofs, _ in sides for item in proofs if item.kind in complete])
        if any(proofs and refutations for proofs, refutations in sides):
            verdict, evidence = Verdict.UNKNOWN, support + against
        elif against:
            is_executed = any(item.kind == "attack" for item in against)
            verdict, evidence = Verdict.BROKEN if is_executed else Verdict.UNKNOWN, against
        else:
            verdict, evidence = Verdict.HOLDS if support else Verdict.UNKNOWN, support
        heard = {item.kind for item in evidence}
        silent = tuple(t.prover for t in self.prover_results if t.prover not in heard)
        return Decision(claim, verdict, evidence, silent)


def _cite(results: ProverResults, lemma: str) -> Evidence:
    version = results.runs[0].entry.version
    return Evidence(results.prover, (lemma,), results.is_recorded, results.is_cached, version)


def _merge(items: list[Evidence]) -> tuple[Evidence, ...]:
    merged: dict[str, Evidence] = {}
    for item in items:
        earlier = merged[item.kind].lemmas if item.kind in merged else ()
        lemmas = tuple(dict.fromkeys(earlier + item.lemmas))
        merged[item.kind] = Evidence(item.kind, lemmas, item.recorded, item.cached, item.version)
    return tuple(merged.values())


def _kinds(items: list[Evidence]) -> str:
    return " and ".join(item.kind for item in items)
