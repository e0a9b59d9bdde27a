"""Reads the grades of Noise section 7.7 off the verdicts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mirrorball.model.claims import Verdict

from .claims import AFTER_RECEIVING, DESTINATION_GRADES, SOURCE_GRADES, payload_claim_id


@dataclass(frozen=True)
class Grades:
    source: int
    destination: int
    is_exact: bool  # or else a higher grade is unknown, and these are lower bounds

    def __str__(self) -> str:
        return f"{self.source}/{self.destination}{'' if self.is_exact else '?'}"


def _grade(verdicts: Mapping[int, Verdict]) -> tuple[int, bool]:
    """The highest grade that holds, and whether every higher one is broken."""
    best = max((grade for grade in verdicts if verdicts[grade] is Verdict.HOLDS), default=0)
    return best, all(verdicts[grade] is Verdict.BROKEN for grade in verdicts if grade > best)


def payload_grades(
    verdicts: Mapping[str, Verdict],
    message: int,
    with_psk: bool = False,
    after_receiving: bool = False,
) -> Grades:
    def claim_id(name: str) -> str:
        is_limited = after_receiving and name.startswith("destination")
        return payload_claim_id(message, name + AFTER_RECEIVING * is_limited, with_psk)

    return grades_by(verdicts, claim_id)


def grades_by(verdicts: Mapping[str, Verdict], claim_id: Callable[[str], str]) -> Grades:
    """`claim_id` gives the payload's claim for a name such as source-1."""

    def verdict(name: str) -> Verdict:
        return verdicts[claim_id(name)]

    source, source_is_exact = _grade({n: verdict(f"source-{n}") for n in SOURCE_GRADES})
    destination, is_exact = _grade({n: verdict(f"destination-{n}") for n in DESTINATION_GRADES})
    return Grades(source, destination, source_is_exact and is_exact)
