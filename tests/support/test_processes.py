"""Nothing that the command starts outlives it, even when it is killed outright."""

import os
import subprocess
import sys

import psutil
import pytest

from mirrorball.provers.supervision import Limits, supervise
from processes import COMMAND, is_alive, wait_for

HANG = """#!/bin/sh
case $1 in -help) echo 'Proverif 2.05. '; exit;; -print-version) echo 8.16.1; exit;; esac
sleep 90 &
touch "$0.started"
wait
"""


@pytest.mark.parametrize(
    ("program", "arguments"),
    [
        ("proverif", "prove N --prover proverif"),
        ("coqc", "analyze N K"),
        ("adapter", "conform --pattern N --timeout 90 -- adapter"),
    ],
)
def test_a_killed_parent_leaves_nothing(tmp_path, empty_cache, program, arguments):
    (tmp_path / program).write_text(HANG)
    (tmp_path / program).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with subprocess.Popen([*COMMAND, *arguments.split()], env=environment) as command:
        wait_for((tmp_path / f"{program}.started").exists)
        descendants = psutil.Process(command.pid).children(recursive=True)
        command.kill()
    assert len(descendants) >= 3
    wait_for(lambda: not any(is_alive(each.pid) for each in descendants))


def test_supervision_needs_nothing_that_macos_lacks(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "waitid")
    command = [sys.executable, "-c", "raise SystemExit(7)"]
    usage = supervise(command, tmp_path / "output", Limits(), lambda: False)
    assert (usage.status, usage.stop) == (7, None) and usage.cpu_seconds > 0
