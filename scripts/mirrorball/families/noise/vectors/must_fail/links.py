"""Sessions that must come through stray packets, a late psk and sleep (docs/links.md)."""

from collections.abc import Iterator

from mirrorball.cases.forgeries import flipped
from mirrorball.families.noise.script import Script
from mirrorball.model.vectors import Option, Vector
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .conversation import Conversation


def link_cases(script: Script, handshake_mode: Mode) -> Iterator[Vector]:
    late = (Option.LATE_PSK,) if script.pattern.psk_count else ()
    yield from _stray_packets(script, handshake_mode, (Option.SURVIVE_REJECTION,))
    if late:
        yield from _stray_packets(script, handshake_mode, (Option.SURVIVE_REJECTION, *late))
        yield from _whole(
            _conversation(script, handshake_mode, late), "handshake/late-psk", "late-psk"
        )
    for mode in Mode:
        yield from _whole(Conversation(script, mode), f"{mode}/sleep", "sleep", sleep_before=True)


def _conversation(script: Script, mode: Mode, options: tuple[Option, ...]) -> Conversation:
    conversation = Conversation(script, mode)
    for role in Role:
        conversation.change(role, options=options)
    return conversation


def _whole(conversation: Conversation, case: str, flag: str, **marks: bool) -> Iterator[Vector]:
    """Each direction carries two messages, so that what the first changed must have been kept."""
    script = conversation.script
    for number in (*script.message_numbers, *script.transport_numbers):
        conversation.exchange(number, b"payload", flags=[flag], **marks)
    yield from (conversation.vector(role, f"{case}/{role.value}") for role in Role)


def _stray_packets(script: Script, mode: Mode, options: tuple[Option, ...]) -> Iterator[Vector]:
    conversation, flags = _conversation(script, mode, options), ["survived-rejection"]
    for number in script.message_numbers:
        sender = script.sender(number)
        wire = conversation.send(sender, flags=flags)
        strays = [b"", wire[:-1], flipped(wire, 0), flipped(wire, -1)]
        for stray in strays if not script.is_transport(number) else ():
            if conversation.would_refuse(sender.peer, stray):
                conversation.note(sender.peer, sender, b"", stray, expect="failure", flags=flags)
        conversation.deliver(sender.peer, wire, flags=flags)
    case = f"handshake/{'+'.join(options)}"
    yield from (conversation.vector(role, f"{case}/{role.value}") for role in Role)
