"""A pattern in a mode, in the notation of proofs/transport."""

from dataclasses import dataclass

from mirrorball.families.noise.coq_terms import coq_bool
from mirrorball.families.noise.goals import Goal
from mirrorball.families.noise.models import Instance
from mirrorball_ref.modes import Mode

from .goals import describe_goal, exposure_of, takes_turns


@dataclass(frozen=True, kw_only=True)
class ModeInstance(Instance):
    mode: Mode

    checker = "@check_in_mode"
    validity = "is_valid"
    goal_type = "channel_goal"

    @property
    def header(self) -> str:
        return "From Mirrorball.Transport Require Import Theorems.\n"

    @property
    def term(self) -> str:
        cipher = "Noise" if self.script.dialect.is_noise else "Strobe"
        return f"Channel ({super().term}) {cipher} {self.mode.name.capitalize()}"

    def stated(self, goal: Goal) -> tuple[str, str]:
        _, plain = super().stated(goal)
        return describe_goal(goal, self.mode), f"ChannelGoal ({plain}) {self._premises(goal)}"

    def under_every_leak(self, goal: Goal) -> str:
        plain = super().under_every_leak(goal)
        return f"map (fun g => ChannelGoal g {self._premises(goal)}) ({plain})"

    def _premises(self, goal: Goal) -> str:
        return f"{exposure_of(goal).value} {coq_bool(takes_turns(self.script, self.mode, goal))}"
