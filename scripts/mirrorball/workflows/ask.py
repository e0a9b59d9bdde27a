"""Decides an analyst's own question by the same evidence rule as any claim."""

from dataclasses import dataclass, replace

from mirrorball.families.lookup import in_mode, protocol_from
from mirrorball.model.analysis import Decision
from mirrorball.model.claims import Question
from mirrorball.model.steps import DEFAULT_SEED
from mirrorball.provers import PROVERS
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.modes import Mode

from .analyze import AnalysedProtocol, analyse_together
from .attack import FoundAttacks, find_attacks


@dataclass(frozen=True)
class Answer:
    analysed: AnalysedProtocol
    decision: Decision
    attacks: FoundAttacks


def ask(name: str, dialect: Dialect, question: Question, mode: Mode | None = None) -> Answer:
    protocol = in_mode(protocol_from(name, dialect), mode)
    claim = protocol.ask(question)
    (analysed,) = analyse_together([protocol], list(PROVERS))
    (decision,) = replace(analysed.analysis, claims=[claim]).decisions
    attacks = find_attacks(protocol, claim.id, DEFAULT_SEED, every_way=False)
    return Answer(analysed, decision, FoundAttacks(protocol, attacks))
