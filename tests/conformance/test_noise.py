"""Standard Noise against other projects' vectors, and live against another library."""

import json
import os
import sys
from collections import Counter
from contextlib import closing

import pytest
from dissononce.dh.x25519.public import PublicKey
from dissononce.extras.meta.protocol.factory import NoiseProtocolFactory

from mirrorball.conformance.check import check_vectors
from mirrorball.conformance.format import load_vectors
from mirrorball.support.paths import VECTORS
from mirrorball.targets import CHIPS, TARGETS
from mirrorball.targets.adapter import Adapter
from mirrorball.targets.harness import CORE_DIALECTS
from mirrorball.targets.interface import HandshakeHash, Receive, Send, Start
from mirrorball_ref.catalogue import named_pattern
from mirrorball_ref.dialects import NOISE_DIALECTS, SPEC
from mirrorball_ref.pattern import Role, Token
from mirrorball_ref.x25519 import KeyPair
from outside_data import ROOT, outside_path
from subjects import IS_LONG_RUN

CORE_SUITES = [name for name in CORE_DIALECTS if name in NOISE_DIALECTS]


@pytest.mark.parametrize(
    ("name", "passed", "skipped"), [("cacophony.txt", 944, 0), ("noise-c-fallback.txt", 16, 16)]
)
def test_outside_vectors_on_the_reference(cli, name, passed, skipped):
    found = cli("vectors", "check", outside_path(f"noise/{name}"), "--json")
    assert (found.status, found.json["passed"], found.json["skipped"]) == (0, passed, skipped)


@pytest.mark.parametrize("target", ["host", *CHIPS])
def test_outside_vectors_on_the_core(target):
    files = (outside_path(f"noise/{name}.txt") for name in ("noise-c-fallback", "cacophony"))
    vectors = [v for path in files for v in load_vectors(path).vectors if v]
    ours = [vector for vector in vectors if vector.suite.name in CORE_SUITES]
    assert len(ours) == 2 + 2 * 59
    chosen = ours if IS_LONG_RUN or target == "host" else ours[::59]
    results = check_vectors("", dict(enumerate(chosen)), SPEC, TARGETS[target], workers=1)
    assert Counter(result.status for result in results) == {"passed": len(chosen)}


@pytest.mark.parametrize("target", ["host", *CHIPS])
@pytest.mark.parametrize("suite", CORE_SUITES)
def test_every_mode_on_the_core(cli, suite, target):
    path = VECTORS / "noise" / f"{suite}.json"
    found = cli("vectors", "check", path, "--pattern", "NNpsk0", "--target", target, "--json")
    assert (found.status, found.json["passed"]) == (0, 5)


def test_snows_layout_and_suites_that_are_not_ours(cli, tmp_path):
    vector = json.loads((VECTORS / "noise" / f"{CORE_SUITES[0]}.json").read_text())["vectors"][0]
    nulls = dict.fromkeys(("name", "hybrid", "fail", "fallback", "fallback_pattern", "init_psks"))
    other = {"protocol_name": "Noise_NK_P256_XChaChaPoly_BLAKE2s", "init_ephemeral": "00"}
    (tmp_path / "v.txt").write_text(json.dumps({"vectors": [vector | nulls, vector | other]}))
    found = cli("vectors", "check", tmp_path / "v.txt", "--json").json
    assert (found["passed"], found["failed"], found["skipped"]) == (1, 0, 1)


@pytest.mark.parametrize("suite", NOISE_DIALECTS if IS_LONG_RUN else ["448_AESGCM_BLAKE2b"])
def test_the_must_fail_cases_of_a_suite_hold_of_the_reference(cli, tmp_path, suite):
    made = cli("vectors", "generate", "XXfallback+psk0", "--dialect", suite, "--must-fail")
    (tmp_path / "v.json").write_text(made.out)
    found = cli("vectors", "check", tmp_path / "v.json", "--json").json
    assert (found["failed"], found["skipped"]) == (0, 0) and found["passed"] > 500


def test_the_c_adapter_conforms(cli, c_adapter):
    names = ["--pattern=IKpsk1", "--pattern=NNfallback"]
    found = cli("conform", "--dialect", "noise", *names, "--json", "--", c_adapter)
    assert (found.status, found.json["failed"]) == (0, 0)
    assert not {"IKpsk1", "NNfallback"} & {
        s.split()[0] for k in found.json["skips"] for s in k["scopes"]
    }


def ask(adapter, operation):
    (outcome,) = adapter.run([operation])
    assert outcome.error is None
    return outcome.output


@pytest.mark.parametrize("suite", CORE_SUITES)
@pytest.mark.parametrize("implementation", ["reference", "core"])
def test_live_sessions_with_dissononce(c_adapter, implementation, suite):
    in_python = [sys.executable, ROOT / "reference" / "adapter.py"]
    with closing(Adapter([c_adapter] if implementation == "core" else in_python, 60)) as adapter:
        for name in ("XX", "IKpsk2", "NNpsk0", "XK"):
            for role in Role:
                converse(adapter, named_pattern(name), NOISE_DIALECTS[suite], role)


def converse(adapter, pattern, dialect, role):
    """The other library draws its own keys."""
    protocol = NoiseProtocolFactory().get_noise_protocol(dialect.protocol_name(pattern))
    peer, peers_key = protocol.create_handshakestate(), protocol.dh.generate_keypair()
    static, psks = os.urandom(32), (os.urandom(32),) * pattern.psk_count
    known = peers_key.public.data if pattern.is_known_beforehand(role.peer) else None
    own = static if pattern.has_key(role, Token.S) else None
    ask(
        adapter,
        Start(
            pattern,
            dialect,
            role,
            prologue=b"live",
            static=own,
            ephemeral=os.urandom(32),
            remote_static=known,
            psks=psks,
        ),
    )
    ours = PublicKey(KeyPair(static).public) if pattern.is_known_beforehand(role) else None
    peer.initialize(
        protocol.pattern, role is Role.RESPONDER, b"live", s=peers_key, rs=ours, psks=psks
    )
    for message in pattern.messages:
        buffer = bytearray()
        if message.sender is role:
            ciphers = peer.read_message(ask(adapter, Send(b"ping")), buffer)
            assert buffer == b"ping"
        else:
            ciphers = peer.write_message(b"pong", buffer)
            assert ask(adapter, Receive(bytes(buffer))) == b"pong"
    assert ask(adapter, HandshakeHash()) == peer.symmetricstate.get_handshake_hash()
    from_us, to_us = ciphers if role is Role.INITIATOR else ciphers[::-1]
    for _ in range(2):
        assert from_us.decrypt_with_ad(b"", ask(adapter, Send(b"ping"))) == b"ping"
        assert ask(adapter, Receive(to_us.encrypt_with_ad(b"", b"pong"))) == b"pong"
