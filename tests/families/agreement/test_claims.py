from dataclasses import replace

import pytest

from facts import mentions
from mirrorball.families.agreement.cancellation import compare_neighbours
from mirrorball.families.agreement.claims import (
    CROSS_CHECKED,
    OTHER_KEYS,
    OWN_EPHEMERAL,
    PUBLIC_EPHEMERAL,
    REPEATED_RANDOMNESS,
)
from mirrorball.families.agreement.goals import NOTHING, P1, P2, Goal, Property
from mirrorball.families.agreement.late_identity import late_identity_attack
from mirrorball.model.claims import Verdict
from mirrorball.model.results import LemmaStatus
from mirrorball.model.steps import Step
from mirrorball_ref.jka.variants import VARIANTS
from subjects import by_coq, from_ledger, protocol

APP1 = {"app1-strong-forward-secrecy"}
FAULTS = {"ephemeral-leak", "ephemeral-reuse", "public-ephemeral-exposure"}
IMPERSONATION = {"responder-auth", "kci", "no-replay"}
BROKEN = {
    # The paper, section 3.3: P01 fails every compromise property, P02 forward secrecy, P03 none.
    "P01": APP1 | {"kci", "forward-secrecy", "backward-secrecy"},
    "P02": APP1 | {"forward-secrecy", "backward-secrecy", "ephemeral-leak"},
    "P03": APP1 | {"ephemeral-leak"},
    "P04": APP1,
    "P05": APP1,
    "P06": APP1 | FAULTS,
    "P04-unbound": APP1 | FAULTS,
    "P05-unbound": APP1 | FAULTS | IMPERSONATION,
    "P06-uncommitted": APP1 | FAULTS | IMPERSONATION,
}
# Of the claims that only Coq is given.
WITHOUT_NAMES = {"no-misbinding", "eck", "ck-plus"}  # the profile's key takes none
BROKEN_OF_THE_REST = {
    "P01": {"app2-strong-forward-secrecy"},
    "P02": {"app2-strong-forward-secrecy", "both-ephemerals-leak"},
    "P03": {"both-ephemerals-leak"},
    "P05-unbound": {"session-key-reveal"},
    "P06-uncommitted": {"session-key-reveal"},
}


@pytest.mark.parametrize("name", VARIANTS)
def test_each_prover_decides_every_claim(name):
    subject = protocol(name)
    checked = by_coq(subject)
    broken = BROKEN[name] | BROKEN_OF_THE_REST.get(name, set()) | WITHOUT_NAMES
    assert len(checked.decisions) == (15 if name == "P01" else 19) and not checked.faults
    for decision in checked.decisions:
        expected = ("broken", "attack") if decision.claim.id in broken else ("holds", "coq")
        assert (decision.verdict, *(item.kind for item in decision.evidence)) == expected

    for prover in ("tamarin", "proverif"):
        analysis = from_ledger(subject, [prover], attacked=checked)
        decisions = [each for each in analysis.decisions if each.claim.id in CROSS_CHECKED]
        assert len(decisions) == (9 if name == "P01" else 12)
        for decision in decisions:
            is_broken = decision.claim.id in BROKEN[name]
            assert decision.verdict is (Verdict.BROKEN if is_broken else Verdict.HOLDS)
            assert not decision.silent_provers
            assert all(set(item.lemmas) <= set(decision.claim.goals) for item in decision.evidence)
        d_repeats = LemmaStatus.REFUTED if name == "P01" else LemmaStatus.PROVED
        assert "d_uniqueness" in analysis.prover_results[0].lemmas(d_repeats)


@pytest.mark.parametrize("seed", [b"1", b"2", b"3"])
def test_the_cancellation_needs_both_tweaks(seed):
    outcomes = {
        attempt.variant.name: (
            attempt.knew_t1,
            attempt.knew_t2,
            attempt.execution.violation is not None,
        )
        for attempt in compare_neighbours(seed)
    }
    assert outcomes == {
        "P05-unbound": (True, True, True),
        "P04-unbound": (False, True, False),
        "P05": (True, False, False),
        "P04": (False, False, False),
    }


def test_a_failed_cancellation_is_refused_by_the_real_tag():
    for attempt in compare_neighbours()[1:]:
        assert mentions(attempt.execution.events[-1].outcome, "A1 refuses tag")


@pytest.mark.parametrize("victim", [P1, P2])
def test_the_judge_discounts_what_the_threat_does_not_grant(victim):
    subject = protocol("P06")
    for threat in (OWN_EPHEMERAL, REPEATED_RANDOMNESS, PUBLIC_EPHEMERAL):
        goal = Goal(victim, Property.AGREEMENT, threat)
        steps = subject.find_attack(goal).steps
        outside = subject.execute(replace(goal, threat=NOTHING), steps)
        assert outside.violation is None and outside.excuse


def test_the_key_of_a_matching_run_is_no_attack():
    subject = protocol("P04")
    honest = next(subject.plans(Goal(P1, Property.NO_REPLAY)))[:8]
    reveal = Step(action="leak", detail="session-key", session="B1")
    guess = Step(action="learn", session="A1", message=3, detail="session-key", source="B1")
    execution = subject.execute(
        Goal(P1, Property.KEY_SECRECY, OTHER_KEYS), [*honest, reveal, guess]
    )
    assert execution.events[-1].data == subject.replay(honest).sessions["A1"].party.session_key
    assert execution.violation is None


@pytest.mark.parametrize("name", ["P04", "P06"])
def test_s1_must_be_fixed_before_e2_is_sent(name):
    assert late_identity_attack(VARIANTS[name]).violation
    assert late_identity_attack(VARIANTS[name], is_late=False).violation is None


def test_the_opening_can_be_replayed_and_no_replay_says_that_it_is_about_the_payloads():
    subject = protocol("P04")
    goal = Goal(P2, Property.NO_REPLAY)
    *_, opening, _, app1 = subject.execute(goal, next(subject.plans(goal))).events
    assert (opening.step.message, opening.outcome) == (1, "")
    assert app1.step.message == 3 and "refuses" in app1.outcome
    (claim,) = (each for each in subject.claims if each.id == "no-replay")
    assert "app1" in claim.statement and "message" not in claim.statement
    caveats = subject.explain(from_ledger(subject)).caveats
    assert any("no-replay" in each for each in caveats)
