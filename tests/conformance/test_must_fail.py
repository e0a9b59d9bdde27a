"""The must-fail cases are right, which the reference and the core confirm, and leave no gap."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirrorball.cases.forgeries import forgeries
from mirrorball.conformance.check import check_vectors
from mirrorball.conformance.flags import FLAGS
from mirrorball.conformance.format import load_vectors
from mirrorball.conformance.must_fail import must_fail_sample
from mirrorball.conformance.must_fail.functions import function_cases
from mirrorball.families.agreement.vectors.must_fail import honest_run
from mirrorball.support.paths import VECTORS
from mirrorball.targets import TARGETS
from mirrorball_ref.dialects import SPEC
from mirrorball_ref.functions import call
from mirrorball_ref.jka.variants import VARIANTS
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role
from subjects import IS_LONG_RUN, protocol


def statuses(vectors, target, dialect=SPEC):
    results = check_vectors("", dict(enumerate(vectors)), dialect, TARGETS[target], workers=1)
    return {str(result) if result.status == "failed" else result.status for result in results}


@pytest.mark.parametrize(
    ("name", "dialect", "target"),
    [
        ("Xpsk1", "spec", "reference"),
        ("-> s; ...; -> e; <- e; -> ee, psk, se, psk; <- s", "disco-rs", "host"),
        ("IX", "libdisco", "host"),
    ],
)
def test_a_sound_implementation_passes(name, dialect, target):
    subject, mode = protocol(name, dialect), Mode.OUT_OF_ORDER
    vectors = [*subject.vectors.must_fail(mode), *subject.vectors.longest_messages(mode)]
    assert len({vector.id for vector in vectors}) == len(vectors)
    assert statuses(vectors, target, subject.script.dialect) == {"passed"}


def test_every_tag_of_every_message_is_forged_in_every_byte():
    cases = {vector.case for vector in protocol("XX").vectors.must_fail()}
    fields = [("handshake", n, field) for n in (2, 3) for field in ("static", "payload")]
    fields += [(mode, number, "payload") for mode in Mode for number in (4, 5)]
    assert {case for case in cases if re.search(r"-tag/byte-", case)} == {
        f"{phase}/message-{number}/{size}/{field}-tag/byte-{index}"
        for phase, number, field in fields
        for size in ("empty", "full")
        for index in range(16)
    }


def test_late_messages_really_arrive_late():
    cases = protocol("N").vectors.must_fail()
    late = [vector for vector in cases if "late-datagram" in vector.flags]
    assert [vector.mode for vector in late] == [Mode.OUT_OF_ORDER, Mode.DATAGRAM]
    for vector in late:
        nonces = [message.nonce for message in vector.messages[1:]]
        assert nonces != sorted(nonces) and {m.expect for m in vector.messages} == {"success"}


@given(tag=st.randoms(use_true_random=True).map(lambda source: source.randbytes(16)))
def test_forgeries_differ_and_cancel_as_they_are_named(tag):
    for name, forged, _ in forgeries(tag):
        first, *rest = [a ^ b for a, b in zip(tag, forged, strict=True) if a != b]
        assert len(rest) == (0 if name.startswith("byte") else 1)
        assert (rest == [first]) == name.startswith(("xor", "overflow"))
        assert not name.startswith("sum") or sum(tag) == sum(forged)


@pytest.mark.parametrize("name", VARIANTS if IS_LONG_RUN else ["P02", "P06"])
def test_each_jka_case_is_refused_and_the_run_behind_them_is_not(name):
    run = honest_run(VARIANTS[name])
    assert call("jka-p2", run.inputs(Role.RESPONDER)).endswith(b"payload")
    assert statuses(protocol(name).vectors.must_fail(), "reference") == {"passed"}


def test_the_functions_cases_are_refused():
    assert statuses(function_cases(), "reference") == {"passed"}


def test_the_committed_vectors_have_a_case_of_every_kind():
    committed = [*must_fail_sample(SPEC), *load_vectors(VECTORS / "primitives.json").vectors]
    committed += load_vectors(VECTORS / "box.json").vectors
    committed += load_vectors(VECTORS / "signatures.json").vectors
    committed += load_vectors(VECTORS / "post-quantum" / "must-fail.json").vectors
    assert {flag for vector in committed for flag in vector.flags} == FLAGS.keys() - {
        "after-noise-failure"
    }
