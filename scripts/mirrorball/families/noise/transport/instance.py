"""A pattern in a mode, in the notation of proofs/transport."""

from dataclasses import dataclass

from mirrorball.families.noise.coq_terms import coq_bool, coq_goal
from mirrorball.families.noise.goals import Goal
from mirrorball.families.noise.models import Instance
from mirrorball_ref.modes import Mode

from .goals import TransportGoal, sentence_of


@dataclass(frozen=True, kw_only=True)
class ModeInstance(Instance):
    mode: Mode

    checker = "@check_in_mode"
    validity = "is_valid"
    goal_type = "channel_goal"
    namer = "@name_in_mode"

    @property
    def header(self) -> str:
        return "From Mirrorball.Transport Require Import Theorems.\n"

    @property
    def term(self) -> str:
        cipher = self.script.construction.coq_cipher
        return f"Channel ({super().term}) {cipher} {self.mode.name.capitalize()}"

    def stated(self, goal: Goal) -> tuple[str, str]:
        term = f"ChannelGoal ({coq_goal(self.script, goal)}) {_premises(goal)}"
        return sentence_of(self.script, self.mode, goal), term

    def with_most_leaks(self, goal: Goal) -> str:
        lifted = f"(ChannelGoal g {_premises(goal)})"
        accepts = f"(fun g => @check_in_mode protocol {lifted})"
        return (
            f"map (fun g => {lifted}) (with_most_leaks {accepts} ({coq_goal(self.script, goal)}))"
        )


def _premises(goal: Goal) -> str:
    """Coq's record has these members for a goal about the handshake too, and ignores them."""
    if isinstance(goal, TransportGoal):
        return f"{goal.exposure.name.capitalize()} {coq_bool(goal.takes_turns)}"
    return "After_a_rekey false"
