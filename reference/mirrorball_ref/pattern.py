"""Noise handshake patterns as typed values (Noise revision 34, section 7.1)."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum


class Role(Enum):
    INITIATOR = "initiator"
    RESPONDER = "responder"

    @property
    def peer(self) -> "Role":
        return Role.RESPONDER if self is Role.INITIATOR else Role.INITIATOR

    @property
    def arrow(self) -> str:
        return "->" if self is Role.INITIATOR else "<-"


class Token(StrEnum):
    E = "e"
    S = "s"
    EE = "ee"
    ES = "es"
    SE = "se"
    SS = "ss"
    PSK = "psk"

    @property
    def is_dh(self) -> bool:
        return self in (Token.EE, Token.ES, Token.SE, Token.SS)

    def key_of(self, role: Role) -> "Token":
        """Which of `role`'s keys this DH token uses: the initiator's is named first."""
        return Token(self.value[0 if role is Role.INITIATOR else 1])


@dataclass(frozen=True)
class Message:
    sender: Role
    tokens: tuple[Token, ...]
    line: int | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.sender.arrow} {', '.join(self.tokens)}".rstrip()


@dataclass(frozen=True)
class Pattern:
    name: str
    pre_messages: tuple[Message, ...]
    messages: tuple[Message, ...]

    @property
    def is_one_way(self) -> bool:
        return len(self.messages) == 1

    @property
    def psk_count(self) -> int:
        return sum(message.tokens.count(Token.PSK) for message in self.messages)

    def has_key(self, role: Role, key: Token) -> bool:
        """Whether `role` has an `e` or an `s` anywhere in the pattern."""
        return any(m.sender is role and key in m.tokens for m in self.pre_messages + self.messages)

    def is_known_beforehand(self, role: Role) -> bool:
        return any(message.sender is role for message in self.pre_messages)

    def sender_of(self, index: int) -> Role:
        """Who sends message `index`, from 0, if the parties go on taking turns in transport."""
        return Role.INITIATOR if self.is_one_way or index % 2 == 0 else Role.RESPONDER

    def lines(self) -> list[str]:
        pre_messages = [*map(str, self.pre_messages), "..."] if self.pre_messages else []
        return [*pre_messages, *map(str, self.messages)]

    def __str__(self) -> str:
        return "\n  ".join([f"{self.name}:", *self.lines()])
