"""`ask`, `search`, and the attacks that the validity rules prevent."""

import pytest

from facts import line_with, mentions
from mirrorball.families.noise.enumeration import valid_patterns
from mirrorball.model.search import Bounds
from mirrorball_ref.catalogue import NAMES, named_pattern
from mirrorball_ref.pattern import Role

MUTUAL = [
    f"{role.value}-transport-{grade}" for role in Role for grade in ("source-2", "destination-5")
]


@pytest.mark.parametrize(
    ("leaks", "verdict"),
    [
        ("--leak first-psk --leak initiator-e", "holds"),
        ("--leak first-psk --leak-late second-psk", "broken"),
    ],
)
def test_each_psk_leaks_on_its_own(cli, leaks, verdict):
    answer = cli("ask", "NNpsk0+psk2", "secrecy", 2, *leaks.split(), "--dialect", "noise", "--json")
    assert (answer.status, answer.json["verdict"]) == (0, verdict)
    assert len(answer.json["attacks"]) == (verdict == "broken")


@pytest.mark.parametrize(
    ("leak", "recorded"),
    [("--leak-late=responder-s", ["tamarin", "proverif"]), ("--leak=responder-e", [])],
)
def test_an_answer_has_the_ledgers_evidence_only_where_that_decides_it(cli, leak, recorded):
    question = ("ask", "NK", "secrecy", "initiator-transport", leak)
    answer = cli(*question, "--json").json
    evidence = {item["kind"]: item["recorded"] for item in answer["evidence"]}
    assert (answer["verdict"], evidence) == (
        "holds",
        {"coq": False} | dict.fromkeys(recorded, True),
    )
    assert line_with(cli(*question).out, "holds Coq").count("recorded") == len(recorded)


@pytest.mark.parametrize(
    ("claims", "cost", "named"),
    [
        # With two messages, a responder that sends at once has not yet authenticated its peer.
        (MUTUAL, (3, 3), "XX"),
        ([*MUTUAL[:-1], "payload-4-destination-5-after-receiving"], (2, 3), "IX"),
    ],
)
def test_the_cheapest_patterns_for_mutual_authentication(cli, claims, cost, named):
    found = cli("search", "--require", *claims, "--json").json
    assert {(each["messages"], each["dhs"]) for each in found} == {cost}
    assert named in [each["pattern"] for each in found]
    required = [word for claim in claims for word in ("--require", claim)]
    assert cli("analyze", found[0]["pattern"], *required).status == 0


def test_a_search_in_noise_with_a_psk(cli):
    claims = ("payload-1-destination-2-with-psk", "responder-transport-destination-5-with-psk")
    options = ("--dialect", "noise", "--max-messages", 2, "--json")
    found = cli("search", "--require", *claims, *options).json
    assert "Noise_NNpsk0_25519_ChaChaPoly_SHA256" in [each["pattern"] for each in found]


def test_a_search_names_the_least_conflicts(cli):
    hidden = ["initiator-hidden-active", "responder-hidden-active"]
    result = cli("search", "--require", MUTUAL[0], *hidden, "--max-messages", 3, "--json")
    assert (result.status, result.json) == (1, [])
    assert mentions(result.err, " ".join(hidden)) and ";" not in result.err  # one conflict
    assert MUTUAL[0] not in result.err


def test_the_search_covers_the_catalogue():
    bounds = Bounds(4, tuple(Role), allows_psk=True)
    tried = [(p.pre_messages, p.messages) for n in range(1, 5) for p in valid_patterns(n, bounds)]
    assert len(set(tried)) == len(tried)
    assert {(p.pre_messages, p.messages) for p in map(named_pattern, NAMES)} <= set(tried)


@pytest.mark.parametrize(
    ("pattern", "dialect", "expected"),
    [
        ("-> s; <- s; ...; -> e, ss", "noise", ["share nonce", "missing 'es'"]),
        # Disco's state has absorbed the ephemeral, so its keystream does not repeat.
        ("-> s; <- s; ...; -> e, ss", "spec", ["missing 'es'"]),
        ("-> e; <- s; -> es", "spec", ["share nonce", "missing 'ee'"]),
        ("-> s; <- s; ...; -> e, es, ss; <- e, ee", "noise", ["missing 'se'"]),
        ("-> psk", "spec", ["share nonce"]),
        ("-> psk, s, e", "noise", ["share nonce"]),
    ],
)
def test_the_attack_that_a_rule_prevents(cli, pattern, dialect, expected):
    found = cli("attack", f"Bad: {pattern}", "--invalid", "--dialect", dialect, "--json").json
    for attack, facts in zip(found["attacks"], expected, strict=True):
        assert attack["succeeded"] and mentions(attack["description"], facts)
