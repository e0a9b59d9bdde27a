"""Running Tamarin and ProVerif, and keeping what they said."""

from .interface import Prover
from .proverif import ProVerif
from .tamarin import Tamarin

PROVERS: dict[str, Prover] = {prover.name: prover for prover in (Tamarin(), ProVerif())}
