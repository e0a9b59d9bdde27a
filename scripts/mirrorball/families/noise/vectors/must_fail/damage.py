"""Every way in which one message is damaged so that its recipient must refuse it."""

from collections.abc import Iterator

from mirrorball.cases.forgeries import flipped, tag_forgeries
from mirrorball.families.noise.script import Content
from mirrorball.model.vectors import Vector
from mirrorball_ref.strobe import TAG_BYTES

from .conversation import Conversation

_FIELD_NAMES = {Content.E: "ephemeral", Content.S: "static"}


def field_spans(conversation: Conversation, number: int, wire: bytes) -> dict[Content, range]:
    """Where each field lies in the message, its tag included."""
    spans, start = {}, 0
    for field in conversation.script.fields(number):
        end = len(wire) if field.content is Content.PAYLOAD else start + field.overhead
        spans[field.content] = range(start, end)
        start = end
    return spans


def damaged(conversation: Conversation, number: int, wire: bytes, place: str) -> Iterator[Vector]:
    """`wire` is message `number`, which has been sent and not delivered."""
    recipient = conversation.script.sender(number).peer
    for case, forged, flag in _forged_messages(conversation, number, wire):
        yield conversation.refusal(recipient, f"{place}/{case}", forged, flag)


def _forged_messages(
    conversation: Conversation, number: int, wire: bytes
) -> Iterator[tuple[str, bytes, str]]:
    fields, spans = conversation.script.fields(number), field_spans(conversation, number, wire)
    for field in fields:
        name, span = _FIELD_NAMES.get(field.content, field.content), spans[field.content]
        if field.is_encrypted:
            for forgery, forged, flag in tag_forgeries(wire, span.stop, TAG_BYTES):
                yield f"{name}-tag/{forgery}", forged, flag
            if ciphertext := span[:-TAG_BYTES]:
                yield f"{name}-first-byte", flipped(wire, ciphertext[0]), "altered-ciphertext"
                yield f"{name}-last-byte", flipped(wire, ciphertext[-1], 0x80), "altered-ciphertext"

    # A payload in clear may have any length, so then only a missing key or tag can be noticed.
    has_final_tag = fields[-1].is_encrypted
    overhead = sum(field.overhead for field in fields)
    lengths = {0, overhead - 1, len(wire) - TAG_BYTES}
    lengths |= {span.stop - cut for span in spans.values() for cut in (0, 1)}
    for length in sorted(lengths):
        if 0 <= length < (len(wire) if has_final_tag else overhead):
            yield f"cut-to-{length}", wire[:length], "truncated"
    if has_final_tag:
        yield "extended", wire + b"\0", "extended"
