import re
from dataclasses import replace

import pytest

from mirrorball.families.noise.coq_terms import (
    coq_goal,
    coq_header,
    coq_list,
    coq_script,
    coq_under_every_leak,
)
from mirrorball.families.noise.leak_sets import every_leak_goal, leak_families
from mirrorball.families.noise.refutation import refute_in_coq
from mirrorball.provers.coq import as_one_model, check_theorems
from mirrorball.support.errors import CheckFailedError
from mirrorball.support.paths import PROOFS
from mirrorball_ref.catalogue import NAMES
from mirrorball_ref.dialects import NOISE, SPEC
from mirrorball_ref.pattern import Message, Role, Token
from subjects import IS_LONG_RUN, by_coq, goal_of, protocol, proved_in_coq

HEADER = coq_header(SPEC)
REPLAYED = [(name, "spec") for name in (NAMES if IS_LONG_RUN else ("NK", "XX", "IK", "NNpsk0"))]
REPLAYED += [(name, "noise") for name in (*(NAMES if IS_LONG_RUN else ["NNpsk0"]), "NXfallback")]
APART = ("first_psk", "second_psk_late", "first_psk_late_second_psk", "rs_second_psk")


@pytest.mark.parametrize(("library", "dialect"), [("disco", SPEC), ("noise", NOISE)])
def test_no_top_theorem_uses_an_axiom(library, dialect):
    theorems = re.findall(r"^Theorem (\w+)", (PROOFS / library / "Theorems.v").read_text(), re.M)
    assert "accepted_goals_hold" in theorems
    text = f"{coq_header(dialect)}Definition every := ({', '.join(theorems)}).\n"
    assert check_theorems(text, ["every"]).count("Closed") == 1


def test_noises_keys_leave_out_what_its_tags_cover():
    """Two views that differ in a payload: Noise's keys are the same, and Strobe's are not."""
    text = f"""{coq_header(NOISE)}
    Definition o := Field Responder (Payload 2) Encrypted.
    Definition past n := [(MixDH E E, Generator); (Field Initiator (Payload 1) Absorbed, Public n)].
    Theorem it :
      cipher_key 0 false o (past 1) = cipher_key 0 false o (past 2)
      /\\ associated_data 0 false o (past 1) <> associated_data 0 false o (past 2)
      /\\ associated_data 0 false (transport Initiator) (past 1) = Public 0
      /\\ state o (past 1) <> state o (past 2).
    Proof. now repeat split. Qed.
    """
    assert "Closed" in check_theorems(text, ["it"])


def test_an_assumption_in_one_of_several_models_would_be_noticed():
    sound = "Theorem verdicts : True. Proof. exact I. Qed.\nPrint Assumptions verdicts.\n"
    assumed = "Parameter verdicts : False.\nPrint Assumptions verdicts.\n"
    with pytest.raises(CheckFailedError, match="assumption"):
        check_theorems(as_one_model([sound, assumed, sound]), [])


def test_an_assumption_would_be_noticed():
    with pytest.raises(CheckFailedError, match="assumption"):
        check_theorems("Parameter wish : False.\nDefinition it := wish.\n", ["it"])


def test_the_kernel_refuses_a_false_mark():
    subject = protocol("IK")
    text = subject.models("coq")[0].render(
        [subject.goal_name(goal_of(subject, "payload-1-source-2"))]
    )
    assert "= [true; false; false]" in check_theorems(
        text.replace("Print Assumptions verdicts.", ""), []
    )
    forged = re.sub(r"Definition marks := .*", "Definition marks := [true; true].", text)
    with pytest.raises(CheckFailedError, match="coqc failed"):
        check_theorems(forged, [])


def test_coq_checks_validity_for_itself():
    subject = protocol("K")
    without_es = (Message(Role.INITIATOR, (Token.E, Token.SS)),)
    invalid = replace(subject.script.pattern, messages=without_es)
    subject.script = replace(subject.script, pattern=invalid)
    with pytest.raises(CheckFailedError, match="exited with status 1"):
        proved_in_coq(subject)
    assert "= false" in check_theorems(f"{HEADER}Compute valid ({coq_script(subject.script)}).", [])


