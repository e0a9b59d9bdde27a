"""Coq and the attack search were written apart, and must meet exactly on any valid pattern."""

import re

import pytest
from hypothesis import HealthCheck, assume, given, seed, settings
from hypothesis import strategies as st

from mirrorball.conformance.check import check_vectors
from mirrorball.conformance.generate import generate_vectors
from mirrorball.families.noise.coq_terms import HEADER
from mirrorball.families.noise.protocol import PatternProtocol
from mirrorball.provers.coq import check_theorems
from mirrorball.targets import TARGETS
from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.errors import PatternError
from mirrorball_ref.pattern import Message, Pattern, Role, Token
from mirrorball_ref.validity import check_validity
from subjects import IS_LONG_RUN

SHARDS = 10 if IS_LONG_RUN else 2


@st.composite
def patterns(draw):
    pre_messages = tuple(Message(role, (Token.S,)) for role in Role if draw(st.booleans()))
    done = {(message.sender, Token.S) for message in pre_messages}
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


def proved_in_one_run(subjects):
    """Each one's proved goals. Starting Coq takes longer than checking a pattern does."""
    texts = [subject.models("coq")[0].render(subject.goals) for subject in subjects]
    modules = [
        f"Module M{n}.\n{text.replace(HEADER, '')}End M{n}.\n" for n, text in enumerate(texts)
    ]
    audit = "Print Assumptions verdicts.\n"
    theorems = [f"M{n}.verdicts" for n in range(len(subjects))]
    output = check_theorems(HEADER + "".join(modules).replace(audit, ""), theorems)
    for subject, printed in zip(subjects, re.findall(r"= \[(.*?)\]", output, re.S), strict=True):
        _sanity, *marks = re.findall("true|false", printed)
        yield {goal for goal, mark in zip(subject.goals, marks, strict=True) if mark == "true"}


@pytest.mark.parametrize("shard", range(SHARDS))
def test_each_goal_is_either_proved_or_attacked(shard):
    subjects = []

    @seed(shard)
    @examples(1000 // SHARDS if IS_LONG_RUN else 16)
    @given(patterns(), st.sampled_from(["spec", "spec", "libdisco", "disco-rs"]))
    def collect(pattern, dialect):
        subjects.append(PatternProtocol(pattern, DIALECTS[dialect]))

    collect()
    for subject, proved in zip(subjects, proved_in_one_run(subjects), strict=True):
        for goal in subject.goals:
            assert (subject.search(goal) is None) == (goal in proved), (subject.argument, goal)


@examples(25)
@given(patterns(), st.sampled_from(list(DIALECTS.values())))
def test_the_core_and_the_script_agree_with_the_reference(pattern, dialect):
    assume(dialect.supports(pattern))
    vectors = dict(enumerate(generate_vectors(pattern, dialect)))
    assert {r.status for r in check_vectors("", vectors, dialect, TARGETS["host"])} == {"passed"}
    script = PatternProtocol(pattern, dialect).script
    for number, message in zip(script.message_numbers, vectors[0].messages, strict=False):
        assert len(message.ciphertext) == sum(field.overhead for field in script.fields(number))
