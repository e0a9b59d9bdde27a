"""Lays a script out as each role's turns, which the provers' templates then render."""

from dataclasses import dataclass, field

from mirrorball.model.script import Content, Field, Mix, Operation, Protection, Script
from mirrorball_ref.pattern import Role, Token


@dataclass(frozen=True)
class ModelOperation:
    """One operation at one party. `before` and `after` name the Strobe state around it."""

    operation: Operation
    kind: str  # own, remote, payload, dh or psk
    name: str  # the variable, or for a DH the party's own key
    remote: str  # for a DH, the peer's key
    before: str
    after: str

    @property
    def is_encrypted(self) -> bool:
        return isinstance(self.operation, Field) and self.operation.is_encrypted

    @property
    def is_absorbed(self) -> bool:
        return self.after != self.before

    @property
    def has_encoding(self) -> bool:
        """Whether the key's bytes can change, unnoticed, to an equivalent encoding."""
        return self.kind in ("own", "remote") and not self.is_absorbed


@dataclass
class Turn:
    """A party's sending or receiving of one message. Message 0 is its start."""

    role: Role
    message: int
    heading: str
    is_sending: bool
    is_transport: bool
    held: list[str]  # the variables that it has beforehand
    kept: list[str] = field(default_factory=list)
    steps: list[ModelOperation] = field(default_factory=list)
    state: str = "state"
    is_last: bool = False

    @property
    def skipped(self) -> list[str]:
        """The cleartext that is part of the transcript but not of the state."""
        return [name for name in self.kept if name.startswith("clear")]


def _step(operation: Operation, role: Role, before: str, after: str) -> ModelOperation:
    if isinstance(operation, Mix):
        token = operation.token
        if token is Token.PSK:
            return ModelOperation(operation, "psk", f"psk{operation.psk_index}", "", before, after)
        own, remote = token.key_of(role), token.key_of(role.peer)
        return ModelOperation(operation, "dh", own, f"r{remote}", before, after)
    if operation.protection is Protection.UNABSORBED:
        after = before
    if operation.content is Content.PAYLOAD:
        return ModelOperation(
            operation, "payload", f"payload{operation.message}", "", before, after
        )
    if operation.sender is role:
        return ModelOperation(operation, "own", operation.content, "", before, after)
    return ModelOperation(operation, "remote", f"r{operation.content}", "", before, after)


def turns_of(script: Script, role: Role, last_message: int) -> list[Turn]:
    turns = []
    held: list[str] = []
    for number in range(last_message + 1):
        is_transport = script.is_transport(number)
        heading = script.heading(number) if number else ""
        is_sending = number > 0 and script.sender(number) is role
        turn = Turn(role, number, heading, is_sending, is_transport, held, kept=[*held])
        turn.state = "split" if is_transport else "state"
        for index, operation in enumerate(script.message(number), start=1):
            step = _step(operation, role, turn.state, f"state{index}")
            turn.steps.append(step)
            turn.state = step.after
            if step.kind in ("own", "remote", "psk"):
                turn.kept.append(step.name)
            if not step.is_absorbed:
                turn.kept.append(f"clear{number}{step.name if step.kind == 'payload' else 's'}")
        held = turn.kept
        turns.append(turn)
    turns[-1].is_last = True
    return turns
