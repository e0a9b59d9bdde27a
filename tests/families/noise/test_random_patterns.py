"""Coq and the attack search were written apart, and must meet exactly on any valid pattern."""

import random
from itertools import cycle

import pytest
from hypothesis import HealthCheck, assume, given, seed, settings
from hypothesis import strategies as st

from mirrorball.conformance.check import check_vectors
from mirrorball.families.noise.protocol import PatternProtocol
from mirrorball.families.noise.vectors.sessions import generate_vectors
from mirrorball.model.analysis import Analysis
from mirrorball.model.claims import Verdict
from mirrorball.model.prover_model import SANITY
from mirrorball.model.results import LemmaStatus
from mirrorball.provers.results import default_results
from mirrorball.targets import TARGETS
from mirrorball_ref.dialects import ALL_DIALECTS, DIALECTS
from mirrorball_ref.errors import PatternError
from mirrorball_ref.pattern import Message, Pattern, Role, Token
from mirrorball_ref.validity import PRE_MESSAGES, check_validity
from random_patterns import ask_at_random, mixed_pattern
from subjects import IS_LONG_RUN

BROKEN = Verdict.BROKEN
CLASSICAL = [token for token in Token if token is not Token.E1 and not token.is_kem]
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
        for token in draw(st.permutations(CLASSICAL)) + draw(st.permutations(CLASSICAL)):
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


def assert_decided_once(subjects, choose):
    for subject in subjects:
        for _ in range(10):
            ask_at_random(subject, choose)
    for subject, (results,) in zip(subjects, default_results(subjects), strict=True):
        proved = results.lemmas(LemmaStatus.PROVED)
        assert SANITY in proved, subject.argument
        for goal in subject.goals:
            assert (subject.search(goal) is None) == (goal in proved), (subject.arguments, goal)
        assert set(subject.breaking_leaks(Analysis("", [], {}, {}, [results])).values()) <= {BROKEN}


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
    assert_decided_once(subjects, choose)


@pytest.mark.parametrize("shard", range(SHARDS))
def test_so_is_each_goal_of_a_pattern_that_mixes_dh_and_kems(shard):
    chance = random.Random(shard)
    dialects = cycle(ALL_DIALECTS[name] for name in ("noise", "spec"))
    count = 1000 // SHARDS if IS_LONG_RUN else 6
    subjects = [PatternProtocol(mixed_pattern(chance), next(dialects)) for _ in range(count)]
    assert_decided_once(subjects, chance.choice)


@examples(25)
@given(patterns(), st.sampled_from(list(DIALECTS.values())))
def test_the_core_and_the_script_agree_with_the_reference(pattern, dialect):
    assume(dialect.supports(pattern))
    vectors = dict(enumerate(generate_vectors(pattern, dialect)))
    assert {r.status for r in check_vectors("", vectors, dialect, TARGETS["host"])} == {"passed"}
    script = PatternProtocol(pattern, dialect).script
    for number, message in zip(script.message_numbers, vectors[0].messages, strict=False):
        assert len(message.ciphertext) == sum(field.overhead for field in script.fields(number))
