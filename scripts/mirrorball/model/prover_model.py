"""A protocol as one prover is given it."""

import hashlib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

SANITY = "sanity"  # the lemma that an honest run completes, which every full model has


@dataclass(frozen=True)
class Model:
    prover: str
    lemmas: tuple[str, ...]  # in the order in which they appear
    render: Callable[[Collection[str]], str]  # the model with only those lemmas
    # Such a model has a weaker attacker: its attacks count, and its proofs do not.
    is_attack_search: bool = False
    comment: re.Pattern[str] | None = None
    helpers: tuple[str, ...] = ()  # lemmas that the proofs of the others use, so every run has them
    # The lemmas that are expected to fail, given the goals that have an executed attack.
    failing: Callable[[Collection[str]], Collection[str]] = frozenset
    # As `render`, and given also the failing lemmas, so that its comments can say which they are.
    annotate: Callable[[Collection[str], Collection[str]], str] | None = None

    @cached_property
    def text(self) -> str:
        return self.render(self.lemmas)

    def code(self, text: str) -> str:
        """`text` without its comments or layout."""
        bare = self.comment.sub(" ", text) if self.comment else text
        return " ".join(bare.split())

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.code(self.text).encode()).hexdigest()
