"""How a family has a target play one of its sessions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mirrorball.model.vectors import Vector
from mirrorball.targets.interface import Operation, Outcome, Target
from mirrorball_ref.dialects import Dialect


@dataclass(frozen=True)
class Expectation:
    who: str
    message: int | None
    operation: Operation
    output: bytes = b""
    expect: str = "success"
    flags: tuple[str, ...] = ()

    def is_met_by(self, outcome: Outcome) -> bool:
        if not outcome.was_offered:
            return True
        if outcome.error:
            return self.expect != "success"
        return self.expect != "failure" and outcome.output == self.output


class Fault(NamedTuple):
    reason: str
    message: int | None = None


class Player(NamedTuple):
    # Raises UsageError if the vector makes no sense, and UnsupportedError if the target is unfit.
    expectations: Callable[[Vector, Dialect, Target], list[Expectation]]
    # What is wrong with the parts of the vector that only the reference can check.
    fault_on_reference: Callable[[Vector, Sequence[Expectation]], Fault | None]
    # Why the target's bytes are wrong, if that can be told.
    diagnose: Callable[[Sequence[Expectation], Sequence[Outcome]], str | None] = lambda *_: None
