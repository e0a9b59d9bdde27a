"""Reads a pattern in the notation of the Noise specification."""

import re
import unicodedata

from .errors import PatternError
from .pattern import Message, Pattern, Role, Token
from .validity import check_validity

_ARROWS = {"->": Role.INITIATOR, "→": Role.INITIATOR, "<-": Role.RESPONDER, "←": Role.RESPONDER}
_MESSAGE = re.compile(f"({'|'.join(_ARROWS)})(.*)")
# Revisions before 34 list the keys after the name, as in "XX(s, rs):".
_NAME_LINE = re.compile(r"(\S+?)\s*(\([a-z, ]*\))?\s*:")
_PROTOCOL_NAME = re.compile(r"Noise_([^_]+)(_25519_STROBE(v1\.0\.2|liteMBv1))?")
MAX_NAME_LENGTH = 64
_NAME = re.compile(rf"[A-Za-z][A-Za-z0-9+]{{0,{MAX_NAME_LENGTH - 1}}}")


def pattern_name(name: str) -> str:
    """The XX of Noise_XX_25519_STROBEv1.0.2. Any other name is returned as it is."""
    match = _PROTOCOL_NAME.fullmatch(name)
    return match[1] if match else name


def parse_pattern(text: str, default_name: str = "Custom") -> Pattern:
    """Return a valid pattern, or raise PatternError. '#' starts a comment."""
    name = None
    pre_messages: list[Message] | None = None
    messages: list[Message] = []
    for number, raw_line in enumerate(text.splitlines(), start=1):
        # NFKC turns a word processor's ellipsis and no-break spaces back into ASCII.
        line = unicodedata.normalize("NFKC", raw_line).partition("#")[0].strip()
        if match := _MESSAGE.fullmatch(line):
            messages.append(Message(_ARROWS[match[1]], _tokens(match[2], number), number))
        elif line == "...":
            if pre_messages is not None:
                raise PatternError("'...' may appear only once", number)
            pre_messages, messages = messages, []
        elif match := _NAME_LINE.fullmatch(line):
            if name or messages or pre_messages is not None:
                raise PatternError("a file holds one pattern, with its name first", number)
            name = _checked_name(pattern_name(match[1]), number)
        elif line:
            raise PatternError(
                f"expected '->', '<-', '...' or a name such as 'XX:', not {line[:40]!r}", number
            )
    pattern = Pattern(
        name or _checked_name(default_name, None), tuple(pre_messages or ()), tuple(messages)
    )
    # A first line of '<- s' is far more often a pre-message that lacks its '...'.
    if pre_messages is not None or messages[:1] != [Message(Role.RESPONDER, (Token.S,))]:
        pattern = pattern.canonical()
    check_validity(pattern)
    return pattern


def _checked_name(name: str, line: int | None) -> str:
    if not _NAME.fullmatch(name):
        raise PatternError(
            f"a name starts with a letter and has at most {MAX_NAME_LENGTH} letters, digits "
            f"and '+' (Noise 8), unlike {name[:70]!r}",
            line,
        )
    return name


def _tokens(text: str, line: int) -> tuple[Token, ...]:
    words = text.replace(",", " ").split()
    for word in words:
        if word not in tuple(Token):
            raise PatternError(
                f"unknown token {word[:40]!r}; the tokens are {', '.join(Token)} (Noise 7.1)", line
            )
    return tuple(map(Token, words))
