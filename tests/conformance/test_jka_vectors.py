import json

import pytest

from mirrorball.support.paths import VECTORS
from mirrorball_ref.jka.variants import VARIANTS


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


@pytest.mark.parametrize("name", ["P02", "Mine"])
def test_a_typed_copy_has_the_must_fail_vectors_of_its_variant(cli, name):
    copy = "; ".join([f"{name}:", *VARIANTS["P02"].text.splitlines()])
    typed, named = (cli("vectors", "generate", each, "--must-fail") for each in (copy, "P02"))
    assert typed.json == named.json and typed.json["vectors"]


def test_must_fail_vectors_that_any_target_would_pass_are_refused(cli):
    assert cli("vectors", "generate", "HMQV", "--must-fail").status == 2
