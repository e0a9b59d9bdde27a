"""An agreement that is stronger than its paper's says so wherever a result about it is shown."""

import json
import re

import pytest

from facts import counts
from mirrorball_ref.jka.variants import STRENGTHENED
from outside_data import ROOT

WORD = "strengthened"
ATTACKED = "app1-strong-forward-secrecy"


@pytest.mark.parametrize("name", STRENGTHENED)
def test_each_of_the_four_says_so(cli, name):
    (caveat,) = cli("attack", name, ATTACKED, "--json").json["caveats"]
    assert WORD in caveat and name in caveat


@pytest.mark.parametrize(
    "command",
    [
        "analyze UM-strong",
        "analyze UM-strong --json",
        "analyze UM-strong P01 --differences --json",
        f"attack UM-strong {ATTACKED}",
        f"attack UM-strong {ATTACKED} --svg",
        "prove UM-strong --prover coq --claim no-unknown-key-share",
        "model UM-strong --prover coq",
        "model UM-strong --prover tamarin",
        "model UM-strong --prover proverif",
    ],
)
def test_a_view_says_so(cli, command):
    result = cli(*command.split())
    assert result.status == 0 and WORD in result.out


def test_a_table_and_a_requirement_say_so_beside_the_name(cli):
    result = cli("analyze", "UM-strong", "P01", "--require", "kci")
    assert f"({WORD})" in result.out.partition("responder-auth")[0]
    assert f"UM-strong ({WORD})" in result.err and f"P01 ({WORD})" not in result.err


def test_every_row_of_the_csv_says_so(cli):
    _, *rows = cli("analyze", "UM-strong", "--csv").out.splitlines()
    assert rows and all(WORD in row for row in rows)


@pytest.mark.parametrize("names", [["UM-strong"], ["UM-strong", "P01"]])
def test_latex_says_so_outside_its_comments(cli, names):
    assert WORD in re.sub("(?m)^%.*", "", cli("analyze", *names, "--latex").out)


def test_the_report_and_its_summary_say_so(cli, tmp_path):
    assert WORD in cli("report", "UM-strong", "--target", "reference", "--out", tmp_path).out
    for page in (
        "index.html",
        "comparison.html",
        "protocols/UM-strong.html",
        "attacks/UM-strong.html",
    ):
        assert f"UM-strong ({WORD})" in (tmp_path / page).read_text(), page


@pytest.mark.parametrize("name", ["UM", "UM-strong"])
def test_a_saved_attack_and_a_vector_keep_their_agreement(cli, tmp_path, name):
    saved, vectors = tmp_path / "attack.json", tmp_path / "vectors.json"
    cli("attack", name, "kci", "--save", saved)
    assert cli("attack", "--rerun", saved, "--json").json["protocol"] == name
    vectors.write_text(cli("vectors", "generate", name).out)
    assert cli("vectors", "check", vectors).status == 0


@pytest.mark.parametrize("file", ["attacks/hmqv.json", "attacks/kaliski.json", "vectors/mqv.json"])
def test_what_the_release_saved_under_a_papers_name_means_what_it_did(cli, file):
    path = ROOT / "tests/compatibility/454f2d7" / file
    if "vectors" in file:
        assert counts(cli("vectors", "check", path, "--json")) == (1, 0, 0)
    else:
        result = cli("attack", "--rerun", path, "--json").json
        assert result["attacks"][0]["succeeded"]
        assert result["protocol"] == json.loads(path.read_text())["protocol"].replace(
            "HMQV", "HMQV-strong"
        )


def test_a_typed_agreement_that_takes_the_name_does_not(cli):
    text = "UM-strong: -> E1; <- E2; D1 = s1*s2; D2 = e1*e2; key = kdf(D1, D2)"
    assert WORD not in cli("attack", text, ATTACKED).out


def test_a_prover_with_no_names_is_given_only_what_the_ledger_is_for(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert cli("prove", "--prover", "proverif").status == 3  # it gets as far as the program
    assert cli("prove", "NAXOS", "--prover", "proverif").status == 2
