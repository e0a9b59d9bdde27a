"""`ask`, `search`, and the attacks that the validity rules prevent."""

import pytest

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


def test_an_answer_has_the_ledgers_evidence_only_where_that_decides_it(cli):
    out = cli("ask", "NK", "secrecy", "initiator-transport", "--leak-late", "responder-s").out
    assert "Verdict: holds. Evidence: Coq, Tamarin (recorded), ProVerif (recorded)." in out
    out = cli("ask", "NK", "secrecy", "initiator-transport", "--leak", "responder-e").out
    assert "Verdict: holds. Evidence: Coq." in out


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
    assert result.err.endswith(f"is proved to have {' together with '.join(hidden)}\n")
    assert MUTUAL[0] not in result.err


def test_the_search_covers_the_catalogue():
    bounds = Bounds(4, tuple(Role), allows_psk=True)
    tried = [(p.pre_messages, p.messages) for n in range(1, 5) for p in valid_patterns(n, bounds)]
    assert len(set(tried)) == len(tried)
    assert {(p.pre_messages, p.messages) for p in map(named_pattern, NAMES)} <= set(tried)


@pytest.mark.parametrize(
    ("pattern", "dialect", "expected"),
    [
        ("-> s; <- s; ...; -> e, ss", "noise", ["share a key and a nonce", "'es' would give"]),
        # Disco's state has absorbed the ephemeral, so its keystream does not repeat.
        ("-> s; <- s; ...; -> e, ss", "spec", ["'es' would give"]),
        ("-> e; <- s; -> es", "spec", ["share a key and a nonce", "'ee' would give"]),
        ("-> s; <- s; ...; -> e, es, ss; <- e, ee", "noise", ["'se' would give"]),
        ("-> psk", "spec", ["share a key and a nonce"]),
        ("-> psk, s, e", "noise", ["share a key and a nonce"]),
    ],
)
def test_the_attack_that_a_rule_prevents(cli, pattern, dialect, expected):
    found = cli("attack", f"Bad: {pattern}", "--invalid", "--dialect", dialect, "--json").json
    for attack, reason in zip(found["attacks"], expected, strict=True):
        assert attack["succeeded"] and reason in attack["description"]
