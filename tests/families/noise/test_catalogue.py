"""Every catalogue pattern, through Coq, the attack search and each prover's ledger entries."""

from dataclasses import replace

import pytest

from mirrorball.families.lookup import RECORDED_IN_NOISE, RECORDED_WITH_KEMS
from mirrorball.families.noise.claims import BREAK_CLAIMS, reply_number
from mirrorball.families.noise.grades import payload_grades
from mirrorball.families.noise.hiding import identity_hiding
from mirrorball.model.claims import Verdict
from mirrorball.model.results import LemmaStatus
from mirrorball.provers.selection import jobs_for
from mirrorball_ref.catalogue import NAMES
from mirrorball_ref.pattern import Role
from noise_grades import HIDING, PAYLOADS, listed_grades, noise_grades
from outside_data import noise_entry
from subjects import IS_LONG_RUN, each_by_coq, from_ledger, protocol

SHARDS = 4


def grades(subject, analysis, with_psk=False):
    """As Noise has them: the last payload's sender has received the one before it."""
    numbers, reply = subject.script.message_numbers, reply_number(subject.script)
    found = [payload_grades(analysis.verdicts, n, with_psk, n == reply) for n in numbers]
    assert all(each.is_exact for each in found)
    return [(each.source, each.destination) for each in found]


def check_against_the_ledger(subject, coq):
    recorded = from_ledger(subject, attacked=coq).prover_results
    assert replace(coq, prover_results=[*coq.prover_results, *recorded]).disagreements == []
    modelled = [c.id for c in coq.claims if not set(c.goals) & subject.checker_only_goals]
    unmodelled = ("-with-psk", *BREAK_CLAIMS)
    assert all(claim.id in modelled or claim.id.endswith(unmodelled) for claim in coq.claims)
    for results in recorded:
        alone = replace(coq, prover_results=[results])
        assert [alone.verdicts[claim] for claim in modelled] == [coq.verdicts[c] for c in modelled]
        assert [d.claim.id for d in alone.decisions if d.silent_provers] == []
        model = subject.models(results.prover)[0]
        failing = model.failing(coq.attacks)
        for lemma in set(model.lemmas) - set(subject.goal_names):
            expected = LemmaStatus.REFUTED if lemma in failing else LemmaStatus.PROVED
            assert lemma in results.lemmas(expected), (subject.name, results.prover)


@pytest.mark.parametrize("dialect", ["spec", "noise"])
def test_each_prover_agrees_with_coq_on_the_recorded_patterns_with_a_kem(dialect):
    names = RECORDED_WITH_KEMS if IS_LONG_RUN else ("NKhfs", "pqNK")
    for subject, coq in each_by_coq([protocol(name, dialect) for name in names]):
        assert not subject.checker_only_goals
        check_against_the_ledger(subject, replace(coq, has_only_cross_checks=False))
        assert Verdict.HOLDS not in from_ledger(subject, attacked=coq).verdicts.values()


@pytest.mark.parametrize("dialect", ["spec", "noise"])
@pytest.mark.parametrize("shard", range(SHARDS))
def test_patterns(shard, dialect):
    for subject, coq in each_by_coq([protocol(name, dialect) for name in NAMES[shard::SHARDS]]):
        assert Verdict.UNKNOWN not in coq.verdicts.values(), subject.name
        assert coq.disagreements == []
        assert set(subject.breaking_leaks(coq).values()) == {Verdict.BROKEN}, subject.name
        if dialect == "spec" or subject.name in RECORDED_IN_NOISE:
            check_against_the_ledger(subject, coq)

        # A psk that has leaked adds nothing, so Noise's grades for the base pattern apply.
        base = subject.name.partition("psk")[0]
        assert grades(subject, coq) == noise_grades(base), subject.name
        if reply := reply_number(subject.script):
            # What is sent at once is exactly as secret as its sender's last handshake payload.
            at_once = payload_grades(coq.verdicts, reply)
            assert at_once.destination == noise_grades(base)[-3][1], subject.name
        expected = dict(zip(Role, HIDING.get(base, ()), strict=False))
        if dialect == "noise" and subject.name in ("KNpsk0", "KNpsk2", "KXpsk2"):
            # The first payload's tag covers the initiator's key, under a key with no DH in it.
            expected[Role.INITIATOR] = None
        for role, grade in expected.items():
            hiding = identity_hiding(subject, subject.script, coq, role)
            assert (hiding and hiding.grade) == grade, subject.name


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        (
            "spec",
            {
                "NNpsk0": [(0, 0), (2, 3), (2, 5), (2, 5)],
                "XXpsk3": [(0, 0), (2, 1), (2, 5), (2, 5), (2, 5)],
                # Neither has forward secrecy.
                "Npsk0": [(2, 2), (2, 2)],
                "-> psk, e; <- e, psk": [(0, 0), (0, 0), (2, 2), (2, 2)],
            },
        ),
        ("libdisco", {"NNpsk0": [(2, 2), (2, 5), (2, 5), (2, 5)]}),
        (
            "noise",
            {"NNpsk0": [(2, 2), (2, 5), (2, 5), (2, 5)], "-> psk, e; <- e, psk": [(2, 2)] * 4},
        ),
    ],
)
def test_what_a_psk_adds(dialect, expected):
    analysed = each_by_coq([protocol(name, dialect) for name in expected])
    assert [grades(*pair, with_psk=True) for pair in analysed] == list(expected.values())


def test_a_recorded_lemma_about_a_secret_psk_does_not_prove_forward_secrecy():
    verdicts = from_ledger(protocol("Npsk0")).verdicts
    assert verdicts["payload-1-destination-2-with-psk"] is Verdict.HOLDS
    assert verdicts["payload-1-destination-5-with-psk"] is Verdict.BROKEN


def test_the_ledger_would_be_given_the_same_lemmas_again():
    subject = protocol("NNpsk0")
    attacked = from_ledger(subject)
    for results in attacked.prover_results:
        jobs = jobs_for(subject, results.prover, attacked.attacks)
        assert {job.lemmas for job in jobs} == {tuple(run.entry.lemmas) for run in results.runs}


def test_the_stated_grades_are_those_extracted_from_the_specification():
    for name in PAYLOADS:
        entry = noise_entry(name)
        rows = entry["grades"] + [row for row in entry.get("anomalies", []) if "source" in row]
        assert listed_grades(name) == [(row["source"], row["destination"]) for row in rows]
        assert HIDING.get(name, ()) == tuple(entry.get("identity_hiding", {}).values())
