"""Protocol, PROVERS and TARGETS, used with only the members that the release had."""

from mirrorball.protocol import Claim, Execution, Model, Protocol, Step
from mirrorball.provers import PROVERS
from mirrorball.provers.entries import Ledger, unpack
from mirrorball.provers.interface import Finding, LemmaResult
from mirrorball.targets import TARGETS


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


def test_a_protocol():
    doors = Doors()
    assert doors.goals == {"door1": 1, "door2": 2} and doors.find_goal("door2") == 2
    assert doors.find_attack(1) is None and doors.find_attack(2).violation == "it opens"
    assert [attack.violation for attack in doors.attacks(2)] == ["it opens"]
    (model,) = doors.models("tamarin")
    assert model.text == "door1 door2" and len(model.sha256) == 64


class Installed:
    names = ("true",)

    def find(self):
        return "true"

    require = find


class Doubter:
    """It takes ProVerif's place, and accepts only what the ledger has as proved."""

    name, title, suffix, program = "proverif", "Doubter", ".pv", Installed()

    def version(self):
        return "0.1"

    def command(self, model):
        return ["true", model]

    def parse(self, lemmas, files):
        (proofs,) = [s for s in Ledger().entries(self.name, "N") if s.entry.stem == "N"]
        assert files.keys() <= unpack(proofs.archive).keys()
        undecided = LemmaResult(finding=Finding.UNDECIDED)
        return {name: proofs.entry.lemmas.get(name, undecided) for name in lemmas}


def test_a_prover(cli, monkeypatch, empty_cache):
    monkeypatch.setitem(PROVERS, "proverif", Doubter())
    result = cli("analyze", "N", "--prover", "proverif", "--require", "payload-1-destination-2")
    assert result.status == 0 and "Doubter 0.1" in result.out


class Counting:
    name = "host"
    operations = 0

    def run(self, operations):
        self.operations += len(operations)
        return TARGETS["reference"].run(operations)


def test_a_target(cli, monkeypatch, release):
    monkeypatch.setitem(TARGETS, "host", Counting())
    result = cli("vectors", "check", release / "vectors" / "must-fail.json", "--target", "host")
    assert result.status == 0 and TARGETS["host"].operations > 50
