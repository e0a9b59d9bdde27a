"""Derives the identity-hiding grades of Noise section 7.8 from proofs and executed attacks.

Each grade names a way to learn a static key, or to check a guess at it. Of those ways that run, we
take the one that needs least. Nothing here proves that no easier attack exists, and the attacks of
answers.py, which Noise does not grade, are often easier.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple

from mirrorball.model.analysis import Analysis
from mirrorball.model.claims import Verdict
from mirrorball.model.steps import DEFAULT_SEED, Attack
from mirrorball.protocol import AnyProtocol
from mirrorball_ref.pattern import Role

from .answers import answered_guesses, answered_replays
from .claims import HIDING_LEVELS, hiding_claim_id
from .probes import Probe, candidate_checks, describe_probe, successful_probes
from .script import Content, Script

_INITIATOR, _RESPONDER = Role
_CANDIDATES = "candidates"
_UNGRADED = {"probed": answered_guesses, "recognised": answered_replays}


@dataclass(frozen=True)
class UngradedAttack:
    attack: str
    description: str


@dataclass(frozen=True)
class Hiding:
    grade: int | None
    description: str
    proved: tuple[str, ...] = ()  # the claims about reading the key that hold
    attack: str | None = None  # the attack that rules out a better grade
    ungraded: tuple[UngradedAttack, ...] = ()


class _Means(NamedTuple):
    """What an executed attack on a transmitted key really used."""

    static_key: bool  # the private key of the victim's peer
    plays: Role | None  # None if Mallory only listens


class _Definition(NamedTuple):
    grade: int
    description: str
    holds: frozenset[str]  # the levels of HIDING_LEVELS that are proved
    easiest: tuple[_Means | None, ...]  # of the attacks that ran; None if there was none


_TRANSMITTED = (
    _Definition(0, "readable by an eavesdropper", frozenset(), (_Means(False, None),)),
    _Definition(
        1,
        "encrypted, with forward secrecy, but to an anonymous initiator",
        frozenset({"passive"}),
        (_Means(False, _INITIATOR),),
    ),
    _Definition(
        2,
        "encrypted, with forward secrecy, but to an anonymous responder",
        frozenset({"passive"}),
        (_Means(False, _RESPONDER),),
    ),
    _Definition(
        4,
        "encrypted to the peer's static key, without forward secrecy",
        frozenset({"active"}),
        (_Means(True, None),),
    ),
    _Definition(
        6,
        "encrypted to a known peer, with weak forward secrecy",
        frozenset({"passive", "active"}),
        (_Means(True, _INITIATOR), _Means(True, _RESPONDER)),
    ),
    _Definition(
        8,
        "encrypted, with forward secrecy, to a peer who has proved that it holds its static key",
        frozenset({"passive", "active", "forward"}),
        (None,),
    ),
)
_NOT_TRANSMITTED = {
    Probe(plays=None, private=(_RESPONDER,), public=()): 3,
    Probe(plays=None, private=(_RESPONDER,), public=(_INITIATOR,)): 5,
    Probe(plays=_INITIATOR, private=(_INITIATOR,), public=()): 7,
    Probe(plays=_INITIATOR, private=(), public=(_RESPONDER,)): 9,
}


def identity_hiding(
    protocol: AnyProtocol, script: Script, analysis: Analysis, role: Role
) -> Hiding | None:
    """None if the role has no static key."""
    field = script.key_field(role, Content.S)
    if field is None:
        return None
    return _of_sent_key(protocol, analysis, role) if field.message else _of_known_key(script, role)


def attacks_on_known_keys(
    protocol: AnyProtocol, script: Script, seed: bytes
) -> dict[str, Iterator[Attack]]:
    """By the name that `mirrorball attack` takes."""

    def attacks(role: Role, kind: str) -> Iterator[Attack]:
        for description, run in {_CANDIDATES: candidate_checks, **_UNGRADED}[kind](
            script, role, seed
        ):
            yield Attack((_attack_name(role, kind),), description, run, protocol.labels(run))

    known = product(filter(script.is_known_beforehand, Role), (_CANDIDATES, *_UNGRADED))
    return {_attack_name(role, kind): attacks(role, kind) for role, kind in known}


def _attack_name(role: Role, kind: str) -> str:
    return f"{role.value}-{kind}"


def _of_known_key(script: Script, role: Role) -> Hiding:
    ungraded = tuple(
        UngradedAttack(_attack_name(role, kind), description)
        for kind, attacks in _UNGRADED.items()
        for description, _ in islice(attacks(script, role, DEFAULT_SEED), 1)
    )
    for probe, execution in successful_probes(script, role):
        grade = _NOT_TRANSMITTED.get(replace(probe, has_psk=False))
        description = f"not sent, but {describe_probe(script, probe, execution)}"
        return Hiding(grade, description, (), _attack_name(role, _CANDIDATES), ungraded)
    description = "not sent; no candidate check was found, which proves nothing"
    return Hiding(None, description, ungraded=ungraded)


def _of_sent_key(protocol: AnyProtocol, analysis: Analysis, role: Role) -> Hiding:
    levels = {hiding_claim_id(role, grade): level for grade, level in HIDING_LEVELS.items()}
    decisions = [decision for decision in analysis.decisions if decision.claim.id in levels]
    if any(decision.verdict is Verdict.UNKNOWN for decision in decisions):
        return Hiding(None, "unknown")
    proved = tuple(each.claim.id for each in decisions if each.verdict is Verdict.HOLDS)
    means = {
        decision.claim.id: _means(next(protocol.attacks_on(goal, DEFAULT_SEED)))
        for decision in decisions
        for goal in decision.claim.goals
        if goal in analysis.attacks
    }
    easiest = min(means, key=lambda claim: _difficulty(means[claim]), default=None)
    used = means[easiest] if easiest else None
    for definition in _TRANSMITTED:
        if definition.holds == {levels[claim] for claim in proved} and used in definition.easiest:
            return Hiding(definition.grade, definition.description, proved, easiest)
    return Hiding(None, "open to an attack that fits none of Noise's grades", proved, easiest)


def _difficulty(means: _Means) -> tuple[bool, bool]:
    return means.static_key, means.plays is not None


def _means(attack: Attack) -> _Means:
    steps = attack.execution.steps
    roles = {step.session: step.role for step in steps if step.action == "start"}
    forgeries = (s for s in steps if s.action == "forge" or (s.action == "start" and s.detail))
    deceived = next((roles[step.session] for step in forgeries), None)
    has_static = any((step.action, step.detail) == ("leak", "static") for step in steps)
    return _Means(has_static, deceived.peer if deceived else None)
