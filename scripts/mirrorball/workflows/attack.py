"""Collects the attacks that `mirrorball attack` shows for a protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from mirrorball.families.lookup import attacks_on_invalid, claim_from
from mirrorball.model.analysis import Analysis
from mirrorball.model.explanation import CaseStudy
from mirrorball.model.results import LemmaStatus, ProverRun
from mirrorball.model.steps import Attack, Step
from mirrorball.protocol import AnyProtocol
from mirrorball.provers import optional_provers
from mirrorball.provers.results import recorded_results
from mirrorball.provers.traces import outline
from mirrorball_ref.dialects import Dialect


@dataclass(frozen=True)
class RecordedTrace:
    """A prover's own attack on the same goal, or on a weaker one."""

    prover_title: str
    lemma: str
    run: ProverRun
    makes_the_same_moves: bool


@dataclass(frozen=True)
class FoundAttacks:
    protocol: AnyProtocol
    attacks: Sequence[Attack]
    traces: dict[Attack, list[RecordedTrace]] = field(default_factory=dict)
    case_study: CaseStudy | None = None
    if_none: str = "That proves nothing; `mirrorball analyze` looks for a proof."


def attack_protocol(
    protocol: AnyProtocol, target: str | None, seed: bytes, every_way: bool
) -> FoundAttacks:
    attacks = find_attacks(protocol, target, seed, every_way)
    if target:
        traces = {attack: list(_recorded_traces(protocol, attack)) for attack in attacks}
        return FoundAttacks(protocol, attacks, traces)
    case_study = protocol.case_study(seed) if protocol.case_study else None
    return FoundAttacks(protocol, attacks, case_study=case_study)


def attack_invalid_pattern(argument: str, dialect: Dialect, seed: bytes) -> FoundAttacks:
    protocol, attacks = attacks_on_invalid(argument, dialect, seed)
    if_none = "That proves nothing, and a field that this dialect leaves in clear needs none."
    if protocol.kem_name:
        if_none += " Mirrorball has no attack on an e1 or a ciphertext whose key repeats."
    return FoundAttacks(protocol, attacks, if_none=if_none)


def find_attacks(
    protocol: AnyProtocol, target: str | None, seed: bytes, every_way: bool
) -> list[Attack]:
    """`target` is a claim, a goal or a side attack. With none, an attack on each broken claim."""
    limit = None if every_way else 1
    side_attacks = protocol.side_attacks(seed)
    if target is None:
        goals = {claim.id: claim.goals for claim in protocol.named_claims}
    elif target in side_attacks:
        return list(islice(side_attacks[target], limit))
    elif protocol.has_goal(target):
        goals = {target: (target,)}
    else:
        goals = {target: claim_from(protocol, target).goals}

    distinct: dict[tuple[Step, ...], Attack] = {}
    for name, its_goals in goals.items():
        attacks = (attack for goal in its_goals for attack in protocol.attacks_on(goal, seed))
        for attack in islice(attacks, limit):
            steps = tuple(attack.execution.steps)
            first = distinct.get(steps, replace(attack, names=()))
            distinct[steps] = replace(first, names=tuple(dict.fromkeys([*first.names, name])))
    found = list(distinct.values())
    if target is None:
        found += [attack for some in side_attacks.values() for attack in islice(some, limit)]
    return found


def _recorded_traces(protocol: AnyProtocol, attack: Attack) -> Iterator[RecordedTrace]:
    if attack.goal is None:
        return
    recorded = recorded_results(protocol, optional_provers())
    analysis = Analysis(protocol.name, [], protocol.implications(), {}, recorded)
    for results in recorded:
        if lemma := analysis.refuted_lemma(results, attack.goal):
            run = results.lemmas(LemmaStatus.REFUTED)[lemma]
            is_same = outline(run.entry.lemmas[lemma].trace) == outline(attack.execution.steps)
            yield RecordedTrace(results.title, lemma, run, is_same)
