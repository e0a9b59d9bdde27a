import json
import re
import subprocess

import pytest

from mirrorball.families.agreement.algebra import checked_bounds
from mirrorball.provers.coq import check_theorems
from mirrorball.support.paths import PROOFS, VECTORS
from mirrorball_ref.jka.variants import VARIANTS
from outside_data import ROOT
from subjects import analysed

SAGE = ROOT / ".venv-sage" / "bin" / "python"
needs_sage = pytest.mark.skipif(not SAGE.exists(), reason="Sage is not installed (`make sage`)")


def sage(script):
    return subprocess.check_output([SAGE, ROOT / "sage" / "run.py", script], text=True)


def test_no_top_theorem_uses_an_axiom():
    theorems = re.findall(r"^Theorem (\w+)", (PROOFS / "jka/Theorems.v").read_text(), re.M)
    output = check_theorems("jka", "From Mirrorball Require Import Theorems.\n", theorems)
    assert output.count("Closed") == len(theorems) > 0


@pytest.mark.parametrize("name", ["P04", "P06", "P05-unbound", "P06-uncommitted"])
def test_a_bound_decides_nothing_and_never_stands_beside_an_attack(name):
    analysis = analysed(name)
    assert analysis.groundwork.algebra == checked_bounds(VARIANTS[name]) != {}
    assert {analysis.verdicts[claim] for claim in analysis.groundwork.algebra} == {"unknown"}


def test_the_reference_makes_the_vectors_that_sage_made(cli):
    ours = cli("vectors", "generate", *VARIANTS).json["vectors"]
    assert ours == json.loads((VECTORS / "jka.json").read_bytes())["vectors"]
    assert cli("vectors", "check", VECTORS / "jka.json").out == "9 passed, 0 failed, 0 skipped\n"


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_a_changed_jka_vector_fails(cli, tmp_path, number):
    content = cli("vectors", "generate", "P04").json
    message = content["vectors"][0]["messages"][number - 1]
    message["ciphertext"] = message["ciphertext"][::-1]
    (tmp_path / "v.json").write_text(json.dumps(content))
    result = cli("vectors", "check", tmp_path / "v.json")
    assert result.status == 1 and f"message {number}:" in result.err


@needs_sage
@pytest.mark.parametrize("name", ["jka", "curves"])
def test_sage_still_makes_its_vectors(name):
    assert sage(f"{name}_vectors.sage") == (VECTORS / f"{name}.json").read_text()


@needs_sage
def test_the_findings_hold_in_sage():
    assert len(sage("findings.sage").splitlines()) == 6
