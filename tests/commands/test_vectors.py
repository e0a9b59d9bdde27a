import json

import jsonschema
import pytest

from facts import counts, line_with, mentions
from mirrorball.conformance.flags import FLAGS
from mirrorball.support.paths import VECTORS
from mirrorball.support.programs import CC, run
from mirrorball.targets import TARGETS
from mirrorball.targets.interface import Outcome
from mirrorball.targets.toolchain import C_FLAGS
from mirrorball_ref.dialects import DIALECTS
from outside_data import outside_path
from subjects import IS_LONG_RUN

TRANSCRIPTS = {
    "disco-c": 30,
    "disco-c.half-duplex": 6,
    "disco-rs": 78,
    "disco-rs.advanced": 15,
    "iotdisco": 30,
    "libdisco": 24,
}
SIMULATED = ["msp430", "cortex-m0plus", "cortex-m4"]


def check_outside(cli, name, *options):
    path = outside_path(f"transcripts/{name}.json")
    return cli("vectors", "check", path, "--dialect", name.split(".")[0], "--json", *options)


@pytest.fixture
def nk(cli):
    return cli("vectors", "generate", "NK").json


@pytest.fixture
def check(cli, tmp_path):
    def write_and_check(content, *options):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (tmp_path / "v.json").write_bytes(data)
        return cli("vectors", "check", tmp_path / "v.json", *options)

    return write_and_check


@pytest.mark.parametrize("target", ["reference", "host"])
@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_outside_transcripts(cli, name, target):
    result = check_outside(cli, name, "--target", target)
    assert (result.status, result.json["passed"]) == (0, TRANSCRIPTS[name])


@pytest.mark.parametrize("target", SIMULATED)
@pytest.mark.parametrize("pattern", ["NK", "XX", "IK"])
@pytest.mark.parametrize("name", ["disco-c", "iotdisco"])
def test_outside_transcripts_on_the_simulators(cli, name, pattern, target):
    result = check_outside(cli, name, "--target", target, "--pattern", pattern)
    assert (result.status, result.json["passed"], result.json["skipped"]) == (0, 3, 0)


@pytest.mark.parametrize("target", SIMULATED)
def test_every_mode_and_a_psk_on_the_simulators(cli, target):
    path = VECTORS / "disco" / "disco-rs.json"
    result = cli("vectors", "check", path, "--target", target, "--pattern", "NNpsk2", "--json")
    assert (result.status, counts(result)) == (0, (5, 0, 0))


@pytest.mark.parametrize("path", sorted((VECTORS / "disco").glob("*.json")), ids=lambda p: p.stem)
def test_committed_vectors_fit_the_schema_and_pass_on_the_host(cli, path):
    content = json.loads(path.read_bytes())
    jsonschema.validate(content, json.loads((VECTORS / "schema.json").read_bytes()))
    result = cli("vectors", "check", path, "--target", "host", "--json")
    assert (result.status, result.json["passed"]) == (0, len(content["vectors"]))


@pytest.mark.parametrize("target", ["reference", "host", *SIMULATED])
@pytest.mark.parametrize("member", ["ciphertext", "payload"])
def test_one_changed_byte_names_the_vector_and_the_message(check, nk, target, member):
    nk["vectors"] = [{"name": "NoisePSK_NN_448_AESGCM_SHA512"}, nk["vectors"][2]]
    message = nk["vectors"][1]["messages"][3]
    message[member] = message[member][:-1] + "01"[message[member][-1] == "0"]
    result = check(nk, "--target", target, "--json")
    (failure,) = result.json["failures"]
    assert (result.status, failure["vector"], failure["message"]) == (1, 2, 4)
    assert mentions(result.err, "2 Noise_NK_25519_STROBEv1.0.2 rekey 4")


@pytest.mark.parametrize(
    ("change", "message", "facts"),
    [
        ({"handshake_hash": "00" * 32}, None, "handshake_hash differs"),
        ({"protocol_name": "Noise_NK_25519_STROBEv1.0.3"}, None, "unknown name"),
        ({"resp_prologue": "00"}, 1, "responder receive"),
        ({"init_ephemeral": None}, None, "init_ephemeral missing"),
        ({"mode": "out-of-order"}, 3, "ciphertext"),
        (
            {"strobe_trace": [{"operation": "ad", "data": "", "state_after": ""}]},
            None,
            "1 strobe_trace",
        ),
    ],
)
def test_other_changes_fail(check, nk, change, message, facts):
    nk["vectors"][0] |= change
    result = check(nk, "--json")
    assert (result.status, result.json["passed"], result.json["failed"]) == (1, 4, 1)
    (failure,) = result.json["failures"]
    assert failure["message"] == message and mentions(failure["reason"], facts)


