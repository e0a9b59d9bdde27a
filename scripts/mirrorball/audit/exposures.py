"""What an audit finds: the places at which a secret shows."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    BRANCH = "branch"
    ADDRESS = "address"
    VARIABLE_TIME = "variable-time"
    HELPER = "helper"
    STACK = "stack"


@dataclass(frozen=True)
class Exposure:
    kind: Kind
    function: str
    file: str | None
    line: int | None
    call: str  # the first public function that showed it
    problem: str
