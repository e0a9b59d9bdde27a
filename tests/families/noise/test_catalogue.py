"""Every catalogue pattern, through Coq, the attack search and each prover's ledger entries."""

from dataclasses import replace

import pytest

from mirrorball.families.noise.grades import payload_grades
from mirrorball.families.noise.hiding import identity_hiding
from mirrorball.model.claims import Verdict
from mirrorball.model.results import LemmaStatus
from mirrorball_ref.catalogue import NAMES
from mirrorball_ref.pattern import Role
from noise_grades import HIDING, PAYLOADS, listed_grades, noise_grades
from outside_data import noise_entry
from subjects import by_coq, from_ledger, protocol


def grades(subject, analysis, with_psk=False):
    numbers = subject.script.message_numbers
    found = [payload_grades(analysis.verdicts, number, with_psk) for number in numbers]
    assert all(each.is_exact for each in found)
    return [(each.source, each.destination) for each in found]


@pytest.mark.parametrize("name", NAMES)
def test_pattern(name):
    subject = protocol(name)
    coq = by_coq(subject)
    assert Verdict.UNKNOWN not in coq.verdicts.values()
    assert set(subject.breaking_leaks(coq).values()) == {Verdict.BROKEN}
    recorded = from_ledger(subject, attacked=coq).prover_results
    assert replace(coq, prover_results=[*coq.prover_results, *recorded]).disagreements == []

    for results in recorded:
        alone = replace(coq, prover_results=[results])
        assert alone.verdicts == coq.verdicts
        assert [d.claim.id for d in alone.decisions if d.silent_provers] == []
        supporting = {"sanity", "session_key_secrecy", "handshake_hash_agreement"}
        assert supporting <= results.lemmas(LemmaStatus.PROVED).keys()

    # A psk that has leaked adds nothing, so Noise's grades for the base pattern apply.
    base = name.partition("psk")[0]
    assert grades(subject, coq) == noise_grades(base)
    for role, grade in zip(Role, HIDING.get(base, ()), strict=False):
        hiding = identity_hiding(subject, subject.script, coq, role)
        assert (hiding and hiding.grade) == grade


@pytest.mark.parametrize(
    ("name", "dialect", "expected"),
    [
        ("NNpsk0", "spec", [(0, 0), (2, 5), (2, 5), (2, 5)]),
        ("NNpsk0", "libdisco", [(2, 5)] * 4),
        ("NNpsk2", "spec", [(0, 0), (2, 5), (2, 5), (2, 5)]),
        ("XXpsk3", "spec", [(0, 0), (2, 1), (2, 5), (2, 5), (2, 5)]),
    ],
)
def test_what_a_secret_psk_adds(name, dialect, expected):
    subject = protocol(name, dialect)
    assert grades(subject, by_coq(subject), with_psk=True) == expected


def test_the_stated_grades_are_those_extracted_from_the_specification():
    for name in PAYLOADS:
        entry = noise_entry(name)
        rows = entry["grades"] + [row for row in entry.get("anomalies", []) if "source" in row]
        assert listed_grades(name) == [(row["source"], row["destination"]) for row in rows]
        assert HIDING.get(name, ()) == tuple(entry.get("identity_hiding", {}).values())