def test_the_matching_dialect_is_named(cli, check):
    result = check(
        cli("vectors", "generate", "XX", "--dialect", "disco-rs").json, "--dialect", "spec"
    )
    assert line_with(result.out, "--dialect").split()[-2:] == ["--dialect", "disco-rs"]


def test_files_as_people_save_them(check, nk):
    for message in nk["vectors"][0]["messages"]:
        message |= {"ciphertext": message["ciphertext"].upper(), "comment": "mine"}
    text = json.dumps(nk, indent="\t").replace("\n", "\r\n")
    assert counts(check(text.encode("utf-8-sig"), "--json")) == (5, 0, 0)


def test_a_run_that_checks_nothing_fails(check):
    result = check({"vectors": [{"protocol_name": "Noise_XX_P256_ChaChaPoly_BLAKE2s"}]}, "--json")
    assert (result.status, result.json["skipped"]) == (1, 1)


def test_every_file_and_every_pattern_named_must_be_checked(cli, tmp_path, nk):
    noise = {"vectors": [{"protocol_name": "Noise_XX_P256_ChaChaPoly_BLAKE2s"}]}
    for name, content in (("ours", nk), ("noise", noise), ("empty", {"vectors": []})):
        (tmp_path / name).write_text(json.dumps(content))
    check = ("vectors", "check", tmp_path / "ours")
    for name, facts in (("noise", "noise: 16 suites"), ("empty", "empty:")):
        result = cli(*check, tmp_path / name)
        assert result.status == 1 and mentions(result.err, facts) and "5 passed" in result.out
    result = cli(*check, "--pattern", "NK", "--pattern", "XX")
    assert result.status == 1 and mentions(result.err, "XX") and not mentions(result.err, "NK")


def test_the_summary_says_what_a_pass_does_not_exclude(cli):
    command = ("vectors", "check", VECTORS / "primitives.json", "--target", "host")
    fault = FLAGS["bad-commitment"].fault
    assert {"fault": fault, "scopes": ["jka-p2 P04-unbound"]} in cli(*command, "--json").json[
        "not_excluded"
    ]
    assert line_with(cli(*command).out, f"{fault} jka-p2 P04-unbound")


def test_no_dialect_is_suggested_when_the_target_is_at_fault(check, nk, monkeypatch):
    monkeypatch.setattr(TARGETS["host"], "run", lambda asked: [Outcome(error="no")] * len(asked))
    nk["vectors"] = json.loads((VECTORS / "primitives.json").read_bytes())["vectors"][:1]
    result = check(nk, "--target", "host")
    assert result.status == 1 and "--dialect" not in result.out


@pytest.mark.parametrize(
    ("depth", "key", "slip"),
    [
        (1, "handshake_hash", "handshakeHash"),
        (1, "handshake_hash", "handshake hash "),
        (1, "handshake_hash", "handshake_hsah"),
        (1, "init_prologue", "INIT-PROLOGUE"),
        (2, "ciphertext", "cipher_text"),
        (0, "dialect", "Dialect"),
    ],
)
def test_a_misspelt_key_is_not_ignored(check, nk, depth, key, slip):
    holder = [nk, nk["vectors"][0], nk["vectors"][0]["messages"][0]][depth]
    holder[slip] = holder.pop(key)
    result = check(nk)
    assert result.status == 2 and repr(slip) in result.err and mentions(result.err, key)


def test_a_vector_too_large_for_a_target_is_skipped_and_not_passed(check, nk):
    nk["vectors"] = [nk["vectors"][0] | {"init_prologue": "00" * 4000}]
    result = check(nk, "--target", "msp430", "--json")
    assert (result.status, counts(result)) == (1, (0, 0, 1))
    assert mentions(result.json["skips"][0]["reason"], "memory msp430")


def test_vectors_for_a_users_pattern_stand_alone(cli, check, tmp_path):
    (tmp_path / "p.txt").write_text("XX:\n-> e\n<- e, ee, s\n")
    assert (
        check(cli("vectors", "generate", tmp_path / "p.txt").json, "--target", "host").status == 0
    )


