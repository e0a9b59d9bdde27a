"""The patterns named in Noise revision 34 (7.4, 7.5, 9.4 and 18.1), by hfs, and by PQNoise."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from .errors import PatternError
from .notation import disco_key_functions, parse_pattern, pattern_name, with_named_kem
from .pattern import Message, Pattern, Role, Token
from .validity import PRE_MESSAGES, check_validity

_BASE_PATTERNS = {
    "N": "<- s; ...; -> e, es",
    "K": "-> s; <- s; ...; -> e, es, ss",
    "X": "<- s; ...; -> e, es, s, ss",
    "NN": "-> e; <- e, ee",
    "NK": "<- s; ...; -> e, es; <- e, ee",
    "NX": "-> e; <- e, ee, s, es",
    "XN": "-> e; <- e, ee; -> s, se",
    "XK": "<- s; ...; -> e, es; <- e, ee; -> s, se",
    "XX": "-> e; <- e, ee, s, es; -> s, se",
    "KN": "-> s; ...; -> e; <- e, ee, se",
    "KK": "-> s; <- s; ...; -> e, es, ss; <- e, ee, se",
    "KX": "-> s; ...; -> e; <- e, ee, se, s, es",
    "IN": "-> e, s; <- e, ee, se",
    "IK": "<- s; ...; -> e, es, s, ss; <- e, ee, se",
    "IX": "-> e, s; <- e, ee, se, s, es",
    "NK1": "<- s; ...; -> e; <- e, ee, es",
    "NX1": "-> e; <- e, ee, s; -> es",
    "X1N": "-> e; <- e, ee; -> s; <- se",
    "X1K": "<- s; ...; -> e, es; <- e, ee; -> s; <- se",
    "XK1": "<- s; ...; -> e; <- e, ee, es; -> s, se",
    "X1K1": "<- s; ...; -> e; <- e, ee, es; -> s; <- se",
    "X1X": "-> e; <- e, ee, s, es; -> s; <- se",
    "XX1": "-> e; <- e, ee, s; -> es, s, se",
    "X1X1": "-> e; <- e, ee, s; -> es, s; <- se",
    "K1N": "-> s; ...; -> e; <- e, ee; -> se",
    "K1K": "-> s; <- s; ...; -> e, es; <- e, ee; -> se",
    "KK1": "-> s; <- s; ...; -> e; <- e, ee, se, es",
    "K1K1": "-> s; <- s; ...; -> e; <- e, ee, es; -> se",
    "K1X": "-> s; ...; -> e; <- e, ee, s, es; -> se",
    "KX1": "-> s; ...; -> e; <- e, ee, se, s; -> es",
    "K1X1": "-> s; ...; -> e; <- e, ee, s; -> se, es",
    "I1N": "-> e, s; <- e, ee; -> se",
    "I1K": "<- s; ...; -> e, es, s; <- e, ee; -> se",
    "IK1": "<- s; ...; -> e, s; <- e, ee, se, es",
    "I1K1": "<- s; ...; -> e, s; <- e, ee, es; -> se",
    "I1X": "-> e, s; <- e, ee, s, es; -> se",
    "IX1": "-> e, s; <- e, ee, se, s; -> es",
    "I1X1": "-> e, s; <- e, ee, s; -> se, es",
}
# Angel, Dowling, Hülsing, Schwabe and Weber, "Post Quantum Noise".
_PQ_PATTERNS = {
    "pqN": "<- s; ...; -> skem",
    "pqNN": "-> e; <- ekem",
    "pqNK": "<- s; ...; -> skem, e; <- ekem",
    "pqNX": "-> e; <- ekem, s; -> skem",
    "pqXN": "-> e; <- ekem; -> s; <- skem",
    "pqXK": "<- s; ...; -> skem, e; <- ekem; -> s; <- skem",
    "pqXX": "-> e; <- ekem, s; -> skem, s; <- skem",
    "pqKN": "-> s; ...; -> e; <- ekem, skem",
    "pqKK": "-> s; <- s; ...; -> skem, e; <- ekem, skem",
    "pqKX": "-> s; ...; -> e; <- ekem, skem, s; -> skem",
    "pqIN": "-> e, s; <- ekem, skem",
    "pqIK": "<- s; ...; -> skem, e, s; <- ekem, skem",
    "pqIX": "-> e, s; <- ekem, skem, s; -> skem",
}
_PSK_PATTERNS = (
    "Npsk0", "Kpsk0", "Xpsk1", "NNpsk0", "NNpsk2", "NKpsk0", "NKpsk2", "NXpsk2", "XNpsk3",
    "XKpsk3", "XXpsk3", "KNpsk0", "KNpsk2", "KKpsk0", "KKpsk2", "KXpsk2", "INpsk1", "INpsk2",
    "IKpsk1", "IKpsk2", "IXpsk2",
)  # fmt: skip
BASE_NAMES = tuple(_BASE_PATTERNS)
NAMES = (*BASE_NAMES, *_PSK_PATTERNS)
HFS_NAMES = tuple(f"{name}hfs" for name, text in _BASE_PATTERNS.items() if "ee" in text)
PQ_NAMES = tuple(_PQ_PATTERNS)
MODIFIERS = ("fallback", "hfs", *(f"psk{position}" for position in range(10)))

_MODIFIER = f"(?:{'|'.join(MODIFIERS)})"
_NAME = re.compile(rf"((?:pq)?[A-Z1]+)({_MODIFIER}(?:\+{_MODIFIER})*)?")


def find_pattern(name: str) -> Pattern | None:
    """A base pattern with any modifiers, by its short name or its full name in Disco."""
    match = _NAME.fullmatch(pattern_name(name))
    text = (_BASE_PATTERNS | _PQ_PATTERNS).get(match[1]) if match else None
    if not match or not text:
        return None
    base = parse_pattern(text.replace(";", "\n"), match[1])
    pattern = replace(base, messages=tuple(replace(each, line=None) for each in base.messages))
    modifiers = re.findall(_MODIFIER, match[2] or "")
    if modifiers != in_order(modifiers):
        proper = match[1] + "+".join(in_order(modifiers))
        raise PatternError(f"modifiers are sorted, so this pattern is {proper} (Noise 8.1)")
    if "fallback" in modifiers and ("hfs" in modifiers or base.has_kem):
        raise PatternError(
            f"{match[0]} would have an ephemeral KEM key in a pre-message (our rule K2)"
        )
    for modifier in modifiers:
        pattern = _modified(pattern, modifier)
    pattern = replace(pattern, name=match[0])
    check_validity(pattern)
    key_functions = disco_key_functions(name)
    return with_named_kem(pattern, key_functions) if key_functions else pattern


def _modified(pattern: Pattern, modifier: str) -> Pattern:
    if modifier == "fallback":
        return _with_fallback(pattern)
    return with_hfs(pattern) if modifier == "hfs" else with_psk(pattern, int(modifier[-1]))


def in_order(modifiers: Sequence[str]) -> list[str]:
    """Noise 8.1 sorts those whose order does not matter: those with no fallback between them."""
    runs = groupby(modifiers, lambda modifier: modifier == "fallback")
    return [modifier for _, run in runs for modifier in sorted(run)]


def with_psk(pattern: Pattern, position: int) -> Pattern:
    """Noise's modifier: psk0 starts the first message, and psk1 ends it (section 9.4)."""
    messages = list(pattern.messages)
    if position > len(messages):
        raise PatternError(f"{pattern.name} has no message {position} for psk{position} to end")
    index = max(position - 1, 0)
    tokens = messages[index].tokens
    tokens = (*tokens, Token.PSK) if position else (Token.PSK, *tokens)
    messages[index] = replace(messages[index], tokens=tokens)
    return replace(pattern, messages=tuple(messages))


