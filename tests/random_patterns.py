"""Seeded random patterns that mix DH, KEM and psk tokens, and random questions about a pattern."""

from contextlib import suppress
from itertools import product

from mirrorball.families.noise.goals import Property, can_wait
from mirrorball.model.claims import Question
from mirrorball.model.steps import PSK_NAMES
from mirrorball_ref.errors import PatternError
from mirrorball_ref.mlkem import KEMS
from mirrorball_ref.pattern import Message, Pattern, Role, Token
from mirrorball_ref.validity import check_validity


def _can_send(token, sender, sent, is_kem):
    if token.is_dh:
        keys = [(role, token.key_of(role)) for role in Role]
        is_new = not any((role, token) in sent for role in Role)
        return is_new and all(key in sent and not is_kem[key] for key in keys)
    target = sender.peer, token.target
    return (sender, token) not in sent and (not token.is_kem or (target in sent and is_kem[target]))


def _draft(chance):
    share = chance.choice([0.2, 0.5, 0.8])
    is_kem = {key: chance.random() < share for key in product(Role, (Token.E, Token.S))}
    is_kem |= {(role, Token.E1): True for role in Role}
    known = tuple(Message(role, (Token.S,)) for role in Role if chance.random() < 0.5)
    sent, messages = {(message.sender, Token.S) for message in known}, []
    for index in range(chance.randint(1, 5)):
        sender, tokens = list(Role)[index % 2], []
        for token in chance.sample(list(Token), len(Token)) * 2:
            odds = {Token.PSK: 0.08, Token.E1: 0.2}.get(token, 0.55)
            if chance.random() < odds and _can_send(token, sender, sent, is_kem):
                tokens.append(token)
                sent.add((sender, token))
        messages.append(Message(sender, tuple(tokens)))
    return Pattern("Random", known, tuple(messages), kem=chance.choice(list(KEMS.values())))


def mixed_pattern(chance):
    """A valid one that encapsulates at least once."""
    while True:
        pattern = _draft(chance)
        with suppress(PatternError):
            check_validity(pattern)
            if any(token.is_kem for message in pattern.messages for token in message.tokens):
                return pattern


def ask_at_random(subject, choose):
    script = subject.script
    shown = script.keys_before(script.all_fields[-1])
    keys = sorted(f"{role.value}-{'e' if is_ephemeral else 's'}" for role, is_ephemeral in shown)
    times = {key: choose(range(3)) for key in [*keys, *PSK_NAMES[: script.pattern.psk_count]]}
    late, early = (tuple(key for key in times if times[key] == when) for when in (1, 2))
    property = choose(["secrecy", "secrecy", "authentication", "no-replay", "no-reflection"])
    payload = choose(script.message_numbers)
    is_passive = property == "secrecy" and choose([False, True])
    waits = can_wait(script, script.field(payload), Property(property)) and choose([False, True])
    breaks = choose([None, None, None, "later", "now"]), choose([False, False, False, True])
    subject.ask(Question(property, str(payload), early, late, is_passive, waits, *breaks))
