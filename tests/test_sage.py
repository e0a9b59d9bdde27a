"""The Sage scripts, in the environment that `make test` installs for them."""

import subprocess

import pytest

from mirrorball.support.paths import VECTORS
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
