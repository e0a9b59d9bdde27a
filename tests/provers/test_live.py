"""With the real provers: a fresh run, and mutations that must flip a verdict."""

from dataclasses import replace

import pytest

from mirrorball.provers.jobs import run_job
from mirrorball.provers.selection import jobs_for
from mirrorball.provers.supervision import Limits
from subjects import protocol

TAMARIN, PROVERIF = (pytest.param(p, marks=pytest.mark.needs(p)) for p in ("tamarin", "proverif"))
AUTHENTIC = "m2_authentication"
# For each mutation of NK and each prover: what is replaced, and by what.
MUTATIONS = {
    ("no es", "tamarin"): [("<rs^~e, ", "<'none', "), ("<re^~s, ", "<'none', ")],
    ("no es", "proverif"): [
        ("state, exp(rs, e))", "state, g)"),
        ("state, exp(re, s))", "state, g)"),
    ],
    ("no tag check", "tamarin"): [
        ("In(<'2', re, seal(state2, payload2)>)", "In(<'2', re, payload2>)")
    ],
    ("no tag check", "proverif"): [("payload2 = open(state, field2)", "payload2 = field2")],
}


def finding(name, prover, lemma, replacements=(), *, dialect="spec", attacked=()):
    job = jobs_for(protocol(name, dialect), prover, attacked, {lemma})[0]
    text = job.text
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    entry = run_job(replace(job, text=text), Limits(seconds=600), lambda: False).entry
    assert entry.failure is None
    return entry.lemmas[lemma].finding


@pytest.mark.parametrize("prover", [TAMARIN, PROVERIF])
def test_a_fresh_run_on_a_pattern_of_the_users(cli, tmp_path, empty_cache, prover):
    (tmp_path / "mine.noise").write_text("<- s\n...\n-> e, psk, es\n")
    (result,) = cli("analyze", tmp_path / "mine.noise", "--prover", prover, "--json").json
    assert [(p["source"], p["destination"]) for p in result["payloads"]] == [(0, 2)] * 2
    for claim in result["claims"]:
        assert claim["verdict"] != "unknown" and not claim["undecided_by"]
        assert not any(item["recorded"] for item in claim["evidence"])


@pytest.mark.parametrize("prover", [TAMARIN, PROVERIF])
@pytest.mark.parametrize("mutation", ["no es", "no tag check"])
def test_a_mutation_loses_authentication(prover, mutation):
    assert finding("NK", prover, AUTHENTIC, MUTATIONS[mutation, prover]) == "refuted"


@pytest.mark.parametrize("prover", [TAMARIN, PROVERIF])
def test_dropping_a_transcript_input_loses_agreement(prover):
    # The two models differ only in whether the first payload is absorbed.
    assert finding("NK1", prover, AUTHENTIC) == "proved"
    assert finding("NK1", prover, AUTHENTIC, dialect="libdisco") == "refuted"


@pytest.mark.parametrize("prover", [TAMARIN, PROVERIF])
def test_without_the_cancellation_rule_the_p05_attack_vanishes(prover):
    lemma = "p1_key_secrecy"
    rule = {
        "tamarin": (
            "Combine(~id, x, t, S, sub(pk(m), t, S)) ]",
            "Combine(~id, x, 'never', S, pk(m)) ]",
        ),
        "proverif": (
            "  otherwise forall t: bitstring, S: bitstring, M: bitstring; "
            "combine(t, S, sub(M, t, S)) = M\n",
            "",
        ),
    }[prover]
    assert finding("P05-unbound", prover, lemma, attacked=[lemma]) == "refuted"
    assert finding("P05-unbound", prover, lemma, [rule]) == "proved"
