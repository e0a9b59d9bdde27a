"""Every catalogue pattern, through Coq, the attack search and each prover's ledger entries."""

from dataclasses import replace

import pytest

from mirrorball.families.noise.grades import identity_hiding, payload_grades
from mirrorball.model.claims import Verdict
from mirrorball.provers.interface import LemmaStatus
from mirrorball_ref.catalogue import NAMES
from mirrorball_ref.pattern import Role
from noise_grades import HIDING, PAYLOADS, listed_grades, noise_grades
from outside_data import noise_entry
from subjects import analysed, from_ledger


def grades(analysis, with_psk=False):
    numbers = analysis.protocol.script.message_numbers
    found = [payload_grades(analysis.verdicts, number, with_psk) for number in numbers]
    assert all(each.is_exact for each in found)
    return [(each.source, each.destination) for each in found]


@pytest.mark.parametrize("name", NAMES)
def test_pattern(name):
    coq = analysed(name)
    assert Verdict.UNKNOWN not in coq.verdicts.values()
    assert all(coq.groundwork.breaking_leaks.values())
    assert from_ledger(coq.groundwork).disagreements == []

    for prover in ("tamarin", "proverif"):
        alone = from_ledger(replace(coq.groundwork, proved_in_coq=set()), [prover])
        assert alone.verdicts == coq.verdicts
        assert [d.claim.id for d in alone.decisions if d.silent_provers] == []
        supporting = {"sanity", "session_key_secrecy", "handshake_hash_agreement"}
        assert supporting <= alone.prover_results[0].lemmas(LemmaStatus.PROVED).keys()

    # A psk that has leaked adds nothing, so Noise's grades for the base pattern apply.
    base = name.partition("psk")[0]
    assert grades(coq) == noise_grades(base)
    for role, grade in zip(Role, HIDING.get(base, ()), strict=False):
        hiding = identity_hiding(coq.protocol.script, coq.verdicts, role)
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
    assert grades(analysed(name, dialect), with_psk=True) == expected


def test_the_stated_grades_are_those_extracted_from_the_specification():
    for name in PAYLOADS:
        entry = noise_entry(name)
        rows = entry["grades"] + [row for row in entry.get("anomalies", []) if "source" in row]
        assert listed_grades(name) == [(row["source"], row["destination"]) for row in rows]
        assert HIDING.get(name, ()) == tuple(entry.get("identity_hiding", {}).values())
