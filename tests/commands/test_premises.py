"""A verdict is printed with all of its premises, and any question can be a requirement."""

import json
import re

import pytest

from facts import mentions

AT_ONCE = "XXpsk3 secrecy initiator-transport --leak responder-s --leak-late psk"


def claims_of(result):
    return {name: claim for claim in result["claims"] for name in (claim["id"], claim["alias"])}


@pytest.mark.parametrize("options", ["", "--dialect noise", "--mode datagram"])
def test_a_transport_message_that_is_sent_at_once_is_covered(cli, options):
    answer = cli("ask", *AT_ONCE.split(), *options.split(), "--json").json
    (attack,) = answer["attacks"]
    assert answer["verdict"] == "broken" and attack["succeeded"]
    assert 4 not in [event["step"].get("message") for event in attack["events"]]


def test_a_question_may_be_limited_to_what_is_sent_after_receiving(cli):
    result = cli("ask", *AT_ONCE.split(), "--after-receiving", "--require", "--json")
    assert (result.status, result.json["verdict"]) == (0, "holds")
    assert result.json["id"] == "m5_secrecy_rs_psk_late_after_receiving"


def test_a_claim_by_role_and_the_table_of_leaks_cover_every_message(cli):
    result = cli("analyze", "NX1", "--require", "initiator-transport-destination-5", "--json")
    last = result.json[0]["payloads"][-1]
    assert (result.status, last["destination"], last["after_receiving"]["destination"]) == (1, 3, 5)
    assert "m5_secrecy_rs_late" in [each["goal"] for each in last["breaking_leaks"]]
    assert claims_of(result.json[0])["payload-5-destination-5-after-receiving"]["alias"] is None


def test_a_search_by_role_covers_every_message(cli):
    def found(claim):
        result = cli("search", "--require", claim, "--known", "both", "--max-messages", 2, "--json")
        return [each["pattern"] for each in result.json]

    assert "KN" in found("payload-4-destination-5-after-receiving")
    assert "KN" not in found("responder-transport-destination-5")


def test_a_key_that_leaks_after_one_payload_forges_the_next(cli, tmp_path):
    answer = cli("ask", "KK", "authentication", 1, "--leak-late", "initiator-s", "--json").json
    assert (answer["id"], answer["verdict"]) == ("m1_authentication_rs", "broken")

    path = tmp_path / "forgery.json"
    cli("attack", "KK", answer["id"], "--save", path)
    saved = json.loads(path.read_text())
    alice = {"action": "start", "session": "A1", "party": "Alice", "peer": "Bob"}
    sent = [alice | {"role": "initiator"}, {"action": "send", "session": "A1", "message": 1}]

    def rerun(goal):
        path.write_text(json.dumps(saved | {"goal": goal, "steps": sent + saved["steps"]}))
        return cli("attack", "--rerun", path, "--json").json["attacks"][0]

    assert rerun("m1_authentication_rs_late")["succeeded"]
    outside = rerun("m1_authentication")
    assert not outside["succeeded"] and mentions(outside["excuse"], "initiator's static leaked")
    assert outside["excuse"] in cli("attack", "--rerun", path).out


def test_a_dialect_whose_code_checks_no_tag_says_so_in_the_sentence(cli):
    question = ("ask", "XX", "authentication", "initiator-transport", "--json", "--dialect")
    answer = cli(*question, "disco-c").json
    assert answer["verdict"] == "holds" and "disco-c" in answer["statement"]
    assert "disco-c" in answer["caveats"][0]
    assert "tag" not in cli(*question, "lite").json["statement"]


def test_the_default_table_shows_that_a_psk_alone_allows_reflection(cli):
    lines = cli("analyze", "NNpsk0").out.splitlines()
    heading = next(line for line in lines if "No replay" in line)
    rows = [line.split()[-2:] for line in lines if re.search(r"(->|<-) \(transport", line)]
    assert heading.endswith("No reflection") and rows == [["holds", "broken"]] * 2


@pytest.mark.parametrize(
    ("name", "claim", "bound"),
    [("NK", "payload-4-source-2", "one transport message"), ("P04", "kci", "one algebraic trick")],
)
def test_a_proof_of_a_bounded_model_alone_says_so(cli, only_programs, name, claim, bound):
    def statement(prover):
        (result,) = cli("analyze", name, "--prover", prover, "--json").json
        return claims_of(result)[claim]["statement"], result["caveats"]

    whole, _ = statement("coq")
    only_programs()
    bounded, caveats = statement("tamarin")
    assert bounded == f"{whole} {caveats[0]}" and bound in caveats[0]


def test_each_claim_about_pipes_says_that_it_is_of_one_handshake(cli):
    (pipes,) = cli("analyze", "Pipes", "--json").json
    sentences = [each for claim in pipes["claims"] for each in claim["statement"].split(". ")]
    assert sentences and all("run by itself" in each for each in sentences)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (f"ask {AT_ONCE}", 0),
        (f"ask {AT_ONCE} --require", 1),
        ("analyze XXpsk3 --require m5_secrecy_rs_psk_late", 1),
        ("analyze XK XX --require initiator_transport_secrecy_re", 0),
        ("analyze KK --mode out-of-order --require m3_no_replay_e", 1),
        ("analyze Pipes --require zero_rtt_m2_authentication_re", 0),
    ],
)
def test_any_question_can_be_a_requirement(cli, arguments, status):
    assert cli(*arguments.split()).status == status


def test_a_key_agreements_goal_can_be_a_requirement(cli):
    (result,) = cli("analyze", "P04", "--json").json
    goal = next(each["goal"] for row in result["least_leaks"] for each in row["breaking"])
    required = cli("analyze", "P04", "--require", goal)
    assert required.status == 1 and mentions(required.err, f"{goal} broken")


def test_a_search_takes_a_goal(cli):
    goal = "responder_transport_authentication_re"
    found = cli("search", "--require", goal, "--max-messages", 2, "--json").json
    assert "NX" in [each["pattern"] for each in found]
