"""The runner, with a stand-in for ProVerif that replays its recorded output or misbehaves."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from mirrorball.families.noise.claims import BREAK_CLAIMS
from mirrorball.provers.entries import Ledger, load, unpack
from mirrorball.provers.interface import OUTPUT
from outside_data import ROOT
from processes import COMMAND, wait_for

PROVE = ["prove", "N", "--prover", "proverif"]
HANG = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(90)', here]).wait()"


@pytest.fixture
def stand_in(tmp_path, only_programs, empty_cache):
    folder = only_programs()
    for stored in Ledger().entries("proverif", "N"):
        if stored.entry.dialect != "spec":
            continue
        (folder / str(stored.entry.is_attack_search)).write_text(unpack(stored.archive)[OUTPUT])

    def install(before="", version="2.05"):
        (folder / "proverif").write_text(
            f"#!{sys.executable}\n"
            "import os, pathlib, subprocess, sys, time\n"
            "if '-help' in sys.argv:\n"
            f"    print('Proverif {version}. Stand-in'); sys.exit()\n"
            "here = pathlib.Path(__file__).parent\n"
            "with open(here / 'calls', 'a') as calls: print(os.getpid(), file=calls)\n"
            "search = '_fails' in open('model.pv').read()\n"
            f"{before}\n"
            "print((here / str(search)).read_text())\n"
        )
        (folder / "proverif").chmod(0o755)
        (folder / "calls").write_text("")
        return lambda: list(map(int, (folder / "calls").read_text().split()))

    return install


def survivors(folder):
    """The stand-ins, and the children that they started, all of which name this folder."""
    processes = psutil.process_iter(["cmdline"])
    return [p for p in processes if str(folder) in " ".join(p.info["cmdline"] or [])]


def test_the_cache_is_keyed_by_model_and_version(cli, stand_in):
    calls = stand_in()
    assert cli(*PROVE).status == 0
    assert "cached" in cli(*PROVE).out and len(calls()) == 2
    evidence = cli("analyze", "N", "--prover", "proverif", "--json").json[0]["claims"][3][
        "evidence"
    ]
    assert [(e["kind"], e["recorded"], e["cached"]) for e in evidence] == [
        ("proverif", False, True)
    ]
    assert cli(*PROVE, "--no-cache").status == 0 and len(calls()) == 4
    calls = stand_in(version="2.06")
    assert cli(*PROVE).status == 0 and len(calls()) == 2


def test_a_damaged_cache_is_run_again(cli, stand_in, empty_cache):
    calls = stand_in()
    assert cli(*PROVE).status == 0
    for path in filter(Path.is_file, empty_cache.rglob("*")):
        path.write_bytes(path.read_bytes()[:100])
    assert cli(*PROVE).status == 0 and len(calls()) == 4


@pytest.mark.parametrize(
    ("behaviour", "option", "reason", "status"),
    [
        (HANG, ["--timeout", 1], "time limit of 1 s", 0),
        ("hoard = b'x' * 2**28; time.sleep(90)", ["--memory", 100], "memory limit of 100 MB", 0),
        ("print('Warning: odd')", [], "ProVerif says", 0),
        ("print((here / str(search)).read_text(), flush=True); os.abort()", [], "status -6", 1),
        ("sys.exit(137)", [], "status 137", 1),
        ("print('rubbish'); sys.exit()", [], "no summary", 1),
        ("os.write(1, bytes(range(256))); sys.exit()", [], "no summary", 1),
    ],
)
def test_a_bad_run_proves_nothing_and_a_crash_is_an_error(
    cli, stand_in, tmp_path, behaviour, option, reason, status
):
    stand_in(behaviour)
    result = cli("analyze", "N", "--prover", "proverif", *option)
    assert reason in result.out and " 0 hold" in result.out
    assert result.status == status and (reason in result.err) == bool(status)
    wait_for(lambda: not survivors(tmp_path))
    stand_in()
    assert "cached" not in cli(*PROVE).out


def test_a_model_that_cannot_run_proves_nothing(cli, stand_in):
    stand_in("print((here / str(search)).read_text().replace('is false', 'is true')); sys.exit()")
    result = cli(*PROVE)
    assert result.status == 1 and "no honest run" in result.err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_child_and_the_next_run_resumes(
    cli, stand_in, tmp_path, empty_cache, stop
):
    calls = stand_in(f"if not search and not (here / 'resumed').exists(): {HANG}")
    run = subprocess.Popen(
        [*COMMAND, *PROVE],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: len(calls()) == 2 and list(empty_cache.glob("prover-runs/*.json")))
    run.send_signal(stop)
    assert run.communicate(timeout=60)[1].strip() == b"mirrorball: interrupted"
    wait_for(lambda: not survivors(tmp_path))
    (tmp_path / "bin" / "resumed").touch()
    assert cli(*PROVE).status == 0 and len(calls()) == 3


def test_two_writers_leave_a_whole_ledger(tmp_path):
    ledger, entries = Ledger(tmp_path), list(Ledger().entries("tamarin", "NK"))

    def write_and_read(stored):
        ledger.record(stored)
        return [(each.entry, bool(unpack(each.archive))) for each in ledger.entries("tamarin")]

    with ThreadPoolExecutor(8) as pool:
        seen = [pair for pairs in pool.map(write_and_read, entries * 20) for pair in pairs]
    assert seen and all(pair in [(s.entry, True) for s in entries] for pair in seen)


def test_two_runs_at_once(stand_in, empty_cache):
    stand_in()
    runs = [subprocess.Popen([*COMMAND, *PROVE], cwd=ROOT, stdout=subprocess.DEVNULL) for _ in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    assert [load(path).entry.failure for path in empty_cache.glob("prover-runs/*.json")] == [
        None
    ] * 2


def test_the_same_jobs_run_on_a_dask_cluster(cli, stand_in):
    from distributed import LocalCluster

    calls = stand_in()
    settings = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1"}
    with LocalCluster(**settings, dashboard_address=None) as cluster:
        os.environ["PATH"] = ""  # so that only the workers have the prover
        options = ("--prover", "proverif", "--scheduler", cluster.scheduler_address, "--json")
        result = cli("analyze", "N", *options)
    assert result.status == 0 and len(calls()) == 2
    for claim in (
        each for each in result.json[0]["claims"] if not each["id"].endswith(BREAK_CLAIMS)
    ):
        (item,) = [item for item in claim["evidence"] if item["kind"] == "proverif"]
        assert claim["verdict"] != "unknown" and not (item["recorded"] or item["cached"])
