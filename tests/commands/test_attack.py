import json

import pytest

from facts import line_with, mentions


@pytest.fixture
def saved(cli, tmp_path):
    path = tmp_path / "kci.json"
    assert cli("attack", "IK", "payload-1-source-2", "--save", path).status == 0
    return path


def test_p05_shows_the_run_and_the_four_outcomes(cli):
    out, cases = cli("attack", "P05").out, cli("attack", "P05", "--json").json["cancellation"]
    outcomes = {case["variant"]: case["succeeded"] for case in cases}
    assert outcomes == {"P05-unbound": True, "P04-unbound": False, "P05": False, "P04": False}
    assert mentions(out.splitlines()[0], "4.1 P05-unbound")
    accepted = cases[0]["events"][-1]["outcome"]
    assert mentions(accepted, "A1 accepts app2 'from Mallory'") and accepted in out
    rows = [line for line in out.splitlines() if {"succeeds", "fails"} & set(line.split())]
    assert {row.split()[0]: "succeeds" in row for row in rows} == outcomes
    obstacles = [
        ("commitment" in case["reason"], "fixed point" in case["reason"]) for case in cases
    ]
    assert obstacles == [(False, False), (True, False), (False, True), (True, True)]


def test_the_provers_traces_are_shown_beside_the_attack(cli):
    out = cli("attack", "IK", "payload-1-source-2").out
    assert all(line_with(out, f"{prover} trace") for prover in ("Tamarin", "ProVerif"))


def test_a_claim_that_holds_has_no_attack(cli):
    assert cli("attack", "XX", "payload-3-source-2", "--json").json["attacks"] == []


@pytest.mark.parametrize(
    ("name", "claim"),
    [("XX", "m3_secrecy_s_late_e_late"), ("P06", "ephemeral-reuse"), ("NNpsk0+psk2", "m1_secrecy")],
)
def test_a_saved_attack_reruns_with_the_same_bytes(cli, tmp_path, name, claim):
    first = cli("attack", name, claim, "--seed", "x", "--save", tmp_path / "a", "--json")
    again = cli("attack", "--rerun", tmp_path / "a", "--json")
    assert again.status == 0
    assert again.json["attacks"][0]["events"] == first.json["attacks"][0]["events"]


def test_saving_never_overwrites(cli, saved):
    before = saved.read_bytes()
    result = cli("attack", "NN", "payload-1-source-1", "--save", saved)
    assert (result.status, saved.read_bytes()) == (2, before)


def test_an_attack_that_no_longer_works_fails(cli, saved):
    content = json.loads(saved.read_text())
    content["steps"] = [step for step in content["steps"] if step["action"] != "leak"]
    saved.write_text(json.dumps(content))
    assert cli("attack", "--rerun", saved).status == 1


@pytest.mark.parametrize(
    "step",
    [
        {"action": "send", "session": "Z9", "message": 1},
        {"action": "send", "session": "B1", "message": 4},
        {"action": "start", "session": "B1", "party": "Bob", "role": "responder", "peer": "Bob"},
        {"action": "learn", "session": "B1", "message": 1},
        {"action": "leak"},
        {"action": "dance"},
    ],
)
def test_a_senseless_step_gives_one_message(cli, saved, step):
    content = json.loads(saved.read_text())
    content["steps"].append(step)
    saved.write_text(json.dumps(content))
    result = cli("attack", "--rerun", saved)
    assert (result.status, result.err.count("\n")) == (2, 1)
