"""Makes the models that an analyst takes away, and those that the project ships."""

from collections.abc import Iterator
from pathlib import Path

from mirrorball.families.lookup import recorded_protocols
from mirrorball.protocol import AnyProtocol
from mirrorball.provers import DEFAULT_PROVER, language_of, optional_provers
from mirrorball.provers.interface import AttackSearch
from mirrorball.provers.model_file import keeping_own_lemmas, refuse_to_lose_text, with_checksum
from mirrorball.provers.standalone import shipped_path, standalone_models
from mirrorball.support.errors import BadInputError
from mirrorball.support.files import write_atomically

from .analyze import search_for_attacks


def model_text(protocol: AnyProtocol, prover: str, is_attack_search: bool) -> str:
    protocol.require_model(prover)
    attacked = () if prover == DEFAULT_PROVER else search_for_attacks(protocol).attacks
    for each in standalone_models(protocol, prover, attacked):
        if each.model.is_attack_search == is_attack_search:
            return with_checksum(each.text)
    kind = "attack search" if is_attack_search else "model"
    raise BadInputError(f"there is no {kind} of {protocol.name} for {prover}")


def save_model(text: str, path: Path) -> None:
    merged = keeping_own_lemmas(text, path)
    refuse_to_lose_text(text, path)
    write_atomically(path, merged.encode())


def shipped_models() -> Iterator[tuple[Path, str]]:
    """An attack search ships only if it has lemmas that the full model leaves out."""
    for protocol in recorded_protocols():
        attacked = search_for_attacks(protocol).attacks
        for prover in optional_provers():
            full, *searches = standalone_models(protocol, prover, attacked)
            is_split = language_of(prover).attack_search is AttackSearch.LATE_LEAKS
            for each in (full, *(search for search in searches if is_split and search.lemmas)):
                path = shipped_path(protocol, each.model)
                assert path is not None
                yield path, keeping_own_lemmas(each.text, path)
