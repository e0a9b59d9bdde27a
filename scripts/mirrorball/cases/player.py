"""How a family has a target play one of its sessions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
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


class Player(ABC):
    """Each raises UsageError for a vector that makes no sense."""

    @abstractmethod
    def expectations(self, vector: Vector, dialect: Dialect, target: Target) -> list[Expectation]:
        """Raises UnsupportedError if the target cannot play it."""

    @abstractmethod
    def fault_on_reference(self, vector: Vector, expected: Sequence[Expectation]) -> Fault | None:
        """What is wrong with the parts of it that only the reference can check."""

    def diagnose(self, expected: Sequence[Expectation], observed: Sequence[Outcome]) -> str | None:
        """Why the target's bytes are wrong, if that can be told."""
        return None
