"""Handshakes that must not complete."""

from collections.abc import Callable, Iterator
from typing import Any

from mirrorball.cases.forgeries import PAYLOADS, flipped
from mirrorball.families.noise.script import Content, Field, Script
from mirrorball.model.vectors import Vector
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets.reference import RememberingKeyPair, start_for
from mirrorball_ref.errors import RejectedError
from mirrorball_ref.mlkem import SEED_BYTES
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .conversation import Conversation
from .damage import damaged, field_spans
from .low_order import low_order_cases

_Change = Callable[[bytes, range], bytes]  # of a message, given where one field lies


def handshake_cases(script: Script, mode: Mode) -> Iterator[Vector]:
    yield from _damaged_messages(script, mode)
    yield from _misplaced_messages(script, mode)
    yield from _altered_cleartext(script, mode)
    yield from _mismatched_starts(script, mode)
    yield from low_order_cases(script, mode)


def _stranger(script: Script) -> RememberingKeyPair:
    return RememberingKeyPair(fixed_bytes("a stranger's key", script.dialect.key_bytes))


def _known_beforehand(script: Script) -> list[tuple[Role, Content]]:
    return [(field.sender, field.content) for field in script.fields(0)]


def _damaged_messages(script: Script, mode: Mode) -> Iterator[Vector]:
    for size, payload in PAYLOADS.items():
        conversation = Conversation(script, mode)
        for number in script.handshake_numbers:
            wire = conversation.send(script.sender(number), payload)
            yield from damaged(conversation, number, wire, f"handshake/message-{number}/{size}")
            conversation.deliver(script.sender(number).peer, wire)


def _misplaced_messages(script: Script, mode: Mode) -> Iterator[Vector]:
    """Genuine messages, from an earlier turn or from another session."""
    conversation, other = Conversation(script, mode), Conversation(script, mode)
    for role in Role:
        label = f"the {role.value}'s next ephemeral"
        other.change(role, kem_random=fixed_bytes(label, script.pattern.kem_random_bytes(role)))
        if not (script.is_known_beforehand(role, Content.E) or script.has_kem_key(role, Content.E)):
            other.change(role, ephemeral=fixed_bytes(label, script.dialect.key_bytes))
    sent: dict[int, bytes] = {}
    for number in script.handshake_numbers:
        sender, recipient = script.sender(number), script.sender(number).peer
        candidates = [
            ("reflected", sent.get(number - 1), "reflected"),
            ("replayed", sent.get(number - 2), "replayed"),
            ("from-another-session", foreign := other.send(sender), "replayed"),
        ]
        for case, wire, flag in candidates:
            if wire is not None and conversation.would_refuse(recipient, wire):
                yield conversation.refusal(
                    recipient, f"handshake/message-{number}/{case}", wire, flag
                )
        other.deliver(recipient, foreign)
        sent[number] = conversation.send(sender)
        conversation.deliver(recipient, sent[number])


def _until_refused(
    conversation: Conversation, case: str, flag: str, altered: tuple[Field, _Change] | None = None
) -> Iterator[Vector]:
    """Run on until a party refuses a message. There is no vector if neither ever does."""
    script, field = conversation.script, altered[0] if altered else None
    for number in script.message_numbers:
        is_after_the_change = field is not None and number > field.message
        options = {"flags": [flag]} if is_after_the_change else {}
        recipient = script.sender(number).peer
        wire = conversation.send(recipient.peer, **options)
        if altered and number == altered[0].message:
            wire = altered[1](wire, field_spans(conversation, number, wire)[altered[0].content])
        try:
            conversation.deliver(recipient, wire)
        except RejectedError:
            yield conversation.refusal(recipient, case, wire, flag)
            if field and recipient is field.sender:
                # Its peer took the altered bytes, and must have answered to exactly those.
                yield conversation.vector(recipient.peer, f"{case}-received")
            return


def _altered_cleartext(script: Script, mode: Mode) -> Iterator[Vector]:
    of_a_payload: dict[str, _Change] = {
        "altered-cleartext": lambda wire, span: flipped(wire, span[-1])
    }
    of_a_key: dict[str, _Change] = {
        "equivalent-key": lambda wire, span: flipped(wire, span[-1], 0x80),
        "substituted-key": lambda wire, span: (
            wire[: span.start] + _stranger(script).public + wire[span.stop :]
        ),
    }
    for number in script.handshake_numbers:
        for field in script.fields(number):
            changes = of_a_payload if field.content is Content.PAYLOAD else of_a_key
            if field.is_of_kem:  # a key ends with a seed, so it stays well formed
                flag = "substituted-key" if field.is_key else "altered-ciphertext"
                changes = {flag: of_a_payload["altered-cleartext"]}
            for flag, change in changes.items() if not field.is_encrypted else ():
                case = f"handshake/message-{number}/{field.content}/{flag}"
                yield from _until_refused(Conversation(script, mode), case, flag, (field, change))


def _mismatched_starts(script: Script, mode: Mode) -> Iterator[Vector]:
    pattern, first = script.pattern, Role.INITIATOR
    other = Conversation(script, mode).change(first, prologue=b"other")
    yield from _until_refused(other, "handshake/wrong-prologue", "wrong-prologue")
    psks = start_for(pattern, script.dialect, first).psks
    for index, psk in enumerate(psks):
        wrong = (*psks[:index], flipped(psk, -1), *psks[index + 1 :])
        other = Conversation(script, mode).change(first, psks=wrong)
        yield from _until_refused(other, f"handshake/wrong-psk-{index + 1}", "wrong-psk")
    for role in Role:
        for content, kind in ((Content.S, "static"), (Content.E, "ephemeral")):
            if (role, content) in _known_beforehand(script):
                is_kem, seed = script.has_kem_key(role, content), fixed_bytes("a seed", SEED_BYTES)
                changes: dict[str, Any] = {kind: seed if is_kem else _stranger(script).private}
                impostor = Conversation(script, mode).change(role, **changes)
                case = (
                    f"handshake/another-{role.value}{'-ephemeral' if content is Content.E else ''}"
                )
                yield from _until_refused(impostor, case, "substituted-key")
