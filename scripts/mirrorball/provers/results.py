"""What one prover has to say about one protocol, whether just now or in the ledger."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mirrorball.protocol import Protocol

from .entries import Ledger, ProverRun
from .interface import LemmaStatus


@dataclass(frozen=True)
class ProverResults:
    prover: str
    runs: list[ProverRun]
    is_recorded: bool
    is_cached: bool = False

    def lemmas(self, finding: LemmaStatus) -> dict[str, ProverRun]:
        """A failed run says nothing, and an attack search proves nothing."""
        return {
            name: run
            for run in self.runs
            if not run.entry.failure
            and not (run.entry.is_attack_search and finding is LemmaStatus.PROVED)
            for name, result in run.entry.lemmas.items()
            if result.finding is finding
        }

    def proofs(self, protocol: Protocol[Any], goal: object) -> list[str]:
        """The proved lemmas from which the goal follows."""
        goals = protocol.goals
        proved: Iterable[str] = self.lemmas(LemmaStatus.PROVED)
        return [name for name in proved if name in goals and protocol.implies(goals[name], goal)]

    def refutations(self, protocol: Protocol[Any], goal: object) -> list[str]:
        """The refuted lemmas that would follow from the goal."""
        goals = protocol.goals
        refuted: Iterable[str] = self.lemmas(LemmaStatus.REFUTED)
        return [name for name in refuted if name in goals and protocol.implies(goal, goals[name])]


def recorded_results(protocol: Protocol[Any], prover: str, ledger: Ledger) -> ProverResults | None:
    found = (ledger.find(prover, protocol.name, model.sha256) for model in protocol.models(prover))
    runs = [run for run in found if run]
    return ProverResults(prover, runs, is_recorded=True) if runs else None
