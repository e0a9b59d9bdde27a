"""The session vectors of a protocol of any family."""

from typing import assert_never

from mirrorball.families.agreement.vectors.sessions import generate_jka_vector
from mirrorball.families.noise.vectors.sessions import generate_vectors
from mirrorball.model.protocol import Description
from mirrorball.model.script import Script
from mirrorball_ref.jka.variants import Variant

from .format import Vector


def sessions_of(description: Description) -> list[Vector]:
    match description:
        case Script():
            return list(generate_vectors(description.pattern, description.dialect))
        case Variant():
            return [generate_jka_vector(description)]
        case _:
            assert_never(description)
