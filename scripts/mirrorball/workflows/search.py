"""From a requirement to the cheapest patterns that are proved to meet it."""

from collections.abc import Sequence
from dataclasses import dataclass

from mirrorball.families.lookup import search_patterns
from mirrorball.model.search import Bounds
from mirrorball.provers import DEFAULT_PROVER
from mirrorball.support.errors import BadInputError, CheckFailedError
from mirrorball_ref.dialects import Dialect

from .analyze import AnalysedProtocol, analyse_together, faults_of
from .requirements import add_requirements

MAX_REQUIRED = 12  # the conflicts are sought among all their subsets


@dataclass(frozen=True)
class SearchResult:
    bounds: Bounds
    by_bytes: bool  # or else by DHs and encapsulations
    tried: int
    found: Sequence[AnalysedProtocol]  # fewest messages first, or else fewest bytes
    conflicts: Sequence[Sequence[str]]

    @property
    def faults(self) -> list[str]:
        return [
            f"no pattern within the bounds is proved to have {' together with '.join(claims)}"
            for claims in self.conflicts
        ]


def search(
    required: Sequence[str], bounds: Bounds, dialect: Dialect, by_bytes: bool
) -> SearchResult:
    required = list(dict.fromkeys(required))
    if len(required) > MAX_REQUIRED:
        raise BadInputError(f"the limit is {MAX_REQUIRED} required claims")
    selection = search_patterns(required, bounds, dialect, by_bytes)
    add_requirements(selection.protocols, required, each_has_all=True)
    found = analyse_together(selection.protocols, [DEFAULT_PROVER])
    if faults := faults_of(found, required):
        raise CheckFailedError(faults[0])
    return SearchResult(bounds, by_bytes, selection.tried, found, list(selection.conflicts()))
