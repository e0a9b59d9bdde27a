"""The models for Tamarin and ProVerif of a pattern whose transport is in one mode."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from mirrorball.families.noise.goals import Goal, When
from mirrorball.families.noise.lemmas import PRIVATE_KEY_SECRECY
from mirrorball.families.noise.prover_models import PatternModels, printing
from mirrorball.families.noise.script import Script
from mirrorball.model.prover_model import SANITY
from mirrorball.provers.interface import AttackSearch
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .goals import Exposure, TransportGoal, absorbs_messages, needs_turns


@dataclass(frozen=True)
class ModeModels(PatternModels):
    mode: Mode

    @cached_property
    def _goals(self) -> dict[str, Goal]:
        """In the order of ProVerif's attack search."""
        goals = [(name, goal) for name, goal in self.goals.items() if self._is_modelled(goal)]
        return dict(sorted(goals, key=lambda item: _needs_a_pair(item[1])))

    def _is_modelled(self, goal: Goal) -> bool:
        """ProVerif's sessions keep no order of steps, so it cannot state a leak after a reply.

        Tamarin can, but it is slow where a key does not say whose session it is.
        """
        is_timed_reply = goal.after_receiving and When.LATE in goal.leaked().values()
        is_quick = self.prover == "tamarin" and self.script.construction.key_covers_transcript
        return is_quick or not is_timed_reply

    @cached_property
    def _groups(self) -> list[list[str]]:
        return [[PRIVATE_KEY_SECRECY, SANITY, *self._goals]]

    def _sought(self, search: AttackSearch) -> list[str]:
        usual = super()._sought(search)
        return [name for name, goal in self._goals.items() if name in usual or _needs_a_pair(goal)]

    def _programs(self, goals: Mapping[str, Goal], attack_search: bool) -> dict[str, object]:
        last = self.script.handshake_numbers[-1]
        handshake = printing(
            self.script, self.prover, attack_search=attack_search, last_message=last
        )
        paired = [name for name, goal in goals.items() if _needs_a_pair(goal)]
        return handshake | {"channel": _Channel(self.script, self.mode), "paired": paired}


def _needs_a_pair(goal: Goal) -> bool:
    """Whether the attack to expect is the leak of a state from two honest sessions."""
    return isinstance(goal, TransportGoal) and goal.exposure is not Exposure.AFTER_A_REKEY


class _Channel:
    """What the templates ask about the mode. The names are those of proofs/transport/Channels.v."""

    def __init__(self, script: Script, mode: Mode) -> None:
        self.mode = mode
        is_shared = mode is Mode.HALF_DUPLEX
        self.senders = [script.sender(number) for number in script.transport_numbers]
        self.lanes = list(dict.fromkeys(map(self.lane, self.senders)))
        self.absorbs_messages = absorbs_messages(script, mode)
        self.has_direction = is_shared and not needs_turns(script, mode)
        self.holds_the_handshake = is_shared and self.absorbs_messages
        # With no history in the key, a lemma must ask about the other direction's messages itself.
        self.compares_places = is_shared and not self.absorbs_messages
        # For the sanity lemma: each message's sender, rekeys so far and nonce.
        first, *others = self.senders
        replies = [(sender, 1, 2 if is_shared else 0) for sender in others]
        self.honest_run = [(first, 0, 0), (first, 1, 1), *replies]

    def lane(self, sender: Role | str) -> str:
        return (Role.INITIATOR if self.mode is Mode.HALF_DUPLEX else Role(sender)).value
