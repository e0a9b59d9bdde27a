import re
from dataclasses import replace

import pytest

from mirrorball.families.agreement import coq
from mirrorball.families.agreement.claims import NOTHING, P1, Goal, Property
from mirrorball.provers.coq import check_theorems
from mirrorball.support.paths import PROOFS
from mirrorball_ref.jka.description import Secret
from mirrorball_ref.jka.polynomial import Polynomial
from mirrorball_ref.jka.variants import AGREEMENTS

IMPORT = "From Mirrorball.Jka Require Import Theorems.\n"


@pytest.mark.parametrize("file", ["jka/Theorems.v", "jka_instance/RationalFunctions.v"])
def test_no_top_theorem_uses_an_axiom(file):
    text = (PROOFS / file).read_text()
    theorems = re.findall(r"^Theorem (\w+)", text, re.M)
    output = check_theorems(IMPORT if file.startswith("jka/") else text, theorems)
    assert output.count("Closed") == len(theorems) > 0


def computed(*terms):
    output = check_theorems(IMPORT + "".join(f"Eval vm_compute in {t}.\n" for t in terms), [])
    return re.findall("= (true|false)", output)


def test_a_certificate_does_not_pass_for_an_agreement_that_has_an_attack():
    goal = Goal(P1, Property.AGREEMENT, NOTHING)
    names = ("P04", "P05", "P06", "P04-unbound", "P05-unbound", "P06-uncommitted")
    instances = [coq.instance(AGREEMENTS[name].description, {"goal": goal}) for name in names]
    everything = "; ".join(term for each in instances for term in each.certificates)
    checks = [f"check {i.agreement} ({coq.goal_term(goal)}, [{everything}])" for i in instances]
    assert computed(*checks) == ["true"] * 4 + ["false"] * 2
    assert computed(f"check {instances[0].agreement} ({coq.goal_term(goal)}, [])") == ["false"]


def test_an_agreement_that_no_run_completes_fails_the_sanity_lemma():
    sound = AGREEMENTS["P04"].description
    vacuous = replace(sound, secrets=(Secret("D", Polynomial()),))
    checks = [f"check_executable {coq.agreement_term(each)}" for each in (sound, vacuous)]
    assert computed(*checks) == ["true", "false"]
