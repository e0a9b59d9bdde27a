"""The least that an agreement's key must take for each claim, which JKA's paper leaves open."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import product

from mirrorball.model.claims import Claim, Verdict
from mirrorball.model.explanation import Phrase, Section, Table, cells
from mirrorball.model.results import LemmaStatus
from mirrorball.protocol import AnyProtocol
from mirrorball.provers.results import default_results
from mirrorball_ref.jka.description import TRANSCRIPT
from mirrorball_ref.jka.variants import VARIANTS, Variant, variant_from

from .claims import jka_claims
from .coq import arguments_for
from .goals import Goal, goal_name

Key = tuple[str, ...]  # what `kdf` takes besides the secrets
Analyst = Callable[[Variant, Collection[str]], AnyProtocol]  # of only those claims

# The smaller first. A name has one key, so it does all that the key does.
_KEYS: list[Key] = sorted(
    (
        tuple(filter(None, parts))
        for parts in product(("", "S1", "ID1"), ("", "S2", "ID2"), ("", TRANSCRIPT))
    ),
    key=lambda key: sum(2 if "ID" in part else 1 for part in key),
)
_LEGEND = (
    "Each line is a least key: what kdf takes besides the secrets. Coq proves the claim with that "
    "key. An attack has run on each greatest key that contains no listed one. A name, ID1 or ID2, "
    "also does the work of its static key."
)


@dataclass(frozen=True)
class _Border:
    """Where a claim turns from broken to holding, as the algebra has it."""

    claim: Claim[Goal]
    least: list[Key]
    too_little: list[Key]  # the greatest of the keys with which it fails


def _is_within(smaller: Key, key: Key) -> bool:
    return all(part in key or part.replace("S", "ID") in key for part in smaller)


def _with_key(variant: Variant, key: Key) -> Variant:
    secrets = [secret.name for secret in variant.description.secrets]
    lines = [*variant.text.splitlines()[:-1], f"key = kdf({', '.join([*key, *secrets])})"]
    return replace(variant_from("\n".join(lines)), name=variant.name)


def _border(keyed: dict[Key, Variant], claim: Claim[Goal]) -> _Border:
    def is_enough(key: Key) -> bool:
        return all(arguments_for(keyed[key].description, goal) is not None for goal in claim.goals)

    least, failing = list[Key](), list[Key]()
    for key in _KEYS if is_enough(_KEYS[-1]) else _KEYS[-1:]:
        if not any(_is_within(smaller, key) for smaller in least):
            (least if is_enough(key) else failing).append(key)
    greatest = [key for key in failing if sum(_is_within(key, each) for each in failing) == 1]
    return _Border(claim, least, greatest)


def least_keys(analyst: Analyst, names: Sequence[str]) -> dict[str, Section]:
    """A table for each of those variants of JKA, from one run of Coq."""
    keyed = {name: {key: _with_key(VARIANTS[name], key) for key in _KEYS} for name in names}
    borders = {
        name: [_border(keyed[name], claim) for claim in jka_claims(VARIANTS[name])]
        for name in names
    }
    asked = {
        (name, key): analyst(keyed[name][key], claims)
        for name, key in product(names, _KEYS)
        if (claims := [each.claim.id for each in borders[name] if key in each.least])
    }
    proved = {
        place: results.lemmas(LemmaStatus.PROVED).keys()
        for place, (results,) in zip(asked, default_results([*asked.values()]), strict=True)
    }

    def cell(name: str, border: _Border) -> list[Phrase]:
        goals = set(map(goal_name, border.claim.goals))
        weaker = (analyst(keyed[name][key], [border.claim.id]) for key in border.too_little)
        is_attacked = all(any(map(each.find_attack, border.claim.goals)) for each in weaker)
        if not is_attacked or not all(goals <= proved[name, key] for key in border.least):
            return [Phrase("unknown", Verdict.UNKNOWN)]
        keys = [Phrase(", ".join(key) or "nothing more", Verdict.HOLDS) for key in border.least]
        return keys or [Phrase("broken with any key", Verdict.BROKEN)]

    return {
        name: Section(
            "The least that the key must take",
            Table(
                ["Claim", "Besides the secrets"],
                [[*cells(border.claim.id), cell(name, border)] for border in borders[name]],
            ),
            [Phrase(_LEGEND)],
        )
        for name in names
    }
