"""Python, hacspec and C on random inputs, with libsodium and strobe-rs as outside oracles."""

from contextlib import closing, suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from nacl.bindings import (
    crypto_box_easy,
    crypto_box_open_easy,
    crypto_scalarmult,
    crypto_scalarmult_base,
)
from nacl.exceptions import CryptoError

from mirrorball.cases.forgeries import flipped
from mirrorball.cases.low_order import low_order_keys
from mirrorball.conformance.format import load_vectors
from mirrorball.conformance.must_fail.boxes import box_cases
from mirrorball.support.paths import VECTORS
from mirrorball.targets import TARGETS
from mirrorball.targets.adapter import Adapter
from mirrorball.targets.interface import Call, Receive, Rekey, Send
from mirrorball.targets.reference import start_for
from mirrorball_ref.catalogue import NAMES, named_pattern
from mirrorball_ref.dialects import DIALECTS
from mirrorball_ref.functions import STROBE_OPERATIONS, call
from mirrorball_ref.jka.profile import KeyPair
from mirrorball_ref.jka.variants import VARIANTS
from mirrorball_ref.modes import Mode
from mirrorball_ref.pattern import Role
from mirrorball_ref.unsafe import is_blank

KEYS = st.binary(min_size=32, max_size=32)
SECRETS = KEYS.filter(lambda key: not is_blank(key))


@pytest.fixture(scope="module")
def hacspec(rust_programs):
    with closing(Adapter([rust_programs / "adapter"], 60)) as adapter:
        yield adapter


@pytest.fixture(scope="module")
def strobe_rs(rust_programs):
    with closing(Adapter([rust_programs / "examples" / "strobe_rs_oracle"], 60)) as adapter:
        yield adapter


def answers(target, operations):
    return [None if outcome.error else outcome.output for outcome in target.run(operations)]


def agreed(targets, *operations):
    expected = answers(TARGETS["reference"], operations)
    for target in targets:
        assert answers(target, operations) == expected
    return expected


def strobe_operations(flags):
    data = st.sampled_from([0, 1, 13, 14, 15, 16, 164, 165, 166]).flatmap(
        lambda size: st.binary(min_size=size, max_size=size)
    )
    return st.lists(
        st.builds(lambda f, d: bytes([f]) + d, st.sampled_from(flags), data), max_size=8
    )


@given(state=st.binary(min_size=200, max_size=200))
def test_permutations(hacspec, state):
    agreed([hacspec, TARGETS["host"]], Call("keccak", (state,)), Call("xoodoo", (state[:48],)))


@given(scalar=KEYS, point=KEYS)
def test_x25519(hacspec, scalar, point):
    (shared,) = agreed([hacspec, TARGETS["host"]], Call("x25519", (scalar, point)))
    theirs = bytes(32)
    with suppress(CryptoError):  # libsodium refuses a result of zero
        theirs = crypto_scalarmult(scalar, point)
    assert shared == theirs


def by_libsodium(function, secret, public, nonce, data):
    with suppress(CryptoError):
        theirs = {"box": crypto_box_easy, "box-open": crypto_box_open_easy}[function]
        return theirs(data, nonce, public, secret)
    return None


def agreed_box(hacspec, function, *inputs):
    (output,) = agreed([hacspec, TARGETS["host"]], Call(function, inputs))
    assert output == by_libsodium(function, *inputs)
    return output


NONCES = st.binary(min_size=24, max_size=24)
TEXTS = st.integers(0, 400).flatmap(lambda size: st.binary(min_size=size, max_size=size))


@given(secret=SECRETS, public=KEYS | st.sampled_from(low_order_keys(32)), nonce=NONCES, text=TEXTS)
def test_a_box_for_any_key(hacspec, secret, public, nonce, text):
    sealed = agreed_box(hacspec, "box", secret, public, nonce, text)
    opened = agreed_box(hacspec, "box-open", secret, public, nonce, sealed or text)
    assert opened == (sealed and text)


