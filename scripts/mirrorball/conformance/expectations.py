"""Turns a vector into operations for a target, each with the outcome that it should have."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from mirrorball.targets.interface import (
    Call,
    HandshakeHash,
    Operation,
    Outcome,
    Receive,
    Rekey,
    Send,
    Start,
)
from mirrorball_ref.catalogue import find_pattern
from mirrorball_ref.dialects import Dialect
from mirrorball_ref.errors import UsageError
from mirrorball_ref.notation import parse_pattern, pattern_name
from mirrorball_ref.pattern import Pattern, Role, Token
from mirrorball_ref.transport import Mode

from .format import AnyVector, FunctionVector, Vector


@dataclass(frozen=True)
class Expectation:
    who: str
    message: int | None
    operation: Operation
    output: bytes = b""
    expect: str = "success"
    flags: tuple[str, ...] = ()

    def is_met_by(self, outcome: Outcome) -> bool:
        if not outcome.was_offered:
            return True
        if outcome.error:
            return self.expect != "success"
        return self.expect != "failure" and outcome.output == self.output


def expectations(vector: AnyVector, dialect: Dialect) -> list[Expectation]:
    if isinstance(vector, FunctionVector):
        call = Call(vector.function, tuple(vector.inputs))
        expect = "failure" if vector.output is None else "success"
        return [
            Expectation(
                vector.function, None, call, vector.output or b"", expect, tuple(vector.flags)
            )
        ]
    pattern = _pattern_of(vector.protocol_name, vector.pattern_notation, dialect)
    dialect.require_support(pattern)
    roles = [vector.side] if vector.side else Role
    return [each for role in roles for each in _side(vector, pattern, dialect, role)]


@lru_cache(maxsize=256)
def _pattern_of(protocol_name: str, notation: str | None, dialect: Dialect) -> Pattern:
    name = pattern_name(protocol_name)
    pattern = parse_pattern(notation, name) if notation else find_pattern(name)
    if pattern is None or dialect.protocol_name(pattern) != protocol_name:
        raise UsageError(f"unknown protocol name in the {dialect.name} dialect")
    return pattern


def _start(vector: Vector, pattern: Pattern, dialect: Dialect, role: Role) -> Start:
    prefix = "init" if role is Role.INITIATOR else "resp"

    def key(name: str, is_needed: bool) -> bytes | None:
        value: bytes | None = getattr(vector, f"{prefix}_{name}")
        if is_needed and value is None:
            raise UsageError(f"{prefix}_{name} is missing")
        return value if is_needed else None

    psks = tuple(getattr(vector, f"{prefix}_psks"))
    if len(psks) != pattern.psk_count:
        raise UsageError(f"{prefix}_psks must hold {pattern.psk_count} key(s)")
    return Start(
        pattern,
        dialect,
        role,
        vector.mode,
        getattr(vector, f"{prefix}_prologue"),
        static=key("static", pattern.has_key(role, Token.S)),
        ephemeral=key("ephemeral", pattern.has_key(role, Token.E)),
        remote_static=key("remote_static", pattern.is_known_beforehand(role.peer)),
        psks=psks,
    )


def _side(vector: Vector, pattern: Pattern, dialect: Dialect, role: Role) -> Iterator[Expectation]:
    who = f"the {role.value}"
    yield Expectation(who, None, _start(vector, pattern, dialect, role))
    for index, message in enumerate(vector.messages):
        number = index + 1
        takes_nonce = vector.mode is Mode.OUT_OF_ORDER and index >= len(pattern.messages)
        if message.nonce is not None and not takes_nonce:
            raise UsageError(f"message {number} takes no nonce")
        if message.rekey_before:
            yield from (Expectation(who, number, Rekey(sender)) for sender in Role)
        operation: Operation = Receive(message.ciphertext, message.nonce)
        output = message.payload
        if (message.sender or pattern.sender_of(index)) is role:
            operation, output = Send(message.payload, message.nonce), message.ciphertext
        yield Expectation(who, number, operation, output, message.expect, tuple(message.flags))
    if vector.handshake_hash:
        yield Expectation(who, None, HandshakeHash(), vector.handshake_hash)
