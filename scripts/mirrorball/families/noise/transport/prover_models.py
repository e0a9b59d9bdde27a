"""A transport mode, as the templates of Tamarin and ProVerif ask about it."""

from mirrorball.families.noise.script import Script
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .goals import absorbs_messages, needs_turns


class ChannelModel:
    """The names are those of proofs/transport/Channels.v."""

    def __init__(self, script: Script, mode: Mode) -> None:
        self.mode = mode
        is_shared = mode is Mode.HALF_DUPLEX
        self.senders = [script.sender(number) for number in script.transport_numbers]
        self.lanes = list(dict.fromkeys(map(self.lane, self.senders)))
        self.absorbs_messages = absorbs_messages(script, mode)
        self.has_direction = is_shared and not needs_turns(script, mode)
        self.holds_the_handshake = is_shared and self.absorbs_messages
        # With no history in the key, agreement on the earlier messages is stated place by place.
        self.compares_places = not mode.has_nonces and not self.absorbs_messages
        # For the sanity lemma: each message's sender, rekeys so far and nonce.
        first, *others = self.senders
        replies = [(sender, 1, 2 if is_shared else 0) for sender in others]
        self.honest_run = [(first, 0, 0), (first, 1, 1), *replies]

    def lane(self, sender: Role | str) -> str:
        return (Role.INITIATOR if self.mode is Mode.HALF_DUPLEX else Role(sender)).value