@pytest.mark.parametrize(("name", "dialect"), [*REPLAYED, ("IX", "libdisco")])
def test_executed_attacks_refute_their_goals_in_coq(name, dialect):
    subject = protocol(name, dialect)
    analysis = by_coq(subject)
    goals = {*map(subject.find_goal, analysis.attacks), *subject.breaking_leaks(analysis)}
    assert goals
    refute_in_coq(subject, {goal: subject.find_attack(goal).steps for goal in goals})


@pytest.mark.parametrize(
    ("name", "dialect", "detail"), [("NN", "spec", "low-order"), ("IX", "libdisco", "static-key")]
)
def test_odd_keys_replay_in_coq(name, dialect, detail):
    subject = protocol(name, dialect)
    goal = goal_of(subject, "payload-2-source-1")
    (steps,) = [a.steps for a in subject.attacks(goal) if detail in [s.detail for s in a.steps]]
    refute_in_coq(subject, {goal: steps})


def test_an_attack_does_not_refute_a_goal_that_holds():
    subject = protocol("IK")
    steps = subject.find_attack(goal_of(subject, "payload-1-source-2")).steps
    with pytest.raises(CheckFailedError):
        refute_in_coq(subject, {goal_of(subject, "payload-1-source-1"): steps})


@pytest.mark.parametrize("name", ["KXpsk0+psk2", "N", "XXfallback"])
def test_coq_lists_the_sets_of_leaks_in_the_order_that_python_names_them(name):
    script = protocol(name).script
    goals = list(every_leak_goal(script))
    ours = coq_list(coq_goal(script, goal) for goal in goals)
    its = " ++ ".join(coq_under_every_leak(script, goal) for goal in leak_families(goals))
    text = f"{HEADER}Theorem same : {its} = {ours}.\nProof. vm_compute. reflexivity. Qed.\n"
    assert "Closed" in check_theorems(text, ["same"])


def test_a_key_not_yet_used_is_not_assumed_secret():
    subject = protocol("XX")
    text = coq_goal(subject.script, goal_of(subject, "payload-2-source-2"))
    assert text.endswith("(Leaks Early Never Never Never [])")


@pytest.mark.parametrize("name", ["IKpsk2", "X1X1", "Npsk0+psk1"])
def test_python_takes_one_goal_to_imply_another_exactly_where_coq_does(name):
    subject = protocol(name)
    by_field = {}
    apart = [subject.find_goal(f"m1_secrecy_{psks}") for psks in APART]
    every = [*subject.goals.values(), *every_leak_goal(subject.script), *filter(None, apart)]
    for goal in dict.fromkeys(every):
        by_field.setdefault(goal.field, []).append(goal)
    # One goal about each other field, so that the fields are compared too.
    strangers = [goals[0] for goals in by_field.values()]
    text = (
        f"{HEADER}From Coq Require Import NArith.\n"
        "Definition bits := fold_right (fun b n => (N.b2n b + 2 * n)%N) 0%N.\n"
    )
    for index, own in enumerate(by_field.values()):
        goals = [*own, *strangers]
        rows = [
            sum(subject.implies(stronger, weaker) << bit for bit, weaker in enumerate(goals))
            for stronger in goals
        ]
        text += (
            f"Definition goals{index} := {coq_list(coq_goal(subject.script, g) for g in goals)}.\n"
            f"Theorem same{index} : map (fun g => bits (map (implies g) goals{index})) goals{index}"
            f" = {coq_list(f'{row:#x}%N' for row in rows)}.\nProof. vm_compute. reflexivity. Qed.\n"
        )
    theorems = [f"same{index}" for index in range(len(by_field))]
    assert check_theorems(text, theorems).count("Closed") == len(theorems)
