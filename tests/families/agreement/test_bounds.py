import re

import pytest

from mirrorball.families.agreement.algebra import checked_bounds
from mirrorball.provers.coq import check_theorems
from mirrorball.support.paths import PROOFS
from mirrorball_ref.jka.variants import VARIANTS
from subjects import analysed


def test_no_top_theorem_uses_an_axiom():
    theorems = re.findall(r"^Theorem (\w+)", (PROOFS / "jka/Theorems.v").read_text(), re.M)
    output = check_theorems("From Mirrorball.Jka Require Import Theorems.\n", theorems)
    assert output.count("Closed") == len(theorems) > 0


@pytest.mark.parametrize("name", ["P04", "P06", "P05-unbound", "P06-uncommitted"])
def test_a_bound_decides_nothing_and_never_stands_beside_an_attack(name):
    analysis = analysed(name)
    assert analysis.groundwork.algebra == checked_bounds(VARIANTS[name]) != {}
    assert {analysis.verdicts[claim] for claim in analysis.groundwork.algebra} == {"unknown"}
