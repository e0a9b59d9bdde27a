"""The paper's question, over the space that docs/jka.md states."""

from itertools import product

from agreements_in_bulk import attacked_claims, proved_claims, remember_arithmetic
from mirrorball.families.agreement.cost import Multiplications, cost_of
from mirrorball.families.agreement.protocol import JkaProtocol
from mirrorball.families.agreement.vectors.sessions import generate_jka_vector
from mirrorball_ref.jka.variants import AGREEMENTS, variant_from
from subjects import protocol

FLOWS = {"plain": "-> E1; <- E2", "committed": "-> commit(E1); <- E2; -> E1"}
COEFFICIENTS = ("1", "t1", "t2", "t1 + t2", "t1*t2", "t12")
HASHES = 't1 = hash("t1", E1); t2 = hash("t2", E2); t12 = hash("t12", E1, E2)'


def member(flow, a, b):
    secret = f"D = (({a})*s1 + e1)*(({b})*s2 + e2)"
    text = f"{FLOWS[flow]}; {HASHES}; {secret}; key = kdf(S1, S2, transcript, D)"
    return JkaProtocol(variant_from(text))


def test_the_cheapest_agreements_with_all_of_the_claims_of_p04(monkeypatch):
    remember_arithmetic(monkeypatch)
    space = {key: member(*key) for key in product(FLOWS, COEFFICIENTS, COEFFICIENTS)}
    wanted, *proved = proved_claims([protocol("P04"), *space.values()])
    assert len(space) == 72 and len(wanted) == 15
    as_good = {key for key, claims in zip(space, proved, strict=True) if wanted <= claims}
    # Exactly those in which each party's coefficient hashes its own ephemeral.
    assert as_good == {key for key in space if "1" in key[1][1:] and "2" in key[2]}
    assert len(as_good) == 32
    for key in as_good:
        cost = cost_of(space[key].variant.description)
        assert cost.p1 == cost.p2 == Multiplications(before=1, during=2)
        assert cost.bytes == {"plain": 96, "committed": 128}[key[0]]
    for key in space.keys() - as_good:
        subject = space[key]
        subject.claims = [c for c in subject.claims if c.id == "public-ephemeral-exposure"]
        assert attacked_claims(subject, tries_the_rest=False)


def test_the_catalogue_costs_what_the_paper_says():
    costs = {name: cost_of(variant.description) for name, variant in AGREEMENTS.items()}
    counts = {name: (cost.p1.before, cost.p1.during) for name, cost in costs.items()}
    # The paper's 1, 2 and 3 for the baselines leave out the ephemeral, and precompute nothing.
    assert [counts[name] for name in ("P01", "P02", "P03")] == [(1, 0), (2, 1), (2, 2)]
    assert [counts[name] for name in ("P04", "P06", "HMQV")] == [(1, 2), (2, 1), (1, 2)]
    assert all(cost.p1 == cost.p2 for cost in costs.values())


def test_the_bytes_counted_are_those_on_the_wire():
    for name in ("P01", "P04", "HMQV"):
        variant = AGREEMENTS[name]
        messages = generate_jka_vector(variant).messages[: cost_of(variant.description).messages]
        sent = sum(len(each.ciphertext) - len(each.payload) for each in messages)
        assert sent == cost_of(variant.description).bytes
