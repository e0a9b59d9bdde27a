"""An agreement that is stronger than its paper's says so wherever a result about it is shown."""

import re

import pytest

from mirrorball_ref.jka.variants import AGREEMENTS, VARIANTS

WORD = "strengthened"
ATTACKED = "app1-strong-forward-secrecy"


@pytest.mark.parametrize("name", ["HMQV", "MQV", "UM", "MTI-A0"])
def test_each_of_the_four_says_so(cli, name):
    assert set(AGREEMENTS) - set(VARIANTS) == {"HMQV", "MQV", "UM", "MTI-A0"}
    (caveat,) = cli("attack", name, ATTACKED, "--json").json["caveats"]
    assert WORD in caveat and name in caveat


@pytest.mark.parametrize(
    "command",
    [
        "analyze UM",
        "analyze UM --json",
        "analyze UM P01 --differences --json",
        f"attack UM {ATTACKED}",
        f"attack UM {ATTACKED} --svg",
        "prove UM --prover coq --claim no-unknown-key-share",
        "model UM --prover coq",
        "model UM --prover tamarin",
        "model UM --prover proverif",
    ],
)
def test_a_view_says_so(cli, command):
    result = cli(*command.split())
    assert result.status == 0 and WORD in result.out


def test_a_table_and_a_requirement_say_so_beside_the_name(cli):
    result = cli("analyze", "UM", "P01", "--require", "kci")
    assert f"({WORD})" in result.out.partition("responder-auth")[0]
    assert f"UM ({WORD})" in result.err and f"P01 ({WORD})" not in result.err


def test_every_row_of_the_csv_says_so(cli):
    _, *rows = cli("analyze", "UM", "--csv").out.splitlines()
    assert rows and all(WORD in row for row in rows)


@pytest.mark.parametrize("names", [["UM"], ["UM", "P01"]])
def test_latex_says_so_outside_its_comments(cli, names):
    assert WORD in re.sub("(?m)^%.*", "", cli("analyze", *names, "--latex").out)


def test_the_report_and_its_summary_say_so(cli, tmp_path):
    assert WORD in cli("report", "UM", "--target", "reference", "--out", tmp_path).out
    for page in ("index.html", "comparison.html", "protocols/UM.html", "attacks/UM.html"):
        assert f"UM ({WORD})" in (tmp_path / page).read_text(), page


def test_a_typed_agreement_that_takes_the_name_does_not(cli):
    text = "UM: -> E1; <- E2; D1 = s1*s2; D2 = e1*e2; key = kdf(D1, D2)"
    assert WORD not in cli("attack", text, ATTACKED).out