def with_hfs(pattern: Pattern) -> Pattern:
    """`e1` follows the first `e`, or the first DH of that message, and `ekem1` follows `ee`."""
    if pattern.has_kem:
        raise PatternError(f"hfs adds a KEM, and {pattern.name} has one by then")
    if pattern.is_one_way:
        raise PatternError(f"{pattern.name} is one-way, so it has no 'ee' for hfs to follow")

    def after(anchor: Token, added: Token, message: Message) -> Message:
        if anchor not in message.tokens:
            return message
        at = message.tokens.index(anchor) + 1
        return replace(message, tokens=(*message.tokens[:at], added, *message.tokens[at:]))

    first, *rest = pattern.messages
    anchor = next((token for token in first.tokens if token.is_dh), Token.E)
    replies = (after(Token.EE, Token.EKEM1, message) for message in rest)
    return replace(pattern, messages=(after(anchor, Token.E1, first), *replies))


def _with_fallback(pattern: Pattern) -> Pattern:
    """The first message becomes a pre-message, and the other party initiates (Noise 10.2)."""
    first, *rest = pattern.messages
    known = (Token.S,) * pattern.is_known_beforehand(Role.INITIATOR)
    if first.tokens + known not in PRE_MESSAGES or not rest:
        raise PatternError(
            f"{pattern.name} cannot fall back: its first message must be 'e', 's' or 'e, s', "
            "and have a reply (Noise 10.2)"
        )
    responders = (each for each in pattern.pre_messages if each.sender is Role.RESPONDER)
    pre_messages = (Message(Role.INITIATOR, first.tokens + known), *responders)
    return Pattern(f"{pattern.name}fallback", pre_messages, tuple(rest)).canonical()


def namesake(name: str) -> Pattern | None:
    """Noise's pattern of the name that a user has given their own, which may be NNpsk9."""
    try:
        return find_pattern(name)
    except PatternError:
        return None


def named_pattern(name: str) -> Pattern:
    pattern = find_pattern(name)
    if pattern is None:
        raise PatternError(f"no Noise pattern is named {name!r}")
    return pattern
