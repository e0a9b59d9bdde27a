"""How a target plays a pattern's session."""

from collections.abc import Sequence
from itertools import zip_longest

from mirrorball.cases.player import Expectation, Fault, Player
from mirrorball.model.vectors import Vector
from mirrorball.targets.interface import Outcome, Start, Target
from mirrorball_ref.dialects import Dialect

from .diagnosis import diagnose
from .expectations import expectations
from .trace import strobe_trace


class PatternPlayer(Player):
    def expectations(self, vector: Vector, dialect: Dialect, target: Target) -> list[Expectation]:
        return expectations(vector, dialect)

    def fault_on_reference(self, vector: Vector, expected: Sequence[Expectation]) -> Fault | None:
        start = expected[0].operation
        if vector.strobe_trace and isinstance(start, Start):
            steps = zip_longest(strobe_trace(start, vector.messages), vector.strobe_trace)
            for number, (ours, theirs) in enumerate(steps, start=1):
                if ours != theirs:
                    return Fault(f"step {number} of its strobe_trace is wrong")
        return None

    def diagnose(self, expected: Sequence[Expectation], observed: Sequence[Outcome]) -> str | None:
        return diagnose(expected, observed)
