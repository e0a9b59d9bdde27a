"""Messages at the limit of 65,535 bytes, and one byte over it."""

from collections.abc import Iterator

from mirrorball.families.noise.script import Script
from mirrorball.model.vectors import Vector
from mirrorball_ref.modes import Mode
from mirrorball_ref.transport import MAX_MESSAGE_BYTES

from .conversation import Conversation


def length_cases(script: Script, mode: Mode) -> Iterator[Vector]:
    """For each party's first message in the handshake, and its first in transport."""
    conversation = Conversation(script, mode)
    for number in script.message_numbers:
        if number <= 2 or script.is_transport(number):
            phase = mode if script.is_transport(number) else "handshake"
            yield from _at_the_limit(conversation, number, f"{phase}/message-{number}")
        conversation.exchange(number)


def _at_the_limit(conversation: Conversation, number: int, place: str) -> Iterator[Vector]:
    script, flags = conversation.script, ["longest-message"]
    sender, recipient = script.sender(number), script.sender(number).peer
    longest = bytes(MAX_MESSAGE_BYTES - sum(field.overhead for field in script.fields(number)))

    legal = conversation.copy()
    wire = legal.send(sender, longest, flags=flags)
    yield legal.vector(sender, f"{place}/longest-sent")
    legal.note(recipient, sender, longest, wire, flags=flags)
    yield legal.vector(recipient, f"{place}/longest-received")

    refusing = conversation.copy()
    refusing.note(sender, sender, longest + b"\0", b"", expect="failure", flags=["too-long"])
    yield refusing.vector(sender, f"{place}/too-long-sent")

    careless = conversation.copy().parties[sender]
    phase = careless.transport if script.is_transport(number) else careless.handshake
    phase.max_message_bytes += 1
    wire = careless.send(longest + b"\0")
    yield conversation.refusal(recipient, f"{place}/too-long-received", wire, "too-long")
