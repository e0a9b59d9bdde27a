"""What the specifications allow, and a careful implementation refuses. Each is a policy."""

from collections.abc import Iterator
from itertools import product

from mirrorball.cases.forgeries import PAYLOAD, flipped
from mirrorball.cases.low_order import low_order_keys
from mirrorball.families.noise.script import Content, Script
from mirrorball.model.vectors import Vector
from mirrorball.targets.reference import key_pair_of, start_for
from mirrorball_ref.handshake import PSK_BYTES
from mirrorball_ref.mlkem import SEED_BYTES
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role

from .conversation import Conversation
from .low_order import LowOrderKeyPair, sent_keys, with_low_order_key


def default_cases(script: Script, mode: Mode) -> Iterator[Vector]:
    if _has_no_other_fault(script):
        yield from _low_order_keys(script, mode)
        yield from _unprovisioned_keys(script, mode)
    yield from _cleartext(script, mode)


def unprotected_messages(script: Script) -> list[int]:
    """Those of a psk pattern with a field in clear that standard Noise would encrypt."""
    return [
        number
        for number in script.handshake_numbers
        if _exposes_static(script, number) or _exposes_payload(script, number)
    ]


def _exposes_payload(script: Script, number: int) -> bool:
    return script.pattern.psk_count > 0 and not script.field(number, Content.PAYLOAD).is_encrypted


def _exposes_static(script: Script, number: int) -> bool:
    return any(
        field.content is Content.S and not field.is_encrypted and field.psks
        for field in script.fields(number)
    )


def _has_no_other_fault(script: Script) -> bool:
    """Otherwise a refusal would not show that the key was its cause."""
    has_secret = script.all_fields[-1].follows_a_secret
    return has_secret and not any(_exposes_static(script, n) for n in script.handshake_numbers)


def _policy(conversation: Conversation, side: Role, flag: str, payloads: list[bytes]) -> Vector:
    """`side` may refuse to start, or refuse any of these first messages."""
    for number, payload in enumerate(payloads, start=1):
        conversation.exchange(number, payload, expect="either", flags=[flag])
    return conversation.by_default(side, f"handshake/{side.value}/{flag}")


def _low_order_keys(script: Script, mode: Mode) -> Iterator[Vector]:
    for field, key in product(sent_keys(script), low_order_keys(script.dialect.key_bytes)[:2]):
        conversation = with_low_order_key(script, mode, field, key)
        for number in script.handshake_numbers:
            marks = {"expect": "either", "flags": ["low-order-key"]}
            conversation.exchange(number, b"", **(marks if number >= field.message else {}))
        case = f"handshake/message-{field.message}/{field.content}/low-order-{key[0]}"
        yield conversation.by_default(field.sender.peer, case)


def _unprovisioned_keys(script: Script, mode: Mode) -> Iterator[Vector]:
    pattern, zeros = script.pattern, bytes(script.dialect.key_bytes)
    empty = [b""] * len(pattern.messages)
    for role in Role:
        is_known = pattern.is_known_beforehand(role)
        if is_known and not script.has_kem_key(role):
            low = Conversation(script, mode).change(role, LowOrderKeyPair, static=zeros)
            low.change(role.peer, remote_static=zeros)
            yield _policy(low, role.peer, "zero-remote-key", empty)
        if script.key_field(role, Content.S):
            private = bytes(SEED_BYTES) if script.has_kem_key(role) else zeros
            blank = Conversation(script, mode).change(role, static=private)
            if is_known:
                blank.change(role.peer, remote_static=key_pair_of(pattern, role, private).public)
            yield _policy(blank, role, "zero-private-key", empty)
        if pattern.psk_count:
            psks = (bytes(PSK_BYTES),) * pattern.psk_count
            both = Conversation(script, mode).change(role, psks=psks).change(role.peer, psks=psks)
            yield _policy(both, role, "zero-psk", empty)


def _cleartext(script: Script, mode: Mode) -> Iterator[Vector]:
    if _exposes_payload(script, 1):
        psks = start_for(script.pattern, script.dialect, Role.INITIATOR).psks
        wrong = tuple(flipped(psk, -1) for psk in psks)
        stranger = Conversation(script, mode).change(Role.INITIATOR, psks=wrong)
        yield _policy(stranger, Role.RESPONDER, "unprotected-payload", [PAYLOAD])
    exposed = (number for number in script.handshake_numbers if _exposes_static(script, number))
    if number := next(exposed, None):
        sender, empty = script.sender(number), [b""] * number
        yield _policy(Conversation(script, mode), sender, "unprotected-static-key", empty)
