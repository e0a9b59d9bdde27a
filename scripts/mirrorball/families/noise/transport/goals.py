"""The goals about rekeying and about sending at once. proofs/transport/Claims.v defines them.

In a mode, every goal about a transport payload lets a state leak once it has been rekeyed beyond
that payload. A goal with a hazard may allow more.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import assert_never

from mirrorball.families.noise import goals
from mirrorball.families.noise.goals import Goal
from mirrorball.model.script import Content, Protection, Script
from mirrorball_ref.modes import Mode


class Exposure(Enum):
    """When a state of the victim's channel may leak. The values are Coq's names."""

    AFTER_A_REKEY = "After_a_rekey"
    AFTERWARDS = "Afterwards"
    BEFORE_A_REKEY = "Before_a_rekey"


class Hazard(StrEnum):
    LEAK_AFTER_REKEY = "leak-after-rekey"
    LEAK_WITHOUT_REKEY = "leak-without-rekey"
    LEAK_BEFORE_REKEY = "leak-before-rekey"
    SENT_AT_ONCE = "sent-at-once"

    @property
    def exposure(self) -> Exposure:
        match self:
            case Hazard.LEAK_AFTER_REKEY | Hazard.SENT_AT_ONCE:
                return Exposure.AFTER_A_REKEY
            case Hazard.LEAK_WITHOUT_REKEY:
                return Exposure.AFTERWARDS
            case Hazard.LEAK_BEFORE_REKEY:
                return Exposure.BEFORE_A_REKEY
            case _:
                assert_never(self)

    @property
    def clause(self) -> str:
        match self:
            case Hazard.LEAK_AFTER_REKEY:
                return "a party then rekeys that direction, and its state leaks"
            case Hazard.LEAK_WITHOUT_REKEY:
                return "a party's state then leaks, with no rekey between"
            case Hazard.LEAK_BEFORE_REKEY:
                return "a party's state had leaked, and was rekeyed before the payload"
            case Hazard.SENT_AT_ONCE:
                return "both parties send at once"
            case _:
                assert_never(self)


@dataclass(frozen=True, kw_only=True)
class HazardGoal(Goal):
    hazard: Hazard


def hazard_of(goal: Goal) -> Hazard | None:
    return goal.hazard if isinstance(goal, HazardGoal) else None


def exposure_of(goal: Goal) -> Exposure:
    return (hazard_of(goal) or Hazard.LEAK_AFTER_REKEY).exposure


def absorbs_messages(script: Script, mode: Mode) -> bool:
    """Whether each message enters the state that the next one is sealed with."""
    return not script.dialect.is_noise and not mode.has_nonces


def needs_turns(script: Script, mode: Mode) -> bool:
    """Whether two messages sent at once would share a key.

    Strobe tells the directions apart, once it has sent or received any field.
    """
    handshake = range(1, len(script.pattern.messages) + 1)
    protections = {script.field(number, Content.PAYLOAD).protection for number in handshake}
    has_directions = absorbs_messages(script, mode) and protections != {Protection.UNABSORBED}
    return mode is Mode.HALF_DUPLEX and not script.pattern.is_one_way and not has_directions


def takes_turns(script: Script, mode: Mode, goal: Goal) -> bool:
    """Whether the goal assumes that the parties never send at once, as in a one-way pattern."""
    is_assumed = needs_turns(script, mode) and hazard_of(goal) is not Hazard.SENT_AT_ONCE
    return is_assumed or script.pattern.is_one_way


def goal_name(goal: Goal) -> str:
    hazard = hazard_of(goal)
    return goals.goal_name(goal) + (f"_{hazard.name.lower()}" if hazard else "")


def describe_goal(goal: Goal, mode: Mode) -> str:
    if hazard := hazard_of(goal):
        plain = goals.describe_goal(goal).removesuffix(" with no leak")
        return f"{plain}, in {mode} mode, if {hazard.clause}"
    return f"{goals.describe_goal(goal)}, in {mode} mode"