@given(sender=SECRETS, recipient=SECRETS, nonce=NONCES, text=TEXTS, data=st.data())
def test_libsodiums_box_whole_and_damaged(hacspec, sender, recipient, nonce, text, data):
    sealed = crypto_box_easy(text, nonce, crypto_scalarmult_base(recipient), sender)
    inputs = [recipient, crypto_scalarmult_base(sender), nonce, sealed]
    assert agreed_box(hacspec, "box-open", *inputs) == text
    resized = (sealed + bytes(17))[: data.draw(st.integers(0, len(sealed) + 17))]
    agreed_box(hacspec, "box-open", *inputs[:3], resized)
    which = data.draw(st.integers(0, 3))
    bit = data.draw(st.integers(0, 8 * len(inputs[which]) - 1))
    inputs[which] = flipped(inputs[which], bit // 8, 1 << bit % 8)
    assume(not is_blank(inputs[0]))
    agreed_box(hacspec, "box-open", *inputs)


def test_every_vector_of_a_box_is_libsodiums(hacspec):
    files = (load_vectors(VECTORS / name).vectors for name in ("primitives.json", "box.json"))
    vectors = [each for file in files for each in file if each.function.startswith("box")]
    for vector in (*vectors, *box_cases()):
        assert agreed_box(hacspec, vector.function, *vector.inputs) == vector.output, vector.id


@given(scalar=KEYS, point=KEYS | st.integers(1, 2**250).map(lambda n: KeyPair(n).public))
def test_ristretto255(hacspec, scalar, point):
    agreed([hacspec], Call("ristretto255", (scalar, point)))


@given(operations=strobe_operations([2, 18, 6, 7, 10, 11, 14, 15, 12, 4, 20]))
def test_strobe_against_strobe_rs(hacspec, strobe_rs, operations):
    agreed([hacspec, strobe_rs], Call("strobe", (b"name", *operations, b"\7" + bytes(32))))
    agreed([strobe_rs], Call("strobe-256", (b"name", *operations, b"\7" + bytes(32))))


def test_the_streamed_vectors_against_strobe_rs(strobe_rs):
    vectors = load_vectors(VECTORS / "primitives.json").vectors
    streamed = [each for each in vectors if each.function == "strobe-streamed" and each.output]
    calls = [Call(each.function, tuple(each.inputs)) for each in streamed]
    assert len(calls) == 9 and answers(strobe_rs, calls) == [each.output for each in streamed]


@given(operations=strobe_operations([f | meta for f in STROBE_OPERATIONS for meta in (0, 16)]))
def test_the_small_strobes(hacspec, operations):
    inputs = (b"name", *operations, b"\7" + bytes(32))
    agreed([hacspec], Call("strobe-xoodoo", inputs), Call("strobe-lite", inputs))


@given(name=st.sampled_from(list(VARIANTS)), s=st.integers(1, 2**250), e=st.integers(1, 2**250))
def test_jka(hacspec, name, s, e):
    keys = (s.to_bytes(32, "little"), e.to_bytes(32, "little"), KeyPair(3).public)
    others = [hacspec, TARGETS["host"]] if name in ("P04", "P06") else [hacspec]
    (output,) = agreed(others, Call("jka-p1", (name.encode(), *keys, KeyPair(5).public, b"app1")))
    assert output != call("jka-p1", (name.encode(), *keys, KeyPair(6).public, b"app1"))


def test_sessions(hacspec):
    class Session(RuleBasedStateMachine):
        """Two parties, and a network that delays, repeats and damages their messages."""

        @initialize(
            name=st.sampled_from(NAMES),
            dialect=st.sampled_from([d for d in DIALECTS.values() if d.has_psk]),
            mode=st.sampled_from([mode for mode in Mode if mode is not Mode.DATAGRAM]),
        )
        def shake_hands(self, name, dialect, mode):
            pattern = named_pattern(name)
            self.history = {role: [start_for(pattern, dialect, role, mode)] for role in Role}
            self.sent = {role: [] for role in Role}
            for message in pattern.messages:
                self.exchange(message.sender, b"")

        def perform(self, role, operation):
            self.history[role].append(operation)
            return answers(TARGETS["host"], self.history[role])[-1]

        @rule(role=st.sampled_from(list(Role)), payload=st.binary(max_size=40))
        def exchange(self, role, payload):
            if (message := self.perform(role, Send(payload))) is not None:
                self.sent[role].append(message)
                self.perform(role.peer, Receive(message))

        @rule(role=st.sampled_from(list(Role)), index=st.integers(0, 9), cut=st.integers(0, 20))
        def interfere(self, role, index, cut):
            for message in self.sent[role][index:][:1]:
                self.perform(role.peer, Receive(message[cut:]))

        @rule(role=st.sampled_from(list(Role)), sender=st.sampled_from(list(Role)))
        def rekey(self, role, sender):
            self.perform(role, Rekey(sender))

        def teardown(self):
            for operations in getattr(self, "history", {}).values():
                agreed([hacspec, TARGETS["host"]], *operations)

    run_state_machine_as_test(Session, settings=settings(stateful_step_count=10))
