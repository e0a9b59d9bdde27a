"""A protocol's models as an analyst is given them, to read and to run by hand."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from mirrorball.model.prover_model import Model
from mirrorball.protocol import AnyProtocol
from mirrorball.support.paths import MODELS
from mirrorball_ref.dialects import NOISE, SPEC

from . import PROVERS, language_of
from .interface import AttackSearch

_FOLDERS = {None: "", SPEC.name: "", NOISE.name: "noise"}  # by dialect


class Standalone(NamedTuple):
    model: Model
    lemmas: tuple[str, ...]  # those of the model that the text has
    text: str


def standalone_models(
    protocol: AnyProtocol, prover: str, attacked: Collection[str]
) -> list[Standalone]:
    """The full model, then any attack search. Each lemma says whether it is expected to fail.

    A prover that cannot finish some attacks in the full model has them only in the search.
    """
    models = protocol.models(prover)
    if not models:
        return []
    full, *searches = models
    failing = set(full.failing(attacked)).intersection(full.lemmas)
    if language_of(prover).attack_search is not AttackSearch.LATE_LEAKS:
        return [_annotated(model, set(model.lemmas), failing) for model in models]
    sought = {lemma for search in searches for lemma in failing.intersection(search.lemmas)}
    return [
        _annotated(full, set(full.lemmas) - sought, failing),
        *(_annotated(search, sought, failing) for search in searches),
    ]


def _annotated(model: Model, chosen: Collection[str], failing: Collection[str]) -> Standalone:
    if model.annotate is None:
        return Standalone(model, model.lemmas, model.text)
    lemmas = tuple(lemma for lemma in model.lemmas if lemma in chosen)
    return Standalone(model, lemmas, model.annotate(lemmas, failing))


def shipped_path(protocol: AnyProtocol, model: Model) -> Path | None:
    """Where the project would keep this model. Not of a user's protocol, dialect or mode."""
    if protocol.is_custom or protocol.mode or protocol.dialect_name not in _FOLDERS:
        return None
    kind = ".attacks" if model.is_attack_search else ""
    name = f"{protocol.name}{kind}{PROVERS[model.prover].suffix}"
    return MODELS / model.prover / _FOLDERS[protocol.dialect_name] / name
