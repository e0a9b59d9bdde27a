"""Plays each side of a vector on a target, against the bytes that the file holds."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from os import cpu_count

from mirrorball_ref.catalogue import find_pattern
from mirrorball_ref.dialects import DIALECTS, Dialect
from mirrorball_ref.errors import UsageError
from mirrorball_ref.notation import parse_pattern, pattern_name
from mirrorball_ref.pattern import Pattern, Role, Token
from mirrorball_ref.transport import Mode

from ..targets.interface import (
    HandshakeHash,
    Operation,
    Outcome,
    Receive,
    Rekey,
    Send,
    Start,
    Target,
)
from ..targets.reference import Reference
from .format import Vector
from .jka import BY_PROTOCOL_NAME, jka_fault


@dataclass(frozen=True)
class Failure:
    file: str
    vector: int  # counted from 1, as is `message`
    protocol_name: str
    case: str | None
    message: int | None
    reason: str

    def __str__(self) -> str:
        name = f"{self.protocol_name}, {self.case}" if self.case else self.protocol_name
        message = f", message {self.message}" if self.message else ""
        return f"{self.file}: vector {self.vector} ({name}){message}: {self.reason}"


Result = Failure | str | None  # None is a pass, and a string the reason for skipping


@dataclass
class Tally:
    passed: int = 0
    failures: list[Failure] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def count(self, results: Iterable[Result]) -> None:
        for result in results:
            if isinstance(result, Failure):
                self.failures.append(result)
            elif result:
                self.skipped.append(result)
            else:
                self.passed += 1


@dataclass(frozen=True)
class _Step:
    role: Role
    message: int | None
    operation: Operation
    expected: bytes = b""


@dataclass(frozen=True)
class _Fault:
    message: int | None
    reason: str


def check_vectors(
    file: str, vectors: Mapping[int, Vector | None], dialect: Dialect, target: Target
) -> Iterator[Result]:
    """`vectors` is keyed by their numbers in the file."""

    def check(number: int) -> Result:
        vector = vectors[number]
        if vector is None:
            return "of another Noise suite"
        found = _check_vector(vector, dialect, target)
        if isinstance(found, _Fault):
            name, case = vector.protocol_name, vector.case
            return Failure(file, number, name, case, found.message, found.reason)
        return found

    # Threads, because the simulators do their work outside the interpreter.
    pool = ThreadPoolExecutor(cpu_count())
    try:
        yield from pool.map(check, vectors)
    finally:
        pool.shutdown(cancel_futures=True)


def matching_dialects(vectors: Collection[Vector | None]) -> list[str]:
    """The dialects in which the reference passes them all."""
    return [
        name
        for name, dialect in DIALECTS.items()
        if not any(_check_vector(vector, dialect, Reference()) for vector in vectors if vector)
    ]


def _check_vector(vector: Vector, dialect: Dialect, target: Target) -> _Fault | str | None:
    """None for a pass, or else the earliest fault or the reason for skipping."""
    if vector.protocol_name in BY_PROTOCOL_NAME:
        if not isinstance(target, Reference):
            return "JKA, which the C core does not run"
        fault = jka_fault(vector)
        return _Fault(*fault) if fault else None
    try:
        pattern = _pattern_of(vector)
        dialect.require_support(pattern)
        steps = [step for role in Role for step in _steps(vector, pattern, dialect, role)]
    except UsageError as error:
        return _Fault(None, str(error))
    if not all(target.can_hold(step.operation) for step in steps):
        return f"too large for the memory of {target.name}"
    outcomes = target.run([step.operation for step in steps])
    wrong = [
        (step, outcome)
        for step, outcome in zip(steps, outcomes, strict=True)
        if outcome != Outcome(step.expected)
    ]
    if not wrong:
        return None
    step, outcome = min(wrong, key=lambda pair: _order(pair[0], len(vector.messages)))
    return _Fault(step.message, _explain(step, outcome))


def _order(step: _Step, message_count: int) -> tuple[int, bool]:
    """As the events of a real session: a message is sent before it is received."""
    if isinstance(step.operation, HandshakeHash):
        return message_count + 1, False
    return step.message or 0, isinstance(step.operation, Receive)


def _pattern_of(vector: Vector) -> Pattern:
    name = pattern_name(vector.protocol_name)
    notation = vector.pattern_notation
    pattern = parse_pattern(notation, name) if notation else find_pattern(name)
    if pattern is None or pattern.protocol_name != vector.protocol_name:
        raise UsageError("unknown protocol name")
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


def _steps(vector: Vector, pattern: Pattern, dialect: Dialect, role: Role) -> Iterator[_Step]:
    yield _Step(role, None, _start(vector, pattern, dialect, role))
    for index, message in enumerate(vector.messages):
        number = index + 1
        takes_nonce = vector.mode is Mode.OUT_OF_ORDER and index >= len(pattern.messages)
        if takes_nonce != (message.nonce is not None):
            verb = "needs a" if takes_nonce else "takes no"
            raise UsageError(f"message {number} {verb} nonce")
        if message.rekey_before:
            yield from (_Step(role, number, Rekey(sender)) for sender in Role)
        if pattern.sender_of(index) is role:
            yield _Step(role, number, Send(message.payload, message.nonce), message.ciphertext)
        else:
            yield _Step(role, number, Receive(message.ciphertext, message.nonce), message.payload)
    if vector.handshake_hash:
        yield _Step(role, None, HandshakeHash(), vector.handshake_hash)


def _explain(step: _Step, outcome: Outcome) -> str:
    doing, result = {
        Start: ("start", ""),
        Rekey: ("rekey", ""),
        Send: ("send", "ciphertext"),
        Receive: ("receive", "payload"),
        HandshakeHash: ("finish", "handshake_hash"),
    }[type(step.operation)]
    if outcome.error:
        return f"the {step.role.value} could not {doing}: {outcome.error}"
    ours, theirs = outcome.output, step.expected
    if len(ours) != len(theirs):
        return f"the {step.role.value}'s {result} has {len(ours)} bytes, the file's {len(theirs)}"
    at = next(i for i in range(len(ours)) if ours[i] != theirs[i])
    return (
        f"the {step.role.value}'s {result} differs from byte {at}: "
        f"computed {ours[at : at + 8].hex()}, the file has {theirs[at : at + 8].hex()}"
    )
