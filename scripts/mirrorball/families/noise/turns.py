"""Lays a script out as each role's turns, which the provers' templates then render."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mirrorball_ref.pattern import Role, Token

from .script import Content, Field, Mix, Operation, Protection, Script

Kind = Literal["own", "remote", "payload", "dh", "psk"]


class State(NamedTuple):
    """The variables that hold the symmetric state. In Disco, Strobe's state is both."""

    key: str
    hash: str


@dataclass(frozen=True)
class ModelOperation:
    """One operation at one party."""

    operation: Operation
    kind: Kind
    name: str  # the variable, or for a DH the party's own key
    remote: str  # for a DH, the peer's key
    position: int  # in the script; it numbers the variables
    before: State
    after: State
    nonce: int

    @property
    def is_field(self) -> bool:
        return isinstance(self.operation, Field)

    @property
    def is_encrypted(self) -> bool:
        return isinstance(self.operation, Field) and self.operation.is_encrypted

    @property
    def mixes_key(self) -> bool:
        return self.after.key != self.before.key

    @property
    def mixes_hash(self) -> bool:
        return self.after.hash != self.before.hash

    @property
    def has_encoding(self) -> bool:
        """Whether the key's bytes can change, unnoticed, to an equivalent encoding."""
        is_key = self.kind in ("own", "remote")
        return is_key and isinstance(self.operation, Field) and _is_unabsorbed(self.operation)

    @property
    def is_kept(self) -> bool:
        return self.kind in ("own", "remote", "psk")

    @property
    def may_be_secret(self) -> bool:
        return self.kind == "payload" or (self.kind, self.name) == ("own", "s")


@dataclass(frozen=True)
class Turn:
    """A party's sending or receiving of one message. Message 0 is its start."""

    role: Role
    message: int
    heading: str
    is_sending: bool
    is_transport: bool
    held: list[str]  # the keys that it has beforehand
    before: State
    steps: list[ModelOperation]
    transcript_before: str
    may_reply: int | None  # the transport payload that, from now on, it sends after receiving

    @property
    def kept(self) -> list[str]:
        return [*self.held, *(step.name for step in self.steps if step.is_kept)]

    @property
    def after(self) -> State:
        return self.steps[-1].after if self.steps else self.before

    @property
    def fields(self) -> list[ModelOperation]:
        return [step for step in self.steps if step.is_field]

    @property
    def opens_unused_key(self) -> bool:
        """Whether it decrypts the peer's static key, and leaves any DH with it for later."""
        opens = any(step.name == "rs" and step.is_encrypted for step in self.steps)
        return opens and all(step.remote != "rs" for step in self.steps)

    @property
    def transcribed(self) -> list[ModelOperation]:
        """What the two parties must agree on. The DH results follow from it."""
        return [step for step in self.steps if step.kind != "dh"]

    @property
    def transcript(self) -> str:
        return f"transcript{self.message}"

    @property
    def transcript_after(self) -> str:
        """Each direction of the transport goes on from the handshake by itself."""
        return self.transcript_before if self.is_transport else self.transcript


def _is_unabsorbed(operation: Operation) -> bool:
    return isinstance(operation, Field) and operation.protection is Protection.UNABSORBED


def _described(operation: Operation, role: Role) -> tuple[Kind, str, str]:
    if isinstance(operation, Mix):
        token = operation.token
        if token is Token.PSK:
            return "psk", f"psk{operation.psk_index}", ""
        return "dh", token.key_of(role), f"r{token.key_of(role.peer)}"
    if operation.content is Content.PAYLOAD:
        return "payload", f"payload{operation.message}", ""
    if operation.sender is role:
        return "own", operation.content, ""
    return "remote", f"r{operation.content}", ""


def _first_state(script: Script) -> State:
    return State("ck0", "h0") if script.dialect.is_noise else State("state0", "state0")


def _next_state(script: Script, operation: Operation, position: int, state: State) -> State:
    if script.is_transport(operation.message) or _is_unabsorbed(operation):
        return state
    if not script.dialect.is_noise:
        return State(f"state{position}", f"state{position}")
    if isinstance(operation, Mix):
        return State(f"ck{position}", state.hash)
    mixes_key = operation.content is Content.E and script.pattern.psk_count > 0
    return State(f"ck{position}" if mixes_key else state.key, f"h{position}")


def _steps(script: Script, role: Role) -> Iterator[ModelOperation]:
    state, nonce = _first_state(script), 0
    for position, operation in enumerate(script.operations, start=1):
        after = _next_state(script, operation, position, state)
        step = ModelOperation(
            operation, *_described(operation, role), position, state, after, nonce
        )
        yield step
        state, nonce = after, 0 if step.mixes_key else nonce + step.is_encrypted


def turns_of(script: Script, role: Role, last_message: int) -> Sequence[Turn]:
    """In transport each party sends first. That loses no attack, since receiving shows nothing."""
    steps = list(_steps(script, role))
    transport = sorted(script.transport_numbers, key=lambda n: script.sender(n) is not role)
    turns: list[Turn] = []
    for number in [n for n in (0, *script.handshake_numbers, *transport) if n <= last_message]:
        previous = turns[-1] if turns else None
        turn = Turn(
            role,
            number,
            heading=script.heading(number) if number else "",
            is_sending=number > 0 and script.sender(number) is role,
            is_transport=script.is_transport(number),
            held=previous.kept if previous else [],
            before=previous.after if previous else _first_state(script),
            steps=[step for step in steps if step.operation.message == number],
            transcript_before=previous.transcript_after if previous else "",
            may_reply=script.transport_from(role) if number in transport[1:] else None,
        )
        turns.append(turn)
    return turns
