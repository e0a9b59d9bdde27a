"""Running Coq, Tamarin and ProVerif, and keeping what they said."""

from .coq import Coq
from .interface import Language, Prover
from .proverif import ProVerif
from .tamarin import Tamarin

_OURS: tuple[Prover, ...] = (Coq(), Tamarin(), ProVerif())
PROVERS: dict[str, Prover] = {prover.name: prover for prover in _OURS}
# It runs afresh in every analysis that names no other, so its results are never recorded.
DEFAULT_PROVER = Coq.name


def optional_provers() -> list[str]:
    """Those whose results come from the ledger unless they are asked for."""
    return [name for name in PROVERS if name != DEFAULT_PROVER]


def language_of(name: str) -> Language:
    return PROVERS[name].language
