"""Runs the reference with fixed keys and records what it sends."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from mirrorball.model.vectors import Vector, VectorMessage
from mirrorball.support.fixed_bytes import fixed_bytes
from mirrorball.targets.interface import Start
from mirrorball.targets.reference import Party, RememberingKeyPair, start_for
from mirrorball_ref.catalogue import HFS_NAMES, NAMES, PQ_NAMES, named_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.modes import RESERVED_NONCE, Mode
from mirrorball_ref.pattern import Pattern, Role

from .trace import strobe_trace

_TRANSPORT_MESSAGES = 4
_NONCES = (0, 1, 2**32, RESERVED_NONCE - 1)
_PREFIX = {Role.INITIATOR: "init", Role.RESPONDER: "resp"}


def generate_vectors(pattern: Pattern, dialect: Dialect) -> Iterator[Vector]:
    rate = dialect.block_bytes
    first = _vector(pattern, dialect, "empty", [0])
    if trace := strobe_trace(start_for(pattern, dialect, Role.INITIATOR), first.messages):
        first.strobe_trace = trace
    yield first
    yield _vector(pattern, dialect, "block-edges", [rate - 1, rate, rate + 1, 1])
    yield _vector(pattern, dialect, "rekey", [5, 11], rekeys=True)
    yield _vector(pattern, dialect, "half-duplex", [5, 11], mode=Mode.HALF_DUPLEX)
    yield _vector(pattern, dialect, "out-of-order", [5, 11], mode=Mode.OUT_OF_ORDER)


def _vector(
    pattern: Pattern,
    dialect: Dialect,
    case: str,
    lengths: list[int],
    mode: Mode = Mode.ORDERED,
    rekeys: bool = False,
) -> Vector:
    prologue = fixed_bytes("prologue", lengths[0])
    starts = [start_for(pattern, dialect, role, mode, prologue) for role in Role]
    parties = {start.role: Party(start, RememberingKeyPair) for start in starts}
    messages = []
    for index in range(len(pattern.messages) + _TRANSPORT_MESSAGES):
        in_transport = index - len(pattern.messages)
        options: dict[str, Any] = {}
        if mode is Mode.OUT_OF_ORDER and in_transport >= 0:
            options["nonce"] = _NONCES[in_transport]
        if rekeys and in_transport == 2:
            options["rekey_before"] = True
            for party in parties.values():
                for direction in Role:
                    party.transport.rekey(direction)
        sender = pattern.sender_of(index)
        payload = fixed_bytes(f"payload {index}", lengths[index % len(lengths)])
        ciphertext = parties[sender].send(payload, options.get("nonce"))
        parties[sender.peer].receive(ciphertext, options.get("nonce"))
        messages.append(VectorMessage(payload=payload, ciphertext=ciphertext, **options))

    handshake_hash = parties[Role.INITIATOR].handshake.handshake_hash()
    return vector_of(starts, case, messages, handshake_hash=handshake_hash)


@cache
def _is_in_the_catalogue(pattern: Pattern) -> bool:
    is_named = pattern.name in (*NAMES, *HFS_NAMES, *PQ_NAMES)
    return is_named and pattern == replace(named_pattern(pattern.name), kem=pattern.kem)


def vector_of(
    starts: list[Start], case: str, messages: list[VectorMessage], **fields: Any
) -> Vector:
    pattern, dialect, mode = starts[0].pattern, starts[0].dialect, starts[0].mode
    if mode is not Mode.ORDERED:
        fields["mode"] = mode
    if starts[0].options:
        fields["options"] = starts[0].options
    if not _is_in_the_catalogue(pattern):
        fields["pattern_notation"] = "\n".join(pattern.lines())
    for start in starts:
        for name in ("prologue", "static", "ephemeral", "remote_static", "remote_ephemeral"):
            fields[f"{_PREFIX[start.role]}_{name}"] = getattr(start, name)
        for name in ("psks", "kem_random"):
            if getattr(start, name):
                fields[f"{_PREFIX[start.role]}_{name}"] = getattr(start, name)
    name, identifier = dialect.protocol_name(pattern), f"{pattern.name}/{case}"
    return Vector(protocol_name=name, id=identifier, case=case, messages=messages, **fields)
