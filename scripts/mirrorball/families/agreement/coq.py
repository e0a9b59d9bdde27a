"""Writes an agreement, its goals and their certificates as terms of the library in proofs/jka."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import assert_never

from mirrorball_ref.jka.description import Description
from mirrorball_ref.jka.polynomial import Polynomial

from .decision import Certificate
from .goals import SIDES, Goal, Premise, Property, Until
from .linear import ONE
from .obligations import cases_with
from .scenarios import KEYS
from .sentences import sentence

_KEYS = dict(zip(KEYS, ("OwnStatic", "OwnEphemeral", "PeerStatic", "PeerEphemeral"), strict=True))
_TIMES = {Until.EVENT: "Afterwards", Until.FOREVER: "Never"}


@dataclass(frozen=True)
class Instance:
    agreement: str
    certificates: list[str]  # the tasks call them c0, c1 and so on
    tasks: list[tuple[str, str, str]]  # each goal's name, its sentence, and its term


def instance(description: Description, goals: Mapping[str, Goal]) -> Instance:
    numbers: dict[Certificate, int] = {}
    tasks = []
    for name, goal in goals.items():
        # Even if another case has an attack: whether the goal holds is for Coq to say.
        its_own = dict.fromkeys(each for _, each in cases_with(Certificate, description, goal))
        names = [f"c{numbers.setdefault(each, len(numbers))}" for each in its_own]
        term = f'("{name}", {goal_term(goal)}, {_list(names)})'
        tasks.append((name, sentence([goal], description.has_ephemerals), term))
    certificates = [_certificate(description, each) for each in numbers]
    return Instance(agreement_term(description), certificates, tasks)


def _list(items: Iterable[str]) -> str:
    return f"[{'; '.join(items)}]"


def _bool(value: bool) -> str:
    return str(value).lower()


def _index(description: Description, name: str) -> int:
    return [each.name for each in description.hashes].index(name)


def _folded(constructor: str, terms: Iterable[str]) -> str:
    return reduce(lambda left, right: f"({constructor} {left} {right})", terms)


def _expression(description: Description, polynomial: Polynomial) -> str:
    hashes = {each.name: f"(Hash {index})" for index, each in enumerate(description.hashes)}
    terms = []
    for monomial, value in polynomial.terms:
        factors = [hashes.get(name, f"(Scalar {name.upper()})") for name in monomial]
        number = [] if factors and value == 1 else [f"(Number ({value}))"]
        terms.append(_folded("Mul", number + factors))
    return _folded("Add", terms or ["(Number 0)"])


def agreement_term(description: Description) -> str:
    labels = [each.label for each in description.hashes]
    hashes = (
        f"Build_hash {labels.index(each.label)} {_list(each.inputs)} {_bool(each.is_handed)}"
        for each in description.hashes
    )
    secrets = (_expression(description, secret.scalar) for secret in description.secrets)
    bound = description.bound_points
    return (
        f"{{|\n  commits := {_bool(description.is_committed)};\n  hashes := {_list(hashes)};\n"
        f"  secrets := {_list(secrets)};\n  bound := {_list(bound)}\n|}}"
    )


def _threat(goal: Goal) -> str:
    kept, premises = goal.kept(), goal.premises()
    times = [_TIMES[kept[key]] if key in kept else "Anytime" for key in KEYS]
    flags = (
        Premise.NOT_EXPOSED not in premises,
        Premise.NOT_REPEATED not in premises,
        Premise.HONEST_EPHEMERAL in premises,
        Premise.NO_KEY_REVEALED not in premises,
    )
    return f"(Build_threat {' '.join([*times, *map(_bool, flags)])})"


def goal_term(goal: Goal) -> str:
    victim = SIDES[goal.victim]
    match goal.property:
        case Property.KEY_SECRECY | Property.APP1_SECRECY:
            return f"Secrecy {victim} {_threat(goal)}"
        case Property.AGREEMENT:
            return f"Agreement {victim} {_threat(goal)}"
        case Property.NO_REPLAY:
            return f"NoReplay {victim} {_threat(goal)}"
        case Property.KEY_UNIQUENESS:
            return f"UniqueKey {victim}"
        case Property.NO_UNKNOWN_KEY_SHARE:
            return "NoUnknownKeyShare"
        case _:
            assert_never(goal.property)


def _certificate(description: Description, certificate: Certificate) -> str:
    def by_hashes(names: Iterable[str], term: str) -> str:
        for name in names:
            term = f"(ByHash {_index(description, name)} {term})"
        return term

    terms = []
    for factor, derivative in certificate.terms:
        one, other = (_KEYS[key] for key in derivative.keys)
        term = by_hashes(derivative.hashes, f"(Second {derivative.secret} {one} {other})")
        terms.append(
            term if factor == ONE else f"(Times {_expression(description, factor)} {term})"
        )
    return by_hashes(certificate.hashes, _folded("Plus", terms))
