"""Coq and the attack search were written apart, and must meet exactly on any valid pattern."""

import random

import pytest
from hypothesis import HealthCheck, assume, given, seed, settings
from hypothesis import strategies as st

from mirrorball.conformance.check import check_vectors
from mirrorball.families.noise.goals import Property, can_wait
from mirrorball.families.noise.protocol import PatternProtocol
from mirrorball.families.noise.vectors.sessions import generate_vectors
from mirrorball.model.claims import Question
from mirrorball.model.results import LemmaStatus
from mirrorball.model.steps import PSK_NAMES
from mirrorball.provers.results import default_results
from mirrorball.targets import TARGETS
from mirrorball_ref.dialects import ALL_DIALECTS, DIALECTS
from mirrorball_ref.errors import PatternError
from mirrorball_ref.pattern import Message, Pattern, Role, Token
from mirrorball_ref.validity import PRE_MESSAGES, check_validity
from subjects import IS_LONG_RUN

SHARDS = 10 if IS_LONG_RUN else 2


@st.composite
def patterns(draw, known=((Token.S,),)):
    pre_messages = tuple(
        Message(role, draw(st.sampled_from(known))) for role in Role if draw(st.booleans())
    )
    done = {(message.sender, key) for message in pre_messages for key in message.tokens}
    messages = []
    for index in range(draw(st.integers(1, 5))):
        sender, tokens = list(Role)[index % 2], []
        for token in draw(st.permutations(list(Token))) + draw(st.permutations(list(Token))):
            mark = token if token.is_dh else (index if token is Token.PSK else sender, token)
            has_keys = not token.is_dh or all((role, token.key_of(role)) in done for role in Role)
            chance = 1 if token is Token.PSK else 5
            if mark not in done and has_keys and draw(st.integers(0, 9)) < chance:
                tokens.append(token)
                done.add(mark)
        messages.append(Message(sender, tuple(tokens)))
    pattern = Pattern("Random", pre_messages, tuple(messages))
    try:
        check_validity(pattern)
    except PatternError:
        assume(False)
    return pattern


def examples(count):
    return settings(max_examples=count, suppress_health_check=list(HealthCheck))


def ask_at_random(subject, choose):
    pattern = subject.script.pattern
    keys = [
        f"{r.value}-{key}" for r in Role for key in (Token.S, Token.E) if pattern.has_key(r, key)
    ]
    times = {key: choose(range(3)) for key in [*keys, *PSK_NAMES[: pattern.psk_count]]}
    late, early = (tuple(key for key in times if times[key] == when) for when in (1, 2))
    property = choose(["secrecy", "secrecy", "authentication", "no-replay", "no-reflection"])
    payload = str(choose(subject.script.message_numbers))
    is_passive = property == "secrecy" and choose([False, True])
    field = subject.script.field(int(payload))
    waits = can_wait(subject.script, field, Property(property)) and choose([False, True])
    subject.ask(Question(property, payload, early, late, is_passive, waits))


@pytest.mark.parametrize("shard", range(SHARDS))
def test_each_goal_is_either_proved_or_attacked(shard):
    subjects, choose = [], random.Random(shard).choice
    dialects = ["noise", "spec", "noise", "libdisco", "spec", "disco-rs", "448_AESGCM_SHA512"]

    @seed(shard)
    @examples(1000 // SHARDS if IS_LONG_RUN else 16)
    @given(patterns(known=((Token.S,), *PRE_MESSAGES)))
    def collect(pattern):
        subjects.append(PatternProtocol(pattern, ALL_DIALECTS[choose(dialects)]))

    collect()
    for subject in subjects:
        for _ in range(10):
            ask_at_random(subject, choose)
    for subject, (results,) in zip(subjects, default_results(subjects), strict=True):
        proved = results.lemmas(LemmaStatus.PROVED)
        for goal in subject.goals:
            assert (subject.search(goal) is None) == (goal in proved), (subject.arguments, goal)


@examples(25)
@given(patterns(), st.sampled_from(list(DIALECTS.values())))
def test_the_core_and_the_script_agree_with_the_reference(pattern, dialect):
    assume(dialect.supports(pattern))
    vectors = dict(enumerate(generate_vectors(pattern, dialect)))
    assert {r.status for r in check_vectors("", vectors, dialect, TARGETS["host"])} == {"passed"}
    script = PatternProtocol(pattern, dialect).script
    for number, message in zip(script.message_numbers, vectors[0].messages, strict=False):
        assert len(message.ciphertext) == sum(field.overhead for field in script.fields(number))
