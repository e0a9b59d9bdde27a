"""`attack --svg`: an attack's chart, as a file that stands alone."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from facts import mentions
from mirrorball.model.steps import DEFAULT_SEED, Execution
from mirrorball.render.html.site import captioned_picture
from mirrorball.workflows.attack import find_attacks
from subjects import protocol

SVG = "{http://www.w3.org/2000/svg}"


def words_in(svg):
    return " ".join(text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text"))


def test_a_chart_is_a_whole_svg_file_with_each_step(cli, tmp_path):
    saved = tmp_path / "attack.json"
    claim = ("KK", "payload-3-secret-leak-before-rekey", "--mode", "datagram")
    result = cli("attack", *claim, "--svg", "--save", saved)
    root = ElementTree.fromstring(result.out)
    words = words_in(result.out)
    assert (result.status, root.tag) == (0, f"{SVG}svg")
    (attack,) = cli("attack", "--rerun", saved, "--json").json["attacks"]
    leak, rekey = attack["events"][6:8]
    assert (leak["step"]["action"], rekey["step"]["action"]) == ("leak", "rekey")
    assert f"7. {leak['text']}" in words and f"8. {rekey['text']}" in words
    assert "KK (spec): payload-3-secret-leak-before-rekey" in words and "in datagram mode" in words
    assert words.endswith(f"{attack['violation']}.") and mentions(attack["violation"], "A1 3")
    assert "href" not in result.out and "mirrorball attack" in result.out.splitlines()[0]
    rerun = words_in(cli("attack", "--rerun", saved, "--svg").out)
    assert rerun.startswith(words.split("KK (spec)")[0])


def test_a_chart_says_that_its_attack_fails(cli, tmp_path):
    saved = tmp_path / "attack.json"
    cli("attack", "KK", "payload-3-no-replay", "--mode", "out-of-order", "--save", saved)
    saved.write_text(saved.read_text().replace("out-of-order", "datagram"))
    result = cli("attack", "--rerun", saved, "--svg")
    caption = words_in(result.out)
    assert (
        result.status == 1
        and "datagram mode" in caption
        and caption.endswith(Execution((), None).result)
    )


def test_a_chart_says_which_payload_the_attacker_chose(cli):
    result = cli("attack", "KK", "both-send-at-once", "--mode", "half-duplex", "--svg")
    assert re.search(r"8\. payload 4 \D*chosen", words_in(result.out))


def test_markup_stays_text_in_a_chart():
    (attack,) = find_attacks(protocol("NN"), "payload-1-source-1", DEFAULT_SEED, every_way=False)
    markup = '"><x/>&]]>'
    execution = replace(attack.execution, violation=markup)
    hostile = replace(attack, execution=execution, labels=(markup,) * len(attack.labels))
    root = ElementTree.fromstring(captioned_picture(hostile, protocol("NN")))
    assert markup in root.get("aria-label") and not list(root.iter(f"{SVG}x"))
    assert any(markup in text.text for text in root.iter(f"{SVG}text"))


@pytest.mark.parametrize(
    ("arguments", "status", "facts"),
    [
        ("attack N payload-1-source-1 --svg --json", 2, "--json --svg"),
        ("attack N --svg", 2, "--svg CLAIM"),
        ("attack N payload-1-source-1 --svg --all", 2, "--svg --all"),
        ("attack N payload-1-destination-2 --svg", 1, "no attack chart"),
    ],
)
def test_nothing_is_printed_when_there_is_nothing_to_draw(cli, arguments, status, facts):
    result = cli(*arguments.split())
    assert (result.status, result.out) == (status, "") and mentions(result.err, facts)
