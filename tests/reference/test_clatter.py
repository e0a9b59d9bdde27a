"""Live sessions with the crate clatter, an outside implementation of PQNoise."""

from contextlib import closing
from dataclasses import replace

import pytest

from mirrorball.support.programs import run
from mirrorball.targets.adapter import Adapter
from mirrorball.targets.interface import HandshakeHash, Outcome, Receive, Send
from mirrorball.targets.reference import Party, start_for
from mirrorball_ref.catalogue import PQ_NAMES, named_pattern
from mirrorball_ref.dialects import NOISE
from mirrorball_ref.mlkem import KEMS
from mirrorball_ref.pattern import Role
from outside_data import ROOT
from subjects import IS_LONG_RUN

pytestmark = pytest.mark.skipif(not IS_LONG_RUN, reason="`make test-long` builds clatter")
WITH_PSKS = ("pqNNpsk0", "pqNKpsk2", "pqIKpsk1", "pqXXpsk3")


@pytest.fixture(scope="module")
def program():
    target = ROOT / "build" / "cargo"
    run(["cargo", "build", "-q", "--target-dir", target], folder=ROOT / "tests/reference/clatter")
    return target / "debug" / "clatter-adapter"


@pytest.mark.parametrize("role", Role)
@pytest.mark.parametrize("kem", KEMS)
@pytest.mark.parametrize("name", [*(name for name in PQ_NAMES if name != "pqN"), *WITH_PSKS])
def test_a_live_session(program, name, kem, role):
    pattern = replace(named_pattern(name), kem=KEMS[kem])
    ours, theirs = (start_for(pattern, NOISE, each, prologue=b"live") for each in (role, role.peer))
    party = Party(replace(ours, kem_random=b""))  # so that it draws its own
    with closing(Adapter([program], 60)) as clatter:
        assert clatter.run([theirs]) == [Outcome()]
        for index in range(len(pattern.messages) + 4):
            payload = f"message {index}".encode()
            if pattern.sender_of(index) is role:
                assert clatter.run([Receive(party.send(payload))]) == [Outcome(payload)]
            else:
                (sent,) = clatter.run([Send(payload)])
                assert party.receive(sent.output) == payload
        assert clatter.run([HandshakeHash()]) == [Outcome(party.handshake.handshake_hash())]
