"""With the real provers: a fresh run, a user's own lemmas, and the shipped files run by hand."""

import re
import subprocess

import pytest

from mirrorball.families.noise.claims import BREAK_CLAIMS
from mirrorball.provers import PROVERS
from outside_data import ROOT
from subjects import IS_LONG_RUN

BOTH = [pytest.param(p, marks=pytest.mark.needs(p)) for p in ("tamarin", "proverif")]
OWN_LEMMAS = {
    "tamarin": """
        lemma made_first: "All id e #i. Generated(id, e) @ i ==> Ex #j. Made(e) @ j & j < i"
        // lemma commented_out: "T"
        lemma never_leaks [hide_lemma=private_key_secrecy]: "All key #i. Revealed(key) @ i ==> F"
    """,
    "proverif": """
        (* made_first: an ephemeral that seals was made by a session. *)
        query id: session, e, rs, key: bitstring;
          event(Sealed1(e, rs, key)) ==> event(Generated(id, e)).
        (* never_leaks: this is false. *)
        query key: bitstring; event(Revealed(key)).
    """,
}
# The key agreements' files have just the queries of their ledger entries, which are tested there.
SHIPPED = [
    path
    for path in sorted((ROOT / "models" / "proverif").rglob("*.pv"))
    if "P1 -> P2" not in path.read_text() and (IS_LONG_RUN or path.name.startswith("NK."))
]


@pytest.mark.parametrize("prover", BOTH)
def test_a_fresh_run_on_a_pattern_of_the_users(cli, tmp_path, empty_cache, prover):
    (tmp_path / "mine.noise").write_text("<- s\n...\n-> e, psk, es\n")
    (result,) = cli("analyze", tmp_path / "mine.noise", "--prover", prover, "--json").json
    assert [(p["source"], p["destination"]) for p in result["payloads"]] == [(0, 2)] * 2
    for claim in result["claims"]:
        is_modelled = not claim["id"].removesuffix("-with-psk").endswith(BREAK_CLAIMS)
        assert claim["verdict"] != "unknown" or not is_modelled
        assert not claim["undecided_by"]
        assert not any(item["recorded"] for item in claim["evidence"])


@pytest.mark.parametrize("prover", BOTH)
def test_own_lemmas_are_run(cli, tmp_path, empty_cache, prover):
    path = tmp_path / f"mine{PROVERS[prover].suffix}"
    path.write_text(OWN_LEMMAS[prover])
    result = cli("prove", "N", "--own-lemmas", path)
    assert result.status == 0
    assert re.search(rf"N, your lemmas +{prover} +made_first +never_leaks ", result.out)


@pytest.mark.parametrize("prover", BOTH)
def test_a_mistake_in_an_own_lemma_is_shown_in_the_provers_words(cli, tmp_path, prover):
    path = tmp_path / f"mine{PROVERS[prover].suffix}"
    path.write_text(OWN_LEMMAS[prover].replace("==>", "===>"))
    result = cli("prove", "N", "--own-lemmas", path)
    assert result.status == 1 and re.search("unexpected|Syntax error", result.err)


@pytest.mark.needs("tamarin")
def test_a_false_lemma_that_is_reused_proves_nothing(cli, tmp_path):
    path = tmp_path / "mine.spthy"
    claim = '"All key #i. Revealed(key) @ i ==> F"'
    path.write_text(f"lemma assumed [reuse]: {claim}\nlemma follows: {claim}")
    result = cli("prove", "N", "--own-lemmas", path)
    assert re.search(r"N, your lemmas +tamarin {8,}assumed +follows ", result.out)


@pytest.mark.needs("proverif")
@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_each_shipped_query_ends_as_its_comment_says(path):
    output = subprocess.check_output(["proverif", path], text=True)
    assert "cannot be proved" not in output
    prose = " ".join(path.read_text().split())
    expected = re.findall(r"Expected to (hold|FAIL|end)", prose)
    found = re.findall(r"^RESULT (?!\().* is (true|false)\.$", output, re.M)
    assert found and found == ["true" if word == "hold" else "false" for word in expected]
