"""Identity-hiding grades follow the evidence. test_catalogue.py compares them with Noise's."""

from dataclasses import replace

import pytest

from mirrorball.families.noise.hiding import identity_hiding
from mirrorball.families.noise.probes import Probe, successful_probes
from mirrorball_ref.pattern import Role
from subjects import by_coq, protocol

INITIATOR, RESPONDER = Role


def side_attack(name, attack, dialect="spec"):
    return next(protocol(name, dialect).side_attacks(b"seed")[attack], None)


@pytest.mark.parametrize("dialect", ["spec", "noise"])
@pytest.mark.parametrize(
    ("name", "attack", "answer"),
    [
        ("XK", "responder-probed", 2),
        ("XK", "responder-recognised", 2),
        ("IK", "responder-probed", 2),
        ("IK", "responder-recognised", 2),
        ("KK", "responder-recognised", 2),
        ("KK", "initiator-recognised", 2),
        ("KN", "initiator-probed", 3),
        ("KK", "responder-probed", None),  # she cannot compute ss
        ("NK1", "responder-recognised", None),  # any responder answers the first message
        ("NK1", "responder-probed", None),  # nor need it wait for a transport message
        ("N", "responder-probed", None),  # none ever answers
        ("N", "responder-recognised", None),
    ],
)
def test_only_the_right_party_answers(name, attack, answer, dialect):
    found = side_attack(name, attack, dialect)
    assert (found is None) == (answer is None)
    if found:
        *earlier, refused = found.execution.events
        sent = [event.step for event in earlier if event.step.action == "send"]
        (answered,) = (step for step in sent if step.message == answer)
        assert refused.step.message == answer - 1 and "refuses" in refused.outcome
        assert refused.step.session != answered.session
        assert all(step.action != "leak" for step in found.execution.steps)


def test_a_secret_psk_stops_a_guess_but_not_a_replay():
    def leaks(attack):
        steps = side_attack("NKpsk0", attack).execution.steps
        return {step.detail for step in steps if step.action == "leak"}

    assert (leaks("responder-probed"), leaks("responder-recognised")) == ({"psk"}, set())


def test_an_attack_says_if_it_needs_her_own_key_to_be_accepted():
    attacks = [("XK", "probed"), ("IK", "probed"), ("XK1", "candidates"), ("IK1", "candidates")]
    descriptions = [side_attack(name, f"responder-{kind}").description for name, kind in attacks]
    assert ["accepted" in each for each in descriptions] == [False, True, False, True]


@pytest.mark.parametrize("name", ["XK", "IK"])
def test_the_ungraded_attacks_are_shown_beside_noises_grade(cli, name):
    (result,) = cli("analyze", name, "--json").json
    hiding = result["identity_hiding"]["responder"]
    names = [each["attack"] for each in hiding["ungraded"]]
    assert (hiding["grade"], names) == (3, ["responder-probed", "responder-recognised"])
    shown = " ".join(cli("analyze", name).out.split())
    for each in hiding["ungraded"]:
        (attack,) = cli("attack", name, each["attack"], "--json").json["attacks"]
        assert attack["succeeded"] and each["description"] in shown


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
