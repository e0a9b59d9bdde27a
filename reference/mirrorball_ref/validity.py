"""The rules that a pattern must keep (Noise revision 34, sections 7.1, 7.3 and 9.3)."""

from .errors import PatternError
from .pattern import Message, Pattern, Role, Token

MAX_MESSAGES = 12
MAX_PSKS = 8
PRE_MESSAGES = ((Token.E,), (Token.S,), (Token.E, Token.S))

_STATIC_KEY = "its static key"

# Rule 4: after the first DH, the party may not encrypt until it has also done the second.
_COMPANIONS = {
    Role.INITIATOR: {Token.SE: Token.EE, Token.SS: Token.ES},
    Role.RESPONDER: {Token.ES: Token.EE, Token.SS: Token.SE},
}


class UnsafePatternError(PatternError):
    """A party would encrypt without the `missing` token, which makes the key its session's own."""

    def __init__(
        self, reason: str, line: int | None, message: int, is_static_key: bool, missing: Token
    ) -> None:
        super().__init__(reason, line)
        self.message = message  # from 1, and on into transport
        self.is_static_key = is_static_key
        self.missing = missing


def check_validity(pattern: Pattern) -> None:
    """Raise PatternError, naming the line and the rule, unless the pattern is valid."""
    _check_shape(pattern)
    progress = _Progress(pattern)
    for message in pattern.messages:
        for token in message.tokens:
            progress.process(message, token)
        progress.check_encryption(message.sender, "its payload", message.line)
        progress.message += 1
    if not pattern.is_one_way:
        last = pattern.messages[-1]
        progress.check_encryption(last.sender.peer, "transport messages", last.line)


def _check_shape(pattern: Pattern) -> None:
    if not pattern.messages:
        raise PatternError("there is no handshake message; a pattern starts like '-> e'")
    if len(pattern.messages) > MAX_MESSAGES:
        line = pattern.messages[MAX_MESSAGES].line
        raise PatternError(f"the limit is {MAX_MESSAGES} handshake messages", line)
    if pattern.psk_count > MAX_PSKS:
        raise PatternError(f"the limit is {MAX_PSKS} psk tokens")
    _check_pre_messages(pattern.pre_messages)
    if pattern.messages[0].sender is not Role.INITIATOR:
        raise PatternError(
            "the initiator ('->') sends the first message (Noise 7.1); put '...' after "
            "pre-messages, or on a line of its own first if there are none",
            pattern.messages[0].line,
        )
    for index, message in enumerate(pattern.messages):
        if message.sender is not pattern.sender_of(index):
            raise PatternError("the parties must take turns (Noise 7.1)", message.line)


def _check_pre_messages(pre_messages: tuple[Message, ...]) -> None:
    allowed = [Role.INITIATOR, Role.RESPONDER]
    for message in pre_messages:
        if message.tokens not in PRE_MESSAGES:
            raise PatternError("a pre-message is 'e', 's' or 'e, s' (Noise 7.1)", message.line)
        if message.sender not in allowed:
            raise PatternError(
                "each party has at most one pre-message, the initiator's first (Noise 7.1)",
                message.line,
            )
        del allowed[: allowed.index(message.sender) + 1]


class _Progress:
    def __init__(self, pattern: Pattern) -> None:
        self.message = 1
        self._is_unsafe = pattern.is_unsafe
        self._keys = {(m.sender, key) for m in pattern.pre_messages for key in m.tokens}
        self._mixed: set[Token] = set()

    def process(self, message: Message, token: Token) -> None:
        if token.is_dh:
            self._check_dh(token, message.line)
        if token.is_dh or token is Token.PSK:
            self._mixed.add(token)
            return
        if (message.sender, token) in self._keys:
            raise PatternError(
                f"the {message.sender.value} sends '{token}' twice (Noise 7.3, rule 2)",
                message.line,
            )
        if token is Token.S:
            self.check_encryption(message.sender, _STATIC_KEY, message.line)
        self._keys.add((message.sender, token))

    def _check_dh(self, token: Token, line: int | None) -> None:
        for role in Role:
            if (role, token.key_of(role)) not in self._keys:
                raise PatternError(
                    f"'{token}' needs the {role.value}'s '{token.key_of(role)}', "
                    "which has not been sent (Noise 7.3, rule 1)",
                    line,
                )
        if token in self._mixed:
            raise PatternError(f"'{token}' is computed twice (Noise 7.3, rule 3)", line)

    def check_encryption(self, sender: Role, what: str, line: int | None) -> None:
        def fault(reason: str, missing: Token) -> UnsafePatternError:
            reason = f"the {sender.value} would encrypt {what} after {reason}"
            return UnsafePatternError(reason, line, self.message, what == _STATIC_KEY, missing)

        if self._is_unsafe:
            return
        for token, companion in _COMPANIONS[sender].items():
            if token in self._mixed and companion not in self._mixed:
                raise fault(f"'{token}' without '{companion}' (Noise 7.3, rule 4)", companion)
        if Token.PSK in self._mixed and (sender, Token.E) not in self._keys:
            raise fault("'psk' without having sent 'e' (Noise 9.3)", Token.E)
