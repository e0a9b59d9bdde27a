"""What users stored with a release opens whole in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from mirrorball.bench import record
from mirrorball.provers import PROVERS
from mirrorball.provers.entries import Ledger, unpack


@pytest.mark.parametrize("name", ["sessions", "must-fail", "primitives"])
@pytest.mark.parametrize("target", ["reference", "host"])
def test_vectors(cli, release, name, target):
    path = release / "vectors" / f"{name}.json"
    count = len(json.loads(path.read_bytes())["vectors"])
    result = cli("vectors", "check", path, "--target", target, "--json")
    assert result.status == 0
    assert result.json["passed"] + result.json["skipped"] == count
    assert target == "host" or result.json["skipped"] == 0


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*/attacks/*.json")), ids=lambda path: path.stem
)
def test_attack_files(cli, path):
    (attack,) = cli("attack", "--rerun", path, "--json").json["attacks"]
    saved = json.loads(path.read_bytes())
    assert attack["succeeded"] and attack["claims"] == [saved["goal"]]
    assert [event["step"] for event in attack["events"]] == saved["steps"]


@pytest.mark.parametrize("prover", ["tamarin", "proverif"])
def test_ledger_entries(release, prover):
    (stored,) = Ledger(release / "ledger").entries(prover)
    written = json.loads((release / "ledger" / prover / "N.json").read_bytes())
    assert written.items() <= json.loads(stored.entry.to_json()).items()
    lemmas = stored.entry.lemmas
    assert PROVERS[prover].parse(list(lemmas), unpack(stored.archive)) == lemmas


def test_the_benchmark_record(release, tmp_path, monkeypatch):
    path = shutil.copy(release / "benchmarks.json", tmp_path / "benchmarks.json")
    monkeypatch.setattr(record, "PATH", path)
    record.record("msp430", {})
    written = json.loads((release / "benchmarks.json").read_bytes())
    assert json.loads(path.read_bytes())["targets"] == written["targets"]


def test_a_reports_manifest(cli, release, tmp_path):
    folder = shutil.copytree(release / "report", tmp_path / "report")
    assert cli("report", "K", "--target", "reference", "--out", folder).status == 0
    assert not (folder / "attacks" / "N.html").exists()
