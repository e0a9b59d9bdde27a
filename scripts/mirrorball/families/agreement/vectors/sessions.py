"""JKA vectors. They share Disco's layout, with scalars as private keys, little-endian."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mirrorball.cases.player import Expectation, Fault, Player
from mirrorball.model.vectors import Vector, VectorMessage
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets.harness import CoreTarget
from mirrorball.targets.interface import Call, Receive, Send, Target, UnsupportedError
from mirrorball.targets.reference import Reference
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.errors import RejectedError, UsageError
from mirrorball_ref.jka.notation import is_agreement_notation
from mirrorball_ref.jka.parties import Initiator, PreHandshake, Responder
from mirrorball_ref.jka.profile import WIDE_BYTES, KeyPair, handed_value
from mirrorball_ref.jka.variants import AGREEMENTS, Variant, variant_from

BY_PROTOCOL_NAME = {variant.protocol_name: variant for variant in AGREEMENTS.values()}
_SECRETS = ("init_static", "init_ephemeral", "resp_static", "resp_ephemeral")
_NAMES = {"ID1": b"Alice", "ID2": b"Bob"}
_TOO_SHORT = "a JKA vector runs at least to app1, the third message"
_PAYLOAD_LENGTHS = (5, 167, 0, 11)


def is_agreement(vector: Vector) -> bool:
    is_typed = is_agreement_notation(vector.pattern_notation or "")
    return is_typed or vector.protocol_name in BY_PROTOCOL_NAME


def _variant_of(vector: Vector) -> Variant:
    if vector.pattern_notation is None:
        return BY_PROTOCOL_NAME[vector.protocol_name]
    name = vector.protocol_name.removeprefix("JKA_").partition("_")[0]
    variant = variant_from(vector.pattern_notation, name)
    if variant.protocol_name != vector.protocol_name:
        raise UsageError(f"this agreement's protocol_name is {variant.protocol_name}")
    return variant


def _parties(variant: Variant, keys: Mapping[str, Any]) -> tuple[Initiator, Responder]:
    for name in (*_SECRETS, "init_remote_static", "resp_remote_static"):
        if keys[name] is None:
            raise UsageError(f"{name} is missing")
    s1, e1, s2, e2 = (KeyPair.from_bytes(keys[name]) for name in _SECRETS)
    return (
        Initiator(variant, s1, keys["init_remote_static"], PreHandshake(e1), names=_NAMES),
        Responder(variant, s2, keys["resp_remote_static"], PreHandshake(e2), names=_NAMES),
    )


def call_keys(vector: Vector, side: str) -> list[bytes]:
    """The keys that jka-p1 takes if `side` is init, and that jka-p2 takes if it is resp."""
    return [getattr(vector, f"{side}_{key}") for key in ("static", "ephemeral", "remote_static")]


def _exchange(p1: Initiator, p2: Responder, payloads: Sequence[bytes]) -> Iterator[VectorMessage]:
    """Each message as sent, with the payload that its recipient read."""
    opening = p1.open()
    yield VectorMessage(payload=b"", ciphertext=opening)
    reply = p2.reply(opening)
    yield VectorMessage(payload=b"", ciphertext=reply)
    message = p1.finish(reply, payloads[0], handed_t2=handed_value(p1.variant, reply))
    yield VectorMessage(payload=p2.finish(message), ciphertext=message)
    for index, payload in enumerate(payloads[1:]):
        sender, recipient = (p1, p2) if index % 2 else (p2, p1)
        message = sender.transport.send(payload)
        yield VectorMessage(payload=recipient.transport.receive(message), ciphertext=message)


def generate_jka_vector(variant: Variant) -> Vector:
    pairs = {name: KeyPair.from_bytes(fixed_bytes(name, WIDE_BYTES)) for name in _SECRETS}
    keys = {n: p.secret.to_bytes(32, "little") for n, p in pairs.items()}
    keys["init_remote_static"] = pairs["resp_static"].public
    keys["resp_remote_static"] = pairs["init_static"].public
    p1, p2 = _parties(variant, keys)
    payloads = [fixed_bytes(f"payload {i}", length) for i, length in enumerate(_PAYLOAD_LENGTHS)]
    messages = list(_exchange(p1, p2, payloads))
    head = {"protocol_name": variant.protocol_name, "handshake_hash": p1.session_key}
    if AGREEMENTS.get(variant.name) != variant:
        head["pattern_notation"] = variant.text
    return Vector.model_validate({**head, **keys, "messages": messages})


def _fault(vector: Vector, _expected: Sequence[Expectation]) -> Fault | None:
    if len(vector.messages) < 3:
        return Fault(_TOO_SHORT)
    done = 0
    try:
        p1, p2 = _parties(_variant_of(vector), dict(vector))
        ours = _exchange(p1, p2, [message.payload for message in vector.messages[2:]])
        for computed, given in zip(ours, vector.messages, strict=True):
            if computed != given:
                return Fault(f"the reference sends {computed.ciphertext[:48].hex()}", done + 1)
            done += 1
    except (RejectedError, UsageError) as error:
        return Fault(str(error), done + 1)
    if vector.handshake_hash not in (None, p1.session_key):
        return Fault(f"the handshake_hash, which is the session key, is {p1.session_key.hex()}")
    return None


def _expectations(vector: Vector, _dialect: Dialect, target: Target) -> list[Expectation]:
    """For the C core, whose harness leaves the channel open after jka-p1 or jka-p2."""
    if isinstance(target, Reference):
        return []  # its two parties play each other, in `_fault`
    if not (isinstance(target, CoreTarget) and vector.handshake_hash):
        raise UnsupportedError("a whole JKA run, which this target does not play")
    if len(vector.messages) < 3:
        raise UsageError(_TOO_SHORT)
    variant = _variant_of(vector)
    # A typed agreement may have taken the name of one that the core has.
    name, key = variant.name.encode() if variant.is_julia else b"typed", vector.handshake_hash
    opening, reply, third = (message.ciphertext for message in vector.messages[:3])
    app1 = vector.messages[2].payload
    expected = []
    for who, side, inputs, output in (
        ("P1", "init", (reply, app1), opening + key + third),
        ("P2", "resp", (opening, third), reply + key + app1),
    ):
        keys = call_keys(vector, side)
        if None in keys:
            raise UsageError(f"a key of {who} is missing")
        call = Call(f"jka-{who.lower()}", (name, *keys, *inputs))
        expected.append(Expectation(who, 3, call, output))
        for number, message in enumerate(vector.messages[3:], start=4):
            sent, payload = message.ciphertext, message.payload
            if (number % 2 == 1) == (who == "P1"):
                expected.append(Expectation(who, number, Send(payload), sent))
            else:
                expected.append(Expectation(who, number, Receive(sent), payload))
    return expected


AGREEMENT_PLAYER = Player(_expectations, _fault)
