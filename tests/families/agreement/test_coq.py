import re
from dataclasses import replace

import pytest

from mirrorball.families.agreement import coq
from mirrorball.families.agreement.claims import CROSS_CHECKED
from mirrorball.families.agreement.goals import NOTHING, P1, Goal, Property
from mirrorball.provers.coq import check_theorems
from mirrorball.provers.templates import render_model
from mirrorball.support.paths import PROOFS
from mirrorball_ref.jka.description import Secret
from mirrorball_ref.jka.polynomial import Polynomial
from mirrorball_ref.jka.variants import AGREEMENTS
from subjects import protocol

IMPORT = "From Mirrorball.Jka Require Import Theorems.\n"
PLAIN = [goal for goals in CROSS_CHECKED.values() for goal in goals]
AUDIT = "Print Assumptions verdicts."


@pytest.mark.parametrize("file", ["jka/Theorems.v", "jka_instance/RationalFunctions.v"])
def test_no_top_theorem_uses_an_axiom(file):
    text = (PROOFS / file).read_text()
    theorems = re.findall(r"^Theorem (\w+)", text, re.M)
    output = check_theorems(IMPORT if file.startswith("jka/") else text, theorems)
    assert output.count("Closed") == len(theorems) > 0


def computed(*terms):
    output = check_theorems(IMPORT + "".join(f"Eval vm_compute in {t}.\n" for t in terms), [])
    return re.findall("= (true|false)", output)


def check(agreement, goal, certificates=""):
    """For an agreement whose key alone makes two runs match, or makes them one run."""
    evidence = f"(Build_evidence [{certificates}] [Hence Absurd Evident; Evident])"
    return f"check {agreement} [] {evidence} ({coq.goal_term(goal)})"


def answers(description, goals):
    instance = coq.instance(description, goals)
    text = render_model(
        "coq", "jka.j2", variant=AGREEMENTS["P04"], departures=[], instance=instance
    )
    printed = re.findall(
        r'"(\w+)",\s+(true|false)', check_theorems(text.replace(AUDIT, ""), ["verdicts"])
    )
    assert len(printed) == 1 + len(goals)
    return {name: mark == "true" for name, mark in printed}


def test_a_certificate_does_not_pass_for_an_agreement_that_has_an_attack():
    goal = Goal(P1, Property.AGREEMENT, NOTHING)
    names = ("P04", "P05", "P06", "P04-unbound", "P05-unbound", "P06-uncommitted")
    instances = [coq.instance(AGREEMENTS[name].description, {"goal": goal}) for name in names]
    everything = "; ".join(term for each in instances for term in each.certificates)
    checks = [check(i.agreement, goal, everything) for i in instances]
    assert computed(*checks) == ["true"] * 4 + ["false"] * 2
    assert computed(check(instances[0].agreement, goal)) == ["false"]


def test_a_goal_whose_premises_no_run_meets_is_not_proved():
    """Where D is always the identity every party refuses it, so nothing can break a goal."""
    sound = AGREEMENTS["P04"].description
    vacuous = replace(sound, secrets=(Secret("D", Polynomial()),))
    goals = {name: goal for name, goal in protocol("P04").goals.items() if goal in PLAIN}

    unbreakable = [check(coq.agreement_term(vacuous), goal) for goal in goals.values()]
    assert set(computed(*unbreakable)) == {"true"}
    assert not any(answers(vacuous, goals).values())
    assert answers(sound, goals)["sanity"]


def test_an_answer_bears_its_goals_name_in_any_order():
    subject = protocol("P01")
    goals = {name: subject.goals[name] for name in ("p1_agreement_kci", "p1_agreement")}
    for order in (goals, dict(reversed(goals.items()))):
        found = answers(subject.variant.description, order)
        assert found == {"sanity": True, "p1_agreement": True, "p1_agreement_kci": False}
