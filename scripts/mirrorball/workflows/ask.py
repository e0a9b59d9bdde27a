"""Decides an analyst's own question by the same evidence rule as any claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from mirrorball.model.analysis import Decision
from mirrorball.model.claims import Question
from mirrorball.model.steps import DEFAULT_SEED
from mirrorball.protocol import AnyProtocol
from mirrorball.provers import PROVERS

from .analyze import AnalysedProtocol, analyse_together, faults_of
from .attack import FoundAttacks, find_attacks

_LATE_IS_EARLY = (
    "A key that leaks after one payload is sent can forge the next. So for any property but "
    "secrecy, --leak-late asks the same as --leak."
)


@dataclass(frozen=True)
class Answer:
    analysed: AnalysedProtocol
    decision: Decision
    attacks: FoundAttacks
    caveats: Sequence[str]  # about the question, besides those about the protocol

    def faults(self, must_hold: bool) -> list[str]:
        required = [self.decision.claim.id] if must_hold else []
        return faults_of([self.analysed], required)


def ask(protocol: AnyProtocol, question: Question) -> Answer:
    claim = protocol.ask(question)
    (analysed,) = analyse_together([protocol], list(PROVERS))
    decision = analysed.analysis.decide(claim)
    attacks = find_attacks(protocol, claim.id, DEFAULT_SEED, every_way=False)
    caveats = [_LATE_IS_EARLY] if question.late_leaks and question.property != "secrecy" else []
    return Answer(analysed, decision, FoundAttacks(protocol, attacks), caveats)
