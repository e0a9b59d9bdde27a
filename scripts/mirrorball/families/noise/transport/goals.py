"""The goals in a transport mode. proofs/transport/Claims.v defines them."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import assert_never

from mirrorball.families.noise import questions, sentences
from mirrorball.families.noise.goals import Goal
from mirrorball.families.noise.script import Protection, Script
from mirrorball_ref.modes import Mode

_TAKING_TURNS = "_taking_turns"
# Saved attacks may have these endings too, which add nothing to a goal.
_PLAIN_ENDINGS = ("_leak_after_rekey", "_sent_at_once")


class Exposure(Enum):
    """When a state of the victim's channel may leak. The values end a goal's name."""

    AFTER_A_REKEY = ""
    AFTERWARDS = "_leak_without_rekey"
    BEFORE_A_REKEY = "_leak_before_rekey"


@dataclass(frozen=True, kw_only=True)
class TransportGoal(Goal):
    """A goal about a transport payload. Those about the handshake are the same in every mode."""

    exposure: Exposure = Exposure.AFTER_A_REKEY
    takes_turns: bool = False  # whether it assumes that the parties never send at once

    def name(self) -> str:
        return super().name() + self.exposure.value + _TAKING_TURNS * self.takes_turns


def absorbs_messages(script: Script, mode: Mode) -> bool:
    """Whether each message enters the state that the next one is sealed with."""
    return script.construction.absorbs_messages and not mode.has_nonces


def needs_turns(script: Script, mode: Mode) -> bool:
    """Whether two messages sent at once would share a key.

    Strobe tells the directions apart, once it has sent or received any field.
    """
    protections = {script.field(n).protection for n in script.handshake_numbers}
    has_directions = absorbs_messages(script, mode) and protections != {Protection.UNABSORBED}
    return mode is Mode.HALF_DUPLEX and not has_directions


def can_send_at_once(script: Script, mode: Mode) -> bool:
    """With one state for both directions."""
    return mode is Mode.HALF_DUPLEX and not script.pattern.is_one_way


def named_goal(script: Script, name: str) -> Goal | None:
    rest = name.removesuffix(_TAKING_TURNS)
    endings = {each.value: each for each in Exposure if each.value}
    ending = next(filter(rest.endswith, (*endings, *_PLAIN_ENDINGS)), "")
    goal = questions.named_goal(script, rest.removesuffix(ending))
    if goal and script.is_transport(goal.field.message):
        exposure = endings.get(ending, Exposure.AFTER_A_REKEY)
        return TransportGoal(**vars(goal), exposure=exposure, takes_turns=rest != name)
    return goal if rest == name and not ending else None


def sentence_of(script: Script, mode: Mode, goal: Goal) -> str:
    sentence = sentences.sentence_of(script, goal)
    if isinstance(goal, TransportGoal):
        despite = [*sentence.despite, _state_leak(goal.exposure)]
        premises = [*sentence.premises[:-1], "no key or state of the session leaks otherwise"]
        if goal.takes_turns:
            premises.insert(0, "the parties take turns to send")
        elif can_send_at_once(script, mode):
            despite.append("both parties send at once")
        sentence = replace(sentence, despite=despite, premises=premises)
    return f"in {mode} mode, {sentence}"


def _state_leak(exposure: Exposure) -> str:
    match exposure:
        case Exposure.AFTER_A_REKEY:
            return "a party's state leaks once it has been rekeyed beyond that payload"
        case Exposure.AFTERWARDS:
            return "a party's state leaks once it has handled that payload"
        case Exposure.BEFORE_A_REKEY:
            return "a party's state leaks and is rekeyed before that payload"
        case _:
            assert_never(exposure)
