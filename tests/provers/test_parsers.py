"""The files in output/ are what the provers really printed for small theories of our own."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from mirrorball.model.claims import Verdict
from mirrorball.model.results import LemmaResult, LemmaStatus
from mirrorball.provers import PROVERS, optional_provers
from mirrorball.provers.entries import Ledger, unpack
from mirrorball.provers.interface import OUTPUT, UnusableOutputError
from mirrorball.provers.traces import outline
from subjects import from_ledger, protocol


def parse(name, lemmas):
    text = (Path(__file__).parent / "output" / f"{name}.txt").read_text("utf-8")
    return PROVERS[name.split("-")[0]].parse(lemmas, {OUTPUT: text})


@pytest.mark.parametrize("prover", optional_provers())
def test_the_three_findings(prover):
    results = parse(f"{prover}-mixed", ["kept", "lost", "open"])
    assert [r.finding for r in results.values()] == list(LemmaStatus)


@pytest.mark.parametrize(
    "name",
    [
        "tamarin-wellformedness",
        "tamarin-syntax-error",
        "tamarin-timeout",
        "tamarin-out-of-memory",
        "proverif-warning",
        "proverif-syntax-error",
        "proverif-timeout",
    ],
)
def test_trouble_never_reads_as_a_proof(name):
    with pytest.raises(UnusableOutputError):
        parse(name, ["kept", "lost", "open"])


@pytest.mark.parametrize("prover", optional_provers())
def test_output_for_other_lemmas_is_refused(prover):
    with pytest.raises(UnusableOutputError):
        parse(f"{prover}-mixed", ["kept", "lost"])


@pytest.mark.parametrize("prover", optional_provers())
def test_output_cut_short_is_refused(prover):
    stored = next(s for s in Ledger().entries(prover, "NK") if s.entry.stem == "NK")
    text = unpack(stored.archive)[OUTPUT]
    last_verdict = text.rindex(" steps)" if prover == "tamarin" else "Verification summary")
    for end in range(0, last_verdict, last_verdict // 50):
        with pytest.raises(UnusableOutputError):
            PROVERS[prover].parse(list(stored.entry.lemmas), {OUTPUT: text[:end]})


@pytest.mark.parametrize("prover", optional_provers())
def test_a_trace_becomes_the_suites_own_steps(prover):
    analysis = from_ledger(protocol("IK"), [prover])
    lemma = "m1_authentication_s"
    trace = analysis.prover_results[0].lemmas(LemmaStatus.REFUTED)[lemma].entry.lemmas[lemma].trace
    assert outline(trace) == outline(analysis.attacks[lemma].steps)


def tampered(change):
    """NK's analysis by Tamarin, after `change` has edited each entry."""
    analysis = from_ledger(protocol("NK"), ["tamarin"])
    (results,) = analysis.prover_results
    runs = [
        replace(run, entry=run.entry.model_copy(update=change(run.entry))) for run in results.runs
    ]
    return replace(analysis, prover_results=[replace(results, runs=runs)])


@pytest.mark.parametrize("update", [{"failure": "timed out"}, {"is_attack_search": True}])
def test_failed_runs_and_attack_searches_prove_nothing(update):
    assert Verdict.HOLDS not in tampered(lambda _: update).verdicts.values()


def test_a_proof_of_an_attacked_goal_is_a_disagreement():
    false_proof = {"m1_authentication": LemmaResult(finding=LemmaStatus.PROVED)}
    analysis = tampered(lambda entry: {"lemmas": entry.lemmas | false_proof})
    assert re.search(
        "m1_authentication .*proved.* tamarin.* refuted.* attack", analysis.disagreements[0]
    )
    assert analysis.verdicts["payload-1-source-1"] is Verdict.UNKNOWN


def test_a_trace_without_an_executed_attack_is_not_enough():
    assert (
        replace(from_ledger(protocol("NK")), attacks={}).verdicts["payload-1-source-1"]
        is Verdict.UNKNOWN
    )


def test_tamarins_proofs_do_not_count_if_it_assumed_a_lemma_that_it_did_not_verify():
    stored = next(s for s in Ledger().entries("tamarin", "NK") if s.entry.stem == "NK")
    line = "private_key_secrecy (all-traces): "
    text = unpack(stored.archive)[OUTPUT].replace(f"{line}verified", f"{line}analysis incomplete")
    results = PROVERS["tamarin"].parse(list(stored.entry.lemmas), {OUTPUT: text})
    assert [name for name in results if results[name].finding is LemmaStatus.PROVED] == ["sanity"]
