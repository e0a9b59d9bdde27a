"""Noise handshake patterns as typed values (Noise revision 34, section 7.1)."""

from dataclasses import dataclass, field, replace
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

    def mirrored(self) -> "Message":
        """The same message when the parties exchange their roles."""
        swapped = {Token.ES: Token.SE, Token.SE: Token.ES}
        tokens = tuple(swapped.get(token, token) for token in self.tokens)
        return Message(self.sender.peer, tokens, self.line)

    def __str__(self) -> str:
        return f"{self.sender.arrow} {', '.join(self.tokens)}".rstrip()


@dataclass(frozen=True)
class Pattern:
    name: str
    pre_messages: tuple[Message, ...]
    messages: tuple[Message, ...]
    # It may break the rules on encryption (Noise 7.3, rule 4, and 9.3). Only for showing attacks.
    is_unsafe: bool = False

    @property
    def is_one_way(self) -> bool:
        """A responder with an ephemeral in a pre-message has spoken, as in NNfallback."""
        return len(self.messages) == 1 and not self.is_known_beforehand(Role.RESPONDER, Token.E)

    @property
    def psk_count(self) -> int:
        return sum(message.tokens.count(Token.PSK) for message in self.messages)

    def has_key(self, role: Role, key: Token) -> bool:
        """Whether `role` has an `e` or an `s` anywhere in the pattern."""
        return any(m.sender is role and key in m.tokens for m in self.pre_messages + self.messages)

    def is_known_beforehand(self, role: Role, key: Token = Token.S) -> bool:
        return any(m.sender is role and key in m.tokens for m in self.pre_messages)

    def sender_of(self, index: int) -> Role:
        """Who sends message `index`, from 0, if the parties go on taking turns in transport."""
        return Role.INITIATOR if self.is_one_way or index % 2 == 0 else Role.RESPONDER

    def canonical(self) -> "Pattern":
        """A Bob-initiated pattern, written with Bob as the initiator (Noise 7.2)."""
        if not self.messages or self.messages[0].sender is Role.INITIATOR:
            return self
        # Alice's pre-message may be written first, or Bob's, as in the specification's KK.
        pre_messages = sorted(
            map(Message.mirrored, self.pre_messages), key=lambda m: m.sender is Role.RESPONDER
        )
        messages = tuple(map(Message.mirrored, self.messages))
        return replace(self, pre_messages=tuple(pre_messages), messages=messages)

    def lines(self) -> list[str]:
        pre_messages = [*map(str, self.pre_messages), "..."] if self.pre_messages else []
        return [*pre_messages, *map(str, self.messages)]

    def __str__(self) -> str:
        return "\n  ".join([f"{self.name}:", *self.lines()])
