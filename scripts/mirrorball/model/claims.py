"""Claims and their verdicts."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

GoalT = TypeVar("GoalT", bound=Hashable)


class Verdict(StrEnum):
    HOLDS = "holds"
    BROKEN = "broken"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Claim(Generic[GoalT]):
    """A claim holds if all of its goals do."""

    id: str
    statement: str
    goals: tuple[GoalT, ...]
