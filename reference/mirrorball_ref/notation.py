"""Reads a pattern in the notation of the Noise specification."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from .errors import PatternError
from .mlkem import KEMS
from .pattern import Message, Pattern, Role, Token
from .validity import check_validity

_ARROWS = {"->": Role.INITIATOR, "→": Role.INITIATOR, "<-": Role.RESPONDER, "←": Role.RESPONDER}
_MESSAGE = re.compile(f"({'|'.join(_ARROWS)})(.*)")
# Revisions before 34 list the keys after the name, as in "XX(s, rs):".
_NAME_LINE = re.compile(r"(\S+?)\s*(?:\([a-z, ]*\))?\s*:\s*(.*)")
_FULL_NAME = re.compile(r"Noise_([^_]+)(_.+)?")
# Python ends a line at these, and many editors do not, so a reader would see another pattern.
_ODD_LINE_BREAK = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_KEY_FUNCTIONS = rf"25519|(?:25519\+)?(?:{'|'.join(KEMS)})"
_PROTOCOL_NAME = re.compile(rf"Noise_([^_]+)(?:_({_KEY_FUNCTIONS})_STROBE(?:v1\.0\.2|liteMBv1))?")
MAX_NAME_LENGTH = 64
_NAME = re.compile(rf"[A-Za-z][A-Za-z0-9+]{{0,{MAX_NAME_LENGTH - 1}}}")


def pattern_name(name: str) -> str:
    """The XX of Noise_XX_25519_STROBEv1.0.2. Any other name is returned as it is."""
    match = _PROTOCOL_NAME.fullmatch(name)
    return match[1] if match else name


def with_named_kem(pattern: Pattern, key_functions: str) -> Pattern:
    """With the KEM that this part of a full name gives, such as 25519+MLKEM512."""
    parts = key_functions.split("+")
    dh_name = "25519" if parts[0] in KEMS else parts[0]
    pattern = replace(pattern, kem=KEMS.get(parts[-1], pattern.kem))
    if (proper := pattern.key_functions(dh_name)) != key_functions:
        raise PatternError(
            f"the keys of {pattern.name} are named {proper}, not {key_functions[:40]}"
        )
    return pattern


def disco_key_functions(name: str) -> str | None:
    """The 25519 of Noise_XX_25519_STROBEv1.0.2."""
    match = _PROTOCOL_NAME.fullmatch(name)
    return match[2] if match else None


def parse_pattern(text: str, default_name: str = "Custom") -> Pattern:
    """Return a valid pattern, or raise PatternError. '#' starts a comment.

    Every arrow after the pre-messages is a handshake message, as `Pattern.lines` writes them.
    """
    pattern, has_dots = _read(text, default_name)
    # A first line of '<- s' is far more often a pre-message that lacks its '...'.
    if has_dots or pattern.messages[:1] != (Message(Role.RESPONDER, (Token.S,)),):
        pattern = pattern.canonical()
    check_validity(pattern)
    return pattern


def parse_typed_pattern(
    text: str, default_name: str = "Custom", is_unsafe: bool = False
) -> Pattern:
    """As `parse_pattern`, for what a person has written.

    Bare arrows at the end are transport messages, as in Noise Explorer's files, and static keys
    at the start that look like pre-messages need a '...' after them or before them.
    """
    pattern, has_dots = _read(text, default_name)
    if not has_dots and (last := _likely_pre_message(pattern)):
        raise PatternError(
            "this looks like a pre-message, so put '...' after it (Noise 7.1); "
            "if it is a handshake message, put '...' before the first one",
            last.line,
        )
    pattern = replace(pattern, is_unsafe=is_unsafe).canonical()
    handshake, transport = list(pattern.messages), []
    while handshake[1:] and not handshake[-1].tokens:
        transport.append(handshake.pop())
    pattern = replace(pattern, messages=tuple(handshake))
    for message in reversed(transport):
        if pattern.is_one_way and message.sender is Role.RESPONDER:
            raise PatternError(
                "a bare arrow at the end is a transport message, and in a one-way pattern only "
                "the initiator sends those (Noise 7.4)",
                message.line,
            )
    check_validity(pattern)
    return pattern


def on_one_line(pattern: Pattern) -> str:
    """With semicolons for line breaks, and with a '...' wherever a reader would need it."""
    needs_dots = not pattern.pre_messages and _likely_pre_message(pattern)
    return "; ".join(["...", *pattern.lines()] if needs_dots else pattern.lines())


def declared_name(text: str) -> str | None:
    """The name that a pattern gives itself, in full."""
    matches = (_NAME_LINE.fullmatch(line) for _, line in _lines(text))
    return next((match[1] for match in matches if match), None)


def refuse_odd_line_breaks(text: str) -> None:
    if found := _ODD_LINE_BREAK.search(text):
        raise PatternError(
            f"U+{ord(found[0]):04X} ends a line for some programs and not for others; "
            "remove it, or use a plain line break",
            len(f"{text[: found.start()]}.".splitlines()),
        )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    refuse_odd_line_breaks(text)
    for number, line in enumerate(text.splitlines(), start=1):
        # NFKC turns a word processor's ellipsis and no-break spaces back into ASCII.
        yield number, unicodedata.normalize("NFKC", line).partition("#")[0].strip()


def _read(text: str, default_name: str) -> tuple[Pattern, bool]:
    """The pattern as it is written, and whether it has a '...'."""
    name = None
    pre_messages: list[Message] | None = None
    messages: list[Message] = []
    for number, whole_line in _lines(text):
        line = whole_line
        if not _MESSAGE.fullmatch(line) and (match := _NAME_LINE.fullmatch(line)):
            if name or messages or pre_messages is not None:
                raise PatternError("a file holds one pattern, with its name first", number)
            full = _FULL_NAME.fullmatch(match[1])
            name, line = _checked_name(full[1] if full else match[1], number), match[2]
        if match := _MESSAGE.fullmatch(line):
            messages.append(Message(_ARROWS[match[1]], _tokens(match[2], number), number))
        elif line == "...":
            if pre_messages is not None:
                raise PatternError("'...' may appear only once", number)
            pre_messages, messages = messages, []
        elif line:
            raise PatternError(
                f"expected '->', '<-', '...' or a name such as 'XX:', not {line[:40]!r}", number
            )
    name = name or _checked_name(default_name, None)
    return Pattern(name, tuple(pre_messages or ()), tuple(messages)), pre_messages is not None


def _likely_pre_message(pattern: Pattern) -> Message | None:
    """The last of the lines with which KK, NK or KN starts, if its '...' is lost."""
    match pattern.messages:
        case (Message(_, (Token.S,)), Message(_, (Token.S,)) as second, *_):
            return second
        case (Message(Role.RESPONDER, (Token.S,)) as first, *_):
            return first
        case (Message(_, (Token.S,)) as first, second, *_) if first.sender is second.sender:
            return first
        case _:
            return None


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
                f"unknown token {word[:40]!r}; the tokens are {', '.join(Token)}", line
            )
    return tuple(map(Token, words))
