"""Writes an agreement, its goals and their certificates as terms of the library in proofs/jka."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import assert_never

from mirrorball_ref.jka.description import Description
from mirrorball_ref.jka.polynomial import Polynomial

from .decision import Certificate, Solution
from .goals import SIDES, Goal, Likeness, Premise, Property, Until
from .linear import ONE
from .obligations import cases_with, settings_of
from .pairs.equations import Lemma, Term
from .pairs.facts import FIELDS, OTHER, OWN, Fact, Kind, fields_of
from .pairs.search import Argument, Evident, Hence, Split, decide_pair
from .scenarios import KEYS
from .sentences import sentence

_KEYS = dict(zip(KEYS, ("OwnStatic", "OwnEphemeral", "PeerStatic", "PeerEphemeral"), strict=True))
_ITEMS = {"ID1": "(Name P1)", "ID2": "(Name P2)", "H": "Handed"}
_TIMES = {Until.EVENT: "Afterwards", Until.FOREVER: "Never"}


@dataclass(frozen=True)
class Instance:
    agreement: str
    certificates: list[str]  # the tasks call them c0, c1 and so on
    lemmas: list[str]  # about two runs; the arguments cite them by position
    arguments: list[str]  # a0, a1 and so on
    tasks: list[tuple[str, str, str]]  # each goal's name, its sentence, and its term


def instance(description: Description, goals: Mapping[str, Goal]) -> Instance:
    numbers: dict[Certificate, int] = {}
    lemmas: dict[Lemma, int] = {}
    arguments: dict[str, int] = {}
    tasks = []
    for name, goal in goals.items():
        # Even if another case has an attack: whether the goal holds is for Coq to say.
        its_own = dict.fromkeys(each for _, each in cases_with(Certificate, description, goal))
        names = [f"c{numbers.setdefault(each, len(numbers))}" for each in its_own]
        found = arguments_for(description, goal) or []
        texts = dict.fromkeys(_argument(each, lemmas) for each in found)
        reasons = [f"a{arguments.setdefault(each, len(arguments))}" for each in texts]
        term = f'("{name}", {goal_term(goal)}, Build_evidence {_list(names)} {_list(reasons)})'
        tasks.append((name, sentence([goal], description), term))
    certificates = [_certificate(description, each) for each in numbers]
    return Instance(
        agreement_term(description), certificates, list(map(_lemma, lemmas)), [*arguments], tasks
    )


def arguments_for(description: Description, goal: Goal) -> list[Argument] | None:
    """None unless they settle the goal, since they are dear to find and to check."""
    if any(cases_with(Solution, description, goal)):
        return None
    found = []
    for setting in settings_of(description, goal):
        if not isinstance(argument := decide_pair(description, setting), Argument):
            return None
        found.append(argument)
    return found


def _item(name: str) -> str:
    return _ITEMS.get(name, f"(Point {name})")


def _field(name: str) -> str:
    """Theorems.v has a constant for each."""
    return f"{'other' if name.endswith(OTHER) else 'own'}_{name.removesuffix(OTHER)}"


def _fields(names: str) -> str:
    return _list(map(_field, names.split())) if " " in names else _field(names)


def _fact(fact: Fact) -> str:
    return " ".join([fact.kind, *map(_fields, filter(None, fact[1:]))])


def _term(term: Term) -> str:
    def part(each: str | int | Term) -> str:
        if isinstance(each, tuple):
            return _term(each)
        if isinstance(each, str):
            return _field(each) if each in FIELDS and term[0] != "KeyOf" else each
        return str(each).lower()

    return f"({' '.join(map(part, term))})"


def _lemma(lemma: Lemma) -> str:
    premises, steps = _list(map(_fact, lemma.premises)), _list(map(_term, lemma.steps))
    return f"Build_lemma {premises}\n    {_term(lemma.inverted)} {steps}"


def _argument(argument: Argument, lemmas: dict[Lemma, int]) -> str:
    match argument:
        case Evident():
            return "Evident"
        case Lemma():
            return f"(Cite {lemmas.setdefault(argument, len(lemmas))})"
        case Hence(fact, rest):
            return f"(Hence ({_fact(fact)}) {_argument(rest, lemmas)})"
        case Split(fact, if_so, if_not):
            yes, no = _argument(if_so, lemmas), _argument(if_not, lemmas)
            pair = f"{_fields(fact.u)} {_fields(fact.v)}"
            if fact.kind is Kind.BEFORE:
                return f"(IfBefore {pair} {yes} {no})"
            return f"({'IfSame' if fact.kind is Kind.DIFFER else 'IfAllSame'} {pair} {no} {yes})"
        case _:
            assert_never(argument)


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
        f"Build_hash {labels.index(each.label)} {_list(map(_item, fields_of(each, OWN)))}"
        for each in description.hashes
    )
    secrets = (_expression(description, secret.scalar) for secret in description.secrets)
    bound = map(_item, description.bound)
    return (
        f"{{|\n  commits := {_bool(description.is_committed)};\n"
        f"  hashes_exponents := {_bool(bool(description.exponent_label))};\n"
        f"  hashes := {_list(hashes)};\n"
        f"  secrets := {_list(secrets)};\n  bound := {_list(bound)}\n|}}"
    )


def _likeness(likeness: Likeness) -> str:
    points = _list(item for item in likeness.items if item not in _ITEMS)
    names = _list(f"P{item[-1]}" for item in likeness.items if item in _ITEMS)
    return f"(Build_likeness {points} {names} {_bool(likeness.in_either_role)})"


def _threat(goal: Goal) -> str:
    kept, premises = goal.kept(), goal.premises()
    times = [_TIMES[kept[key]] if key in kept else "Anytime" for key in KEYS]
    flags = (
        Premise.NOT_EXPOSED not in premises,
        Premise.NOT_REPEATED not in premises,
        Premise.HONEST_EPHEMERAL in premises,
    )
    reveals = f"(Some {_likeness(goal.threat.reveals)})" if goal.threat.reveals else "None"
    return f"(Build_threat {' '.join([*times, *map(_bool, flags), reveals])})"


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
        case Property.NO_MISBINDING:
            possession = _bool(Premise.POSSESSION in goal.premises())
            return f"NoMisbinding {victim} {_threat(goal)} {possession}"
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
