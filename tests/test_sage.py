"""The Sage scripts, in the environment that `make test` installs for them."""

import json
import subprocess

import pytest

from mirrorball.support.paths import VECTORS
from mirrorball_ref import mlkem_ring as ring
from outside_data import ROOT

SAGE = ROOT / ".venv-sage" / "bin" / "python"


def sage(script):
    assert SAGE.exists(), "Sage is not installed: run `make sage-setup`"
    return subprocess.check_output([SAGE, ROOT / "sage" / "run.py", script], text=True)


@pytest.mark.parametrize("name", ["jka", "curves", "box", "signatures"])
def test_sage_still_makes_its_vectors(name):
    assert sage(f"{name}_vectors.sage") == (VECTORS / f"{name}.json").read_text()


def test_the_findings_hold_in_sage():
    assert len(sage("findings.sage").splitlines()) == 6


def test_sage_agrees_with_the_ring_of_ml_kem():
    cases = json.loads(sage("mlkem_ring.sage"))
    assert [len(each) for each in cases.values()] == [256, 11, 5]
    for power, transformed in enumerate(cases["monomials"]):
        monomial = [int(i == power) for i in range(ring.N)]
        assert (ring.ntt(monomial), ring.inverse_ntt(transformed)) == (transformed, monomial)
    for case in cases["products"]:
        for plain, transformed in case.values():
            assert (ring.ntt(plain), ring.inverse_ntt(transformed)) == (transformed, plain)
        assert ring.multiply_ntts(case["f"][1], case["g"][1]) == case["product"][1]
    for case in cases["roundings"]:
        bits = case["bits"]
        assert ring.compress(range(ring.Q), bits) == case["compressed"]
        assert ring.decompress(range(2**bits), bits) == case["decompressed"]
