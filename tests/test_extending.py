"""A new prover, target or family is one class, listed in one place."""

import re
import sys
from pathlib import Path

import pytest

from facts import counts, line_with
from mirrorball.model.claims import Claim
from mirrorball.model.prover_model import Model
from mirrorball.model.results import LemmaResult, LemmaStatus
from mirrorball.model.steps import Execution, Step
from mirrorball.protocol import Protocol
from mirrorball.provers import PROVERS
from mirrorball.provers.interface import OUTPUT, Language
from mirrorball.support.programs import Program
from mirrorball.targets import TARGETS

TEMPLATE = """# A toy model.
%% for name in selected
lemma {{ name }};
%% endfor
"""


class ToyProver:
    """It prints its model back, and takes that as a proof of what it was told to accept."""

    name, title, suffix = "toy", "Toy", ".toy"
    program = Program((sys.executable,), "toy proofs", "Python")

    def __init__(self, templates):
        (templates / "pattern.j2").write_text(TEMPLATE)
        self.language = Language(templates, re.compile("#.*"), re.compile(r"lemma (\w+);"))
        self.accepts = re.compile("sanity|m1_secrecy")

    def version(self):
        return "0.1"

    def command(self, model):
        return [sys.executable, "-c", f"print(open({model!r}).read())"]

    def parse(self, lemmas, files):
        proved = set(filter(self.accepts.fullmatch, self.language.lemma.findall(files[OUTPUT])))
        statuses = {True: LemmaStatus.PROVED, False: LemmaStatus.UNDECIDED}
        return {name: LemmaResult(finding=statuses[name in proved]) for name in lemmas}


class ToyTarget:
    name = "toy"

    def run(self, operations):
        return TARGETS["reference"].run(operations)


@pytest.fixture(autouse=True)
def toys(tmp_path_factory, monkeypatch):
    monkeypatch.setitem(PROVERS, "toy", ToyProver(tmp_path_factory.mktemp("templates")))
    monkeypatch.setitem(TARGETS, "toy", ToyTarget())


def test_analyze_uses_the_prover(cli):
    (result,) = cli("analyze", "N", "--prover", "toy", "--no-cache", "--json").json
    held = {c["id"]: c["evidence"] for c in result["claims"] if c["verdict"] == "holds"}
    assert list(held) == ["payload-1-destination-2"]
    assert [(e["kind"], e["version"]) for e in held["payload-1-destination-2"]] == [("toy", "0.1")]
    assert line_with(cli("analyze", "N", "--prover", "toy").out, "Toy 0.1: 1 claim")
    assert "lemma sanity;" in cli("model", "N", "--prover", "toy").out
    assert "toy proofs" in cli("doctor").out


def test_the_evidence_rule_binds_it_too(cli):
    PROVERS["toy"].accepts = re.compile(".*")
    result = cli("analyze", "N", "--prover", "toy", "--no-cache")
    assert result.status == 1 and re.search("proved.* toy .*refuted.* attack", result.err)


def test_it_needs_no_template_for_a_family_that_it_leaves_alone(cli):
    assert cli("analyze", "P04", "--require", "kci").status == 0


def test_vectors_check_uses_the_target(cli):
    path = Path(cli("path", "vectors").out.strip()) / "disco" / "lite.json"
    result = cli("vectors", "check", path, "--target", "toy", "--pattern", "N", "--json")
    assert (result.status, counts(result)) == (0, (5, 0, 0))


def test_the_report_shows_both(cli, tmp_path):
    options = ["--prover", "toy", "--target", "toy", "--no-cache", "--out", tmp_path]
    result = cli("report", "N", *options)
    assert result.status == 0 and re.search(r"Vectors on toy: \d+ passed, 0 failed", result.out)
    page = (tmp_path / "protocols" / "N.html").read_text()
    assert "<h3>Toy 0.1 <small>fresh" in page and "<pre>lemma m1_secrecy;</pre>" in page
    assert (tmp_path / "models" / "N.toy").read_text().startswith("# A toy model.")
    assert "<h3>toy</h3>" in (tmp_path / "implementations.html").read_text()


class Doors(Protocol[int]):
    """Goal n says that door n stays shut. Only the odd ones are locked."""

    def __init__(self):
        self.name, self.dialect_name = "Doors", None
        self.claims = [Claim("shut", "Both doors stay shut.", (1, 2))]

    def goal_name(self, goal):
        return f"door{goal}"

    def describe(self, goal):
        return f"door {goal} stays shut"

    def implies(self, stronger, weaker):
        return stronger == weaker

    def models(self, prover):
        return [Model(prover, tuple(self.goals), " ".join)]

    def plans(self, goal):
        yield [Step(action="forge", session="A1", message=goal)]

    def execute(self, goal, steps, seed=b""):
        return Execution((), None if goal % 2 else "it opens")


def test_a_family_needs_only_the_abstract_methods():
    doors = Doors()
    assert doors.goals == {"door1": 1, "door2": 2} and doors.find_goal("door2") == 2
    assert doors.find_attack(1) is None and doors.find_attack(2).violation == "it opens"
    assert [attack.violation for attack in doors.attacks(2)] == ["it opens"]
    (model,) = doors.models("tamarin")
    assert model.text == "door1 door2" and len(model.sha256) == 64
