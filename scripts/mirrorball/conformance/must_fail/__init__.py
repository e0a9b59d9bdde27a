"""Vectors that a careless implementation gets wrong. Each family makes its own protocols'."""

from collections.abc import Iterable, Iterator

from mirrorball.families.lookup import pattern_vectors
from mirrorball.model.vectors import AnyVector, Vector, VectorMaker
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import Dialect

# Between them these have every kind of case.
_SAMPLES = ("NK", "IK", "IX", "NKpsk0", "IXpsk0")


def must_fail_vectors(makers: Iterable[VectorMaker]) -> Iterator[AnyVector]:
    """Only the first that has any gives its longest messages."""
    longest: list[Vector] = []
    for maker in makers:
        yield from maker.must_fail()
        if not longest:
            yield from (longest := list(maker.longest_messages()))


def must_fail_sample(dialect: Dialect) -> Iterator[Vector]:
    """The first case of each kind, in the handshake and in transport."""
    patterns = filter(dialect.supports, map(named_pattern, _SAMPLES))
    kinds = set()
    for vector in must_fail_vectors(pattern_vectors(pattern, dialect) for pattern in patterns):
        assert isinstance(vector, Vector)
        flags, (phase, *_, last) = vector.flags, (vector.case or "").split("/")
        is_long = "longest-message" in flags or "too-long" in flags
        kind = flags, phase == "handshake", last.endswith("received"), "static" in str(vector.case)
        if kind not in kinds and not (is_long and phase == "handshake"):
            kinds.add(kind)
            yield vector
