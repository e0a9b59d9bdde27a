"""The vectors of a pattern in a dialect."""

from collections.abc import Iterator
from dataclasses import dataclass

from mirrorball.families.noise.script import Script
from mirrorball.model.vectors import Vector, VectorMaker
from mirrorball_ref.modes import Mode

from .must_fail.defaults import default_cases, unprotected_messages
from .must_fail.handshake import handshake_cases
from .must_fail.kems import kem_cases
from .must_fail.lengths import length_cases
from .must_fail.links import link_cases
from .must_fail.transport import transport_cases
from .sessions import generate_vectors


@dataclass(frozen=True)
class PatternVectors(VectorMaker):
    script: Script

    def sessions(self) -> Iterator[Vector]:
        return generate_vectors(self.script.pattern, self.script.dialect)

    def must_fail(self, handshake_mode: Mode = Mode.ORDERED) -> Iterator[Vector]:
        yield from handshake_cases(self.script, handshake_mode)
        yield from kem_cases(self.script, handshake_mode)
        yield from default_cases(self.script, handshake_mode)
        for mode in Mode:
            yield from transport_cases(self.script, mode)
        yield from link_cases(self.script, handshake_mode)

    def longest_messages(self, mode: Mode = Mode.ORDERED) -> Iterator[Vector]:
        return length_cases(self.script, mode)

    def unprotected_messages(self) -> list[int]:
        return unprotected_messages(self.script)
