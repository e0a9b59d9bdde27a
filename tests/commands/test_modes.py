"""--mode and --rekey."""

import json

import pytest

from facts import line_with, mentions
from mirrorball.provers.coq_libraries import load_path
from subjects import protocol


def test_a_mode_cites_no_result_about_the_ordered_one(cli):
    """Tamarin and ProVerif have both proved payload-4-no-replay, of the ordered mode."""
    result = cli("analyze", "XX", "--mode", "out-of-order", "--json")
    (found,) = result.json
    claims = {claim["id"]: claim for claim in found["claims"]}
    assert (result.status, found["mode"]) == (0, "out-of-order")
    assert claims["payload-4-no-replay"]["verdict"] == "broken"
    kinds = {item["kind"] for claim in claims.values() for item in claim["evidence"]}
    assert kinds == {"coq", "attack"}


def test_ordered_is_the_default_and_needs_no_library_of_the_modes(cli):
    for command in (("model", "KK", "--prover", "coq"), ("attack", "KK", "--json")):
        plain = cli(*command).out
        assert cli(*command, "--mode", "ordered").out == plain
        assert "rekey" not in plain and '"mode"' not in plain
        assert "rekey" in cli(*command, "--rekey").out
    assert "Mirrorball.Transport" not in load_path(protocol("KK").models("coq")[0].text)


def test_a_comparison_keeps_the_mode_in_both_dialects(cli):
    claim = "initiator-transport-secret-sent-at-once"
    result = cli("analyze", "NN", "--mode", "half-duplex", "--against", "noise", "--require", claim)
    assert result.status == 1 and "Rekey protects" in result.out
    assert line_with(result.out, "required holds NN (spec)").count("NN") == 1
    assert mentions(result.err, f"{claim} broken")


def test_a_question_is_answered_in_its_mode(cli):
    answer = cli("ask", "KK", "no-replay", "3", "--mode", "out-of-order", "--json").json
    assert (answer["verdict"], answer["mode"]) == ("broken", "out-of-order")
    assert mentions(answer["attacks"][0]["violation"], "B1 accepted 3 already")


def test_a_saved_attack_has_its_mode_and_fails_in_another(cli, tmp_path):
    path = tmp_path / "replay.json"
    cli("attack", "KK", "payload-3-no-replay", "--mode", "out-of-order", "--save", path)
    assert cli("attack", "--rerun", path, "--json").json["attacks"][0]["succeeded"]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"mode": "datagram"}))
    result = cli("attack", "--rerun", path)
    assert result.status == 1 and line_with(result.out, "B1 refuses replay")


@pytest.mark.parametrize(
    ("arguments", "facts"),
    [
        ("analyze P04 --mode datagram", "--mode P04 agreement"),
        ("attack Pipes --rekey", "Pipes XX IK XXfallback"),
        ("prove P04 --mode datagram", "--mode P04 agreement"),
        ("model XXfallback --rekey --prover proverif", "XXfallback ephemeral pre-message"),
        ("analyze KK --mode udp", "--mode 'udp'"),
        ("attack KK payload-3-secret-leak-before-rekey", "--rekey --mode"),
        ("attack N both-send-at-once --mode half-duplex", "'both-send-at-once' half-duplex both"),
        ("attack --rerun saved.json --mode datagram", "--rerun --mode"),
        ("attack KK --invalid --rekey", "--invalid --mode"),
    ],
)
def test_a_mode_is_refused_where_it_has_no_meaning(cli, arguments, facts):
    result = cli(*arguments.split())
    assert (result.status, result.out) == (2, "") and mentions(result.err, facts)
