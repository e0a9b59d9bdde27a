"""The recorded results on KK in each transport mode, and the models of other patterns."""

import pytest

from mirrorball.families.lookup import in_mode
from mirrorball.model.claims import Verdict
from mirrorball.model.prover_model import SANITY
from mirrorball.model.results import LemmaStatus
from mirrorball.provers import language_of, optional_provers
from mirrorball.provers.entries import Ledger
from mirrorball.provers.standalone import shipped_path
from mirrorball_ref.dialects import NOISE, SPEC
from mirrorball_ref.modes import Mode
from subjects import each_by_coq, from_ledger, protocol

CASES = [(dialect, mode) for dialect in (SPEC.name, NOISE.name) for mode in Mode]
RECORDED = [
    (run.entry.dialect, run.entry.mode, prover)
    for prover in optional_provers()
    for run in Ledger().entries(prover, "KK")
    if run.entry.mode and not run.entry.is_attack_search
]


@pytest.fixture(scope="module")
def by_coq():
    subjects = [in_mode(protocol("KK", dialect), mode) for dialect, mode in CASES]
    return dict(zip(CASES, each_by_coq(subjects), strict=True))


def test_the_ledger_has_every_mode():
    assert {(dialect, mode) for dialect, mode, _ in RECORDED} == set(CASES)


@pytest.mark.parametrize(("dialect", "mode", "prover"), RECORDED)
def test_the_ledger_agrees_with_coq_on_every_goal_of_the_model(by_coq, dialect, mode, prover):
    subject, coq = by_coq[dialect, mode]
    holding = coq.prover_results[0].lemmas(LemmaStatus.PROVED)
    analysis = from_ledger(subject, [prover], coq)
    (results,) = analysis.prover_results
    assert [run.entry.is_attack_search for run in results.runs] == [False, True]
    proved = results.lemmas(LemmaStatus.PROVED).keys()
    assert SANITY in proved
    stated = subject.goals.keys() & set(subject.models(prover)[0].lemmas)
    left_out = [subject.goals[goal] for goal in subject.goals.keys() - stated]
    assert all(goal.after_receiving or goal.leaks.has_break for goal in left_out)
    for goal in stated:
        # A prover is given only the strongest goals, and the model may leave those out.
        is_proved = bool(proved & set(analysis.implications[goal]))
        is_refuted = analysis.refuted_lemma(results, goal) is not None
        if is_proved or is_refuted or stated.issuperset(analysis.implications[goal]):
            assert (is_proved, is_refuted) == (goal in holding, goal not in holding), goal


def test_without_coq_no_claim_of_a_mode_holds():
    verdicts = from_ledger(in_mode(protocol("KK"), Mode.DATAGRAM)).verdicts
    assert set(verdicts.values()) == {Verdict.BROKEN, Verdict.UNKNOWN}


def test_analyze_cites_the_entries_of_its_own_mode(cli):
    for mode, verdict in (("datagram", "holds"), ("out-of-order", "broken")):
        (found,) = cli("analyze", "KK", "--mode", mode, "--json").json
        (claim,) = (each for each in found["claims"] if each["id"] == "payload-3-no-replay")
        recorded = {item["kind"] for item in claim["evidence"] if item["recorded"]}
        provers = {prover for *case, prover in RECORDED if case == [SPEC.name, mode]}
        assert (claim["verdict"], recorded) == (verdict, provers)


@pytest.mark.parametrize("prover", optional_provers())
def test_a_recorded_trace_has_the_leak_and_the_rekey(prover):
    (results,) = from_ledger(in_mode(protocol("KK"), Mode.DATAGRAM), [prover]).prover_results
    lemma = "m3_secrecy_passive_leak_before_rekey"
    trace = results.lemmas(LemmaStatus.REFUTED)[lemma].entry.lemmas[lemma].trace
    assert [step.detail for step in trace if step.action == "leak"] == ["state"]
    assert "rekey" in [step.action for step in trace]


@pytest.mark.parametrize("prover", optional_provers())
@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("name", ["N", "XXpsk3", "Noise_NN_25519_AESGCM_SHA256"])
def test_a_model_has_its_lemmas_in_the_order_in_which_results_are_read(name, mode, prover):
    subject = in_mode(protocol(name), mode)
    for model in subject.models(prover):
        assert tuple(language_of(prover).lemma.findall(model.text)) == model.lemmas
        assert shipped_path(subject, model) is None
