"""A key agreement that a user types, through each command that takes one."""

import json

import pytest

from facts import counts, mentions

TEXT = """-> E1
<- E2
t = hash("t", E1)
D = (t*s1 + e1)*(t*s2 + e2)
key = kdf(D, transcript, S1, S2)
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text(TEXT, encoding="utf-8-sig")
    return path


def test_analyze_gives_verdicts_cost_and_least_leaks(cli, file):
    (result,) = cli("analyze", file, "--json").json
    verdicts = {claim["id"]: claim["verdict"] for claim in result["claims"]}
    assert (verdicts["responder-auth"], verdicts["initiator-auth"]) == ("broken", "holds")
    assert result["cost"]["p1"] == {"before": 2, "during": 1}
    least = [[each["leaks"] for each in row["breaking"]] for row in result["least_leaks"]]
    assert least[:2] == [[[]], [["s1"], ["e2", "s2"]]]
    assert all(row["is_exact"] for row in result["least_leaks"])


def test_an_attack_shows_its_algebra_and_its_file_stands_alone(cli, file, tmp_path):
    saved = tmp_path / "attack.json"
    out = cli("attack", file, "responder-auth", "--save", saved).out
    assert "E2' = M - t·S2" in out and "D = m·t·S1 + m·E1" in out
    file.unlink()
    assert cli("attack", "--rerun", saved, "--json").json["attacks"][0]["succeeded"]


def test_its_vector_carries_its_text(cli, tmp_path):
    content = cli("vectors", "generate", "P04:;" + TEXT.replace("\n", ";")).json
    path = tmp_path / "vector.json"
    path.write_text(json.dumps(content))
    assert counts(cli("vectors", "check", path, "--json")) == (1, 0, 0)
    assert counts(cli("vectors", "check", path, "--target", "host", "--json")) == (0, 0, 1)
    content["vectors"][0]["pattern_notation"] = TEXT.replace("t*s2", "s2")
    path.write_text(json.dumps(content))
    assert cli("vectors", "check", path).status == 1


@pytest.mark.parametrize("prover", ["coq", "tamarin", "proverif"])
def test_it_has_a_model_for_each_prover(cli, file, prover):
    out = cli("model", file, "--prover", prover).out
    assert "p1_agreement" in out and ("cross-check" in out) == (prover != "coq")


def test_a_refusal_names_the_file_and_the_line(cli, file):
    file.write_text(TEXT.replace("t*s2", "t*s1"))
    result = cli("analyze", file)
    assert result.status == 2 and mentions(result.err, f"{file}:4: P2 D")


def test_added_hashes_of_two_chosen_fields_are_warned_of(cli):
    text = TEXT.replace("D = (t*", 'u = hash("u", S1)\nD = ((t + u)*').replace("\n", ";")
    assert "Wagner" in cli("analyze", f"Mine:{text}").out
    assert "Wagner" not in cli("analyze", "P04").out


def test_a_report_has_its_algebra_and_an_attack_that_uses_a_revealed_key(cli, tmp_path):
    secret = "D = (t1*s1 + e1)*(t2*s2 + e2)"
    text = f'Bare: -> E1; <- E2; t1 = hash("t", E1); t2 = hash("t", E2); {secret}; key = kdf(D)'
    assert cli("report", text, "--target", "reference", "--out", tmp_path).status == 0
    page = (tmp_path / "protocols" / "Bare.html").read_text()
    assert secret in page and any(
        mentions(line, "authentication: broken no") for line in page.splitlines()
    )
    assert "session-key-reveal" in (tmp_path / "attacks" / "Bare.html").read_text()
