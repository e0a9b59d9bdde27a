"""What a target is asked to do: play one party through a list of operations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from mirrorball_ref.dialects import Dialect
from mirrorball_ref.pattern import Pattern, Role
from mirrorball_ref.transport import Mode


@dataclass(frozen=True)
class Start:
    pattern: Pattern
    dialect: Dialect
    role: Role
    mode: Mode = Mode.ORDERED
    prologue: bytes = b""
    static: bytes | None = None
    ephemeral: bytes | None = None
    remote_static: bytes | None = None
    psks: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Send:
    payload: bytes
    nonce: int | None = None


@dataclass(frozen=True)
class Receive:
    message: bytes
    nonce: int | None = None


@dataclass(frozen=True)
class Rekey:
    sender: Role


@dataclass(frozen=True)
class HandshakeHash:
    pass


Operation = Start | Send | Receive | Rekey | HandshakeHash


@dataclass(frozen=True)
class Outcome:
    output: bytes = b""
    error: str | None = None


class Target(Protocol):
    @property
    def name(self) -> str: ...

    def can_hold(self, operation: Operation) -> bool:
        """Whether the operation fits in the target's memory."""

    def run(self, operations: Sequence[Operation]) -> list[Outcome]:
        """One outcome for each operation. Start replaces the party."""
