"""A goal's sentence, Coq term, lemmas and judge all follow each of its fields."""

from dataclasses import replace

import pytest

from mirrorball.families.agreement.claims import CLAIMS, CROSS_CHECKED
from mirrorball.families.agreement.coq import goal_term
from mirrorball.families.agreement.goals import (
    NOTHING,
    P1,
    P2,
    SAME_NAMED_VIEW,
    SAME_VIEW,
    Goal,
    Property,
)
from mirrorball.families.agreement.sentences import sentence
from mirrorball.model.steps import Step
from subjects import protocol

FAULTS = ("s", "e", "rs", "re", "exposed", "repeated")


def goals_of(claims):
    return [goal for goals in claims.values() for goal in goals]


def with_one_premise_changed(goal):
    threat = goal.threat
    if goal.property.has_a_threat:
        threats = [replace(threat, early=threat.early ^ {fault}) for fault in FAULTS]
        partners = {None, SAME_VIEW, SAME_NAMED_VIEW, replace(SAME_NAMED_VIEW, in_either_role=True)}
        threats += [replace(threat, reveals=each) for each in partners - {threat.reveals}]
        if goal.property is Property.NO_MISBINDING:
            threats += [replace(threat, has_possession=not threat.has_possession)]
        threats += [replace(threat, is_passive=not threat.is_passive)]
        if goal.property.is_secrecy:
            threats += [replace(threat, late=threat.late ^ {key}) for key in goal.kept()]
        yield from (replace(goal, threat=each) for each in threats)


def test_no_field_is_left_out_of_the_sentence_or_the_coq_term():
    description = protocol("P04").variant.description
    for goal in goals_of(CLAIMS):
        goals = [goal, *with_one_premise_changed(goal)]
        if goal.property is not Property.NO_UNKNOWN_KEY_SHARE:
            goals.append(replace(goal, victim=goal.victim.peer))
        assert len({sentence([each], description) for each in goals}) == len(goals), goal
        assert len(set(map(goal_term, goals))) == len(goals), goal


def test_no_two_claims_have_one_statement():
    for name in ("P01", "P04"):
        claims = protocol(name).claims
        assert len({claim.statement for claim in claims}) == len(claims)


@pytest.mark.parametrize("prover", ["tamarin", "proverif"])
def test_a_lemma_excuses_just_what_its_goal_does(prover):
    subject = protocol("P04")
    model, *_ = subject.models(prover)
    processes = model.code(model.render([]))
    for goal in goals_of(CROSS_CHECKED):
        code = model.code(model.render([subject.goal_name(goal)]))
        excuses = {f"Revealed({key})": key in goal.kept() for key in FAULTS[:4]}
        excuses["Exposed(e)"] = "not_exposed" in goal.premises()
        excuses["Repeated(e)"] = "not_repeated" in goal.premises()
        assert {each: code.count(each) > processes.count(each) for each in excuses} == excuses


@pytest.mark.parametrize("victim", [P1, P2])
@pytest.mark.parametrize("detail", ["ephemeral", "public-ephemeral", "session-key"])
def test_a_forgery_stands_whatever_leaks_after_it_is_accepted(victim, detail):
    subject = protocol("-> E1; <- E2; D = e1*e2; key = kdf(S1, S2, transcript, D)")
    goal = Goal(victim, Property.AGREEMENT, NOTHING)
    steps = subject.find_attack(goal).steps
    steps.append(Step(action="leak", detail=detail, session=steps[0].session))
    assert subject.execute(goal, steps).violation
    assert not subject.execute(replace(goal, property=Property.KEY_SECRECY), steps).violation


def test_no_leak_excuses_a_shared_key():
    subject = protocol("-> N1; <- N2; D = s1*s2; key = kdf(D)")
    goal = Goal(P1, Property.KEY_UNIQUENESS)
    leak = Step(action="leak", detail="static", party="Alice")
    assert subject.execute(goal, [leak, *subject.find_attack(goal).steps]).violation
