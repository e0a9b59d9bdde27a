"""Every valid pattern within some bounds.

Patterns that differ only in the order of neighbouring DHs have the same claims, so one stands for
them all. In a message `e` comes first, and `s` either next or after the DHs that do not need it.

With a KEM, each such pattern is tried with hfs too, and so is each pattern whose keys are all for
the KEM. Its messages have PQNoise's order, which encrypts most, or the order that encrypts least.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product

from mirrorball.model.search import Bounds
from mirrorball_ref.catalogue import with_hfs, with_psk
from mirrorball_ref.errors import PatternError
from mirrorball_ref.pattern import Message, Pattern, Role, Token
from mirrorball_ref.validity import check_validity

_DHS = (Token.EE, Token.SE, Token.ES, Token.SS)  # in the order of Noise's own patterns
_KEMS = {Token.E: Token.EKEM, Token.S: Token.SKEM}  # by the key that each encapsulates to
_KEYS = tuple(product(Role, (Token.E, Token.S)))
_Places = Mapping[tuple[Role, Token], int]  # the message that has each key; 0 for a pre-message


def valid_patterns(length: int, bounds: Bounds) -> Iterator[Pattern]:
    """Those with exactly that many messages."""
    for base in _without_psk(length, bounds):
        for position in (None, *range(length + 1)) if bounds.allows_psk else (None,):
            pattern = base if position is None else with_psk(base, position)
            with suppress(PatternError):
                check_validity(pattern)
                if pattern.messages[-1].tokens:
                    yield pattern


def _without_psk(length: int, bounds: Bounds) -> Iterator[Pattern]:
    def places(owner: Role, key: Token) -> list[int | None]:
        beforehand = [0] if key is Token.S and owner in bounds.known else []
        return [None, *beforehand, *range(1 if owner is Role.INITIATOR else 2, length + 1, 2)]

    for chosen in product(*(places(*key) for key in _KEYS)):
        keys = {key: place for key, place in zip(_KEYS, chosen, strict=True) if place is not None}
        known = tuple(Message(role, (Token.S,)) for role in Role if keys.get((role, Token.S)) == 0)
        for messages in _with_dhs(keys, length):
            yield (pattern := Pattern("Found", known, messages))
            if bounds.kem and any(Token.EE in message.tokens for message in messages[1::2]):
                yield replace(with_hfs(pattern), kem=bounds.kem)
        if bounds.kem:
            for messages in _with_kems(keys, length):
                yield Pattern("Found", known, messages, kem=bounds.kem)


def _with_dhs(keys: _Places, length: int) -> Iterator[tuple[Message, ...]]:
    for places in product(*(_dh_places(dh, keys, length) for dh in _DHS)):
        dhs = dict(zip(_DHS, places, strict=True))
        yield from product(*(_messages(number, keys, dhs) for number in range(1, length + 1)))


def _with_kems(keys: _Places, length: int) -> Iterator[tuple[Message, ...]]:
    def places(owner: Role, key: Token) -> list[int | None]:
        later = range(keys[owner, key] + 1, length + 1)
        return [None, *(number for number in later if _sender(number) is owner.peer)]

    def messages(number: int, uses: Mapping[tuple[Role, Token], int | None]) -> list[Message]:
        sender = _sender(number)
        own = [key for key in _KEMS if keys.get((sender, key)) == number]
        kems = [_KEMS[key] for key in _KEMS if uses.get((sender.peer, key)) == number]
        orders = ((*kems, *own), (*own, *reversed(kems)))
        return [Message(sender, tokens) for tokens in dict.fromkeys(orders)]

    for chosen in filter(any, product(*(places(*key) for key in keys))):
        uses = dict(zip(keys, chosen, strict=True))
        yield from product(*(messages(number, uses) for number in range(1, length + 1)))


def _sender(number: int) -> Role:
    return Role.INITIATOR if number % 2 else Role.RESPONDER


def _dh_places(dh: Token, keys: _Places, length: int) -> list[int | None]:
    needed = [keys.get((role, dh.key_of(role)), length + 1) for role in Role]
    return [None, *range(max(1, *needed), length + 1)]


def _messages(number: int, keys: _Places, dhs: Mapping[Token, int | None]) -> list[Message]:
    sender = _sender(number)
    e = (Token.E,) if keys.get((sender, Token.E)) == number else ()
    here = [dh for dh in _DHS if dhs[dh] == number]
    if keys.get((sender, Token.S)) != number:
        return [Message(sender, (*e, *here))]
    after = [dh for dh in here if dh.key_of(sender) is Token.S]
    before = [dh for dh in here if dh not in after]
    orders = ((*e, *before, Token.S, *after), (*e, Token.S, *before, *after))
    return [Message(sender, tokens) for tokens in dict.fromkeys(orders)]
