"""A prover that is too old or that misbehaves gives one clear error, and never a verdict."""

import os
import shutil

import pytest

from facts import mentions
from mirrorball.provers.entries import Ledger
from mirrorball.provers.recording import objections_to
from outside_data import ROOT


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


@pytest.mark.parametrize("name", ["N", "P04"])
@pytest.mark.parametrize("answers_version", [False, True])
@pytest.mark.parametrize(
    "behaviour",
    [
        "exit 0",
        r"printf '\377\376\033[2J'",
        "echo 'Fatal error: out of memory'",
        "echo 'Error: Out of memory.' >&2; exit 1",
        "kill -9 $$",
        "echo 'Closed under the global context'; echo '= [true]'; echo ': list bool'",
    ],
)
def test_a_broken_coqc(cli, install, behaviour, answers_version, name):
    assert cli("analyze", name).status == 0  # so that the proofs are compiled
    real = f'[ "$1" = -print-version ] && exec {shutil.which("coqc")} "$1"\n'
    install("coqc", real + behaviour if answers_version else behaviour)
    result = cli("analyze", name)
    assert (result.status, result.out) == (1, "")
    assert "coq" in result.err and "assumption" not in result.err
    assert all(line.isprintable() for line in result.err.split("\n"))


def test_a_silent_coqc_leaves_no_library_in_the_cache(cli, install, empty_cache):
    install("coqc", '[ "$1" = -print-version ] && echo 8.99.0; exit 0')
    result = cli("analyze", "P04")
    assert result.status == 1 and not list(empty_cache.glob("builds/coq-*/"))


def test_a_crash_fails_the_report_and_is_its_first_finding(cli, install, tmp_path):
    install("proverif", '[ "$1" = -help ] && echo "Proverif 0.1. " || exit 137')
    options = ["--prover", "proverif", "--target", "reference", "--out", tmp_path / "report"]
    result = cli("report", "N", *options)
    assert result.status == 1 and "status 137" in result.err
    assert '1. <a href="#a-prover-crashed">' in (tmp_path / "report" / "index.html").read_text()


@pytest.mark.parametrize("version", ["1.6.1", "1.8.0", "1.10.0", "2.0.0"])
def test_tamarin_must_be_recent(cli, install, version):
    install("maude", "")
    install("tamarin-prover", f"echo 'Tamarin version {version}'; echo 'Maude version 3.4'")
    is_old = version in ("1.6.1", "1.8.0")
    assert ("unusable" in cli("doctor").out) == is_old
    assert (cli("prove", "N", "--prover", "tamarin").status == 3) == is_old


@pytest.mark.parametrize(
    ("maude", "revision", "message"),
    [
        ("3.2 (unsupported)", "cb62c305, branch: master", "Maude 3.2"),
        ("3.4", "cb62c305 (with uncommited changes), branch: HEAD", "MIRRORBALL_TAMARIN_PATCHES"),
        ("3.4", "UNKNOWN, branch: UNKNOWN", "MIRRORBALL_TAMARIN_PATCHES"),
    ],
)
def test_a_doubtful_tamarin_is_not_recorded(cli, install, monkeypatch, maude, revision, message):
    monkeypatch.delenv("MIRRORBALL_TAMARIN_PATCHES", raising=False)
    install("maude", "")
    banner = f"Tamarin version 1.10.0\nMaude version {maude}\nGit revision: {revision}"
    install("tamarin-prover", f"echo '{banner}'")
    result = cli("prove", "N", "--prover", "tamarin", "--record")
    assert result.status == 3 and message in result.err


def test_the_first_releases_runs_with_maude_3_2_would_not_be_recorded():
    (run,) = Ledger(ROOT / "tests/compatibility/78860de/ledger").entries("tamarin")
    (objection,) = objections_to(run)
    assert mentions(objection, "support Maude 3.2")
