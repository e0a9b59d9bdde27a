"""Identity-hiding grades follow the evidence. test_catalogue.py compares them with Noise's."""

from dataclasses import replace

import pytest

from mirrorball.families.noise.hiding import identity_hiding
from mirrorball.families.noise.probes import Probe, successful_probes
from mirrorball_ref.pattern import Role
from subjects import by_coq, protocol

INITIATOR, RESPONDER = Role


@pytest.mark.parametrize(
    ("name", "role", "expected"),
    [
        ("NK", RESPONDER, [Probe(None, (RESPONDER,), ())]),
        ("NK1", RESPONDER, [Probe(INITIATOR, (), (RESPONDER,))]),
        ("XX", RESPONDER, []),
        # Alice makes the first tag, so here Mallory must be the responder.
        ("-> s; ...; -> e; <- e; -> ee", INITIATOR, [Probe(RESPONDER, (), (INITIATOR,))]),
    ],
)
def test_candidate_checks_need_the_weakness(name, role, expected):
    assert [probe for probe, _ in successful_probes(protocol(name).script, role)] == expected


@pytest.mark.parametrize(
    ("name", "role", "grade", "proved", "attack"),
    [
        ("IX", INITIATOR, 0, [], "passive"),
        ("XX", RESPONDER, 1, ["passive"], "active"),
        ("XN", INITIATOR, 2, ["passive"], "active"),
        ("IK", INITIATOR, 4, ["active"], "passive"),
        ("IX", RESPONDER, 6, ["passive", "active"], "forward"),
    ],
)
def test_a_grade_needs_its_proofs_and_its_attack(name, role, grade, proved, attack):
    subject = protocol(name)
    analysis = by_coq(subject)
    hiding = identity_hiding(subject, subject.script, analysis, role)
    assert (hiding.grade, hiding.attack) == (grade, f"{role.value}-hidden-{attack}")
    assert hiding.proved == tuple(f"{role.value}-hidden-{level}" for level in proved)
    unattacked = replace(analysis, attacks={})
    assert identity_hiding(subject, subject.script, unattacked, role).grade is None


def test_an_attack_that_fits_no_definition_gets_no_number(monkeypatch):
    subject = protocol("XX")
    analysis, attacks_on = by_coq(subject), subject.attacks_on

    def with_no_forgery(goal, seed):
        for attack in attacks_on(goal, seed):
            events = [event for event in attack.execution.events if event.step.action != "forge"]
            yield replace(attack, execution=replace(attack.execution, events=tuple(events)))

    monkeypatch.setattr(subject, "attacks_on", with_no_forgery)
    assert identity_hiding(subject, subject.script, analysis, RESPONDER).grade is None
