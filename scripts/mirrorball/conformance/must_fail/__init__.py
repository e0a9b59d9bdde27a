"""Vectors that a careless implementation gets wrong, derived from the protocol.

Each tests one side against a peer's bytes. Most end with a message that must be refused.
"""

from collections.abc import Iterator, Sequence
from typing import assert_never

from mirrorball.conformance.format import AnyVector, Vector
from mirrorball.families.agreement.vectors.must_fail import jka_cases
from mirrorball.families.noise.vectors.must_fail.defaults import default_cases
from mirrorball.families.noise.vectors.must_fail.handshake import handshake_cases
from mirrorball.families.noise.vectors.must_fail.lengths import length_cases
from mirrorball.families.noise.vectors.must_fail.links import link_cases
from mirrorball.families.noise.vectors.must_fail.transport import transport_cases
from mirrorball.model.protocol import Description
from mirrorball.model.script import Script, script_of
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.jka.variants import Variant
from mirrorball_ref.modes import Mode

# Between them these have every kind of case.
_SAMPLES = ("NK", "IK", "IX", "NKpsk0", "IXpsk0")


def pattern_cases(
    script: Script, handshake_mode: Mode = Mode.ORDERED, *, with_lengths: bool = True
) -> Iterator[Vector]:
    """A handshake is the same in every mode, so its cases are made for one."""
    yield from handshake_cases(script, handshake_mode)
    yield from default_cases(script, handshake_mode)
    for mode in Mode:
        yield from transport_cases(script, mode)
    yield from link_cases(script, handshake_mode)
    if with_lengths:
        yield from length_cases(script, handshake_mode)


def must_fail_vectors(descriptions: Sequence[Description]) -> Iterator[AnyVector]:
    """The longest messages are slow and large, so only the first pattern has them."""
    with_lengths = True
    for description in descriptions:
        match description:
            case Script():
                yield from pattern_cases(description, with_lengths=with_lengths)
                with_lengths = False
            case Variant():
                yield from jka_cases(description)
            case _:
                assert_never(description)


def must_fail_sample(dialect: Dialect) -> Iterator[Vector]:
    """The first case of each kind, in the handshake and in transport."""
    patterns = filter(dialect.supports, map(named_pattern, _SAMPLES))
    kinds = set()
    for index, pattern in enumerate(patterns):
        for vector in pattern_cases(script_of(pattern, dialect), with_lengths=index == 0):
            flags, (phase, *_, last) = vector.flags, (vector.case or "").split("/")
            is_long = "longest-message" in flags or "too-long" in flags
            kind = (
                flags,
                phase == "handshake",
                last.endswith("received"),
                "static" in str(vector.case),
            )
            if kind not in kinds and not (is_long and phase == "handshake"):
                kinds.add(kind)
                yield vector
