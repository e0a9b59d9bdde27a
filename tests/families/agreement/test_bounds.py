import re

import pytest

from mirrorball.families.agreement.algebra import bounds_of
from mirrorball.provers.coq import check_theorems
from mirrorball.support.paths import PROOFS
from mirrorball_ref.jka.profile import KeyPair, point
from mirrorball_ref.jka.variants import VARIANTS
from subjects import by_coq, protocol


def test_no_top_theorem_uses_an_axiom():
    theorems = re.findall(r"^Theorem (\w+)", (PROOFS / "jka/Theorems.v").read_text(), re.M)
    output = check_theorems("From Mirrorball.Jka Require Import Theorems.\n", theorems)
    assert output.count("Closed") == len(theorems) > 0


JULIA_VARIANTS = [name for name, variant in VARIANTS.items() if variant.coefficients]
BOUNDABLE = {claim for name in JULIA_VARIANTS for claim in bounds_of(VARIANTS[name])}


@pytest.mark.parametrize("name", JULIA_VARIANTS)
def test_a_bound_is_cited_exactly_where_no_attack_runs_and_decides_nothing(name):
    subject = protocol(name)
    analysis = by_coq(subject)
    cited = subject.explain(analysis).claim_notes.keys()
    attacked = {decision.claim.id for decision in analysis.decisions if decision.is_attacked}
    assert cited == BOUNDABLE - attacked
    assert {analysis.verdicts[claim] for claim in cited} == {"unknown"}


def test_a_forged_ephemeral_works_for_the_one_coefficient_that_coq_names():
    s1, e1, s2, m = (KeyPair.from_bytes(bytes([n]) * 64) for n in range(1, 5))
    forged = point(m.public) - 7 * point(s2.public)

    def mallory_has_d(t):
        d = (t * s1.secret + e1.secret) * (t * point(s2.public) + forged)
        return d == m.secret * (t * point(s1.public) + point(e1.public))

    assert list(filter(mallory_has_d, range(12))) == [7]