@pytest.mark.parametrize(
    ("content", "facts"),
    [
        (b"", "v.json:1: JSON"),
        (b"[" * 100_000, "v.json: JSON"),
        ('{"vectors": []}'.encode("utf-16"), "UTF-8"),
        ([], "JSON object"),
        ({}, "vectors: required"),
        ({"algorithm": "XDH", "testGroups": []}, "Wycheproof"),
        ([{"acvVersion": "1.0"}, {"vsId": 1}], "ACVP"),
        ({"proto_string": "x", "operations": []}, "strobe-rs"),
        ({"test_vectors": []}, "StrobeGo"),
        ({"goal": "x", "steps": []}, "attack --rerun"),
        ({"vectors": [None]}, "vector 1, protocol_name"),
        ({"format_version": 2, "vectors": []}, "format_version"),
        ({"dialect": "mine", "vectors": []}, "dialect 'mine'"),
        (
            {"vectors": [{"protocol_name": "x", "messages": [{"payload": "0", "ciphertext": ""}]}]},
            "vector 1, message 1, payload: hexadecimal",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_gives_one_message(check, content, facts):
    result = check(content)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert mentions(result.err, facts)


@pytest.mark.parametrize("target", ["reference", "host", *SIMULATED])
def test_must_fail_and_permutation_vectors(cli, target):
    names = ["primitives"] + ["must-fail", "curves"] * (target != "msp430")
    result = cli(
        "vectors", "check", *(VECTORS / f"{n}.json" for n in names), "--target", target, "--json"
    )
    assert result.status == 0
    assert target != "reference" or result.json["skipped"] == 0


@pytest.mark.parametrize("dialect", DIALECTS if IS_LONG_RUN else ["libdisco", "disco-c"])
def test_must_fail_vectors_of_each_dialect_are_explained_and_pass(cli, check, dialect):
    content = cli("vectors", "generate", "--must-fail", "--dialect", dialect).json
    identifiers = [vector["id"] for vector in content["vectors"]]
    assert len(set(identifiers)) == len(identifiers)
    for vector in content["vectors"]:
        flags = {flag for message in vector["messages"] for flag in message.get("flags", [])}
        assert flags and flags <= content["notes"].keys()
    assert check(content, "--target", "host", "--json").json["passed"] == len(identifiers)


def printed_by_c(folder, header, statements, *flags):
    (folder / "v.h").write_text(header)
    (folder / "main.c").write_text(
        f'#include "v.h"\n#include <stdio.h>\nint main(void) {{ {statements} return 0; }}\n'
    )
    CC.run([*C_FLAGS, "-O0", *flags, folder / "main.c", "-o", folder / "main"])
    return run([folder / "main"])


def test_the_c_header_holds_the_same_bytes(cli, nk, tmp_path):
    header = cli("vectors", "generate", "NK", "--c-header").out
    code = (
        "vector_bytes b = vectors[4].messages[5].ciphertext; fwrite(b.bytes, 1, b.length, stdout);"
    )
    assert (
        printed_by_c(tmp_path, header, code).hex() == nk["vectors"][4]["messages"][5]["ciphertext"]
    )


def test_the_c_header_says_what_must_fail(cli, tmp_path):
    generate = ("vectors", "generate", "N", "P01", "--must-fail")
    code = """
        for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
            const vector_message *last = &vectors[i].messages[vectors[i].message_count - 1];
            printf("%s %d %d %d\\n", vectors[i].id, vectors[i].side, last->sender, last->expect);
        }
        for (size_t i = 0; i < sizeof vector_calls / sizeof *vector_calls; i++) {
            printf("%s %d\\n", vector_calls[i].id, vector_calls[i].expect);
        }"""
    numbers = {"initiator": 1, "responder": 2, "success": 0, "failure": 1, "either": 2}
    expected = []
    for vector in cli(*generate).json["vectors"]:
        if "function" in vector:
            expected.append(f"{vector['id']} 1")
        elif "long" not in vector["id"]:
            last = vector["messages"][-1]
            words = (vector["side"], last["sender"], last.get("expect", "success"))
            expected.append(" ".join([vector["id"], *(str(numbers[word]) for word in words)]))
    header = cli(*generate, "--c-header").out
    assert (
        printed_by_c(tmp_path, header, code, "-DVECTORS_SHORT_ONLY").decode().splitlines()
        == expected
    )


def test_the_committed_vectors_stay_small():
    assert sum(path.stat().st_size for path in VECTORS.rglob("*.json")) < 5_000_000
