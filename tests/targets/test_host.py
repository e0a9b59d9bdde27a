"""Where the x86-64 assembly cannot run, every command that would have run it says so."""

import os
import shutil
import subprocess

import pytest

from mirrorball.support.paths import VECTORS
from mirrorball.targets.toolchain import host_note
from processes import COMMAND


@pytest.mark.skipif(bool(host_note()), reason="this machine has no ADX to take away")
@pytest.mark.parametrize(
    "arguments",
    [
        ["doctor"],
        ["vectors", "check", VECTORS / "jka.json", "--target", "host"],
        ["bench", "--target", "host", "xoodoo"],
        ["report", "N", "--target", "host"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_processor_without_adx(tmp_path, arguments):
    (tmp_path / "cc").write_text(f'#!/bin/sh\nexec {shutil.which("cc")} "$@" -mno-adx\n')
    (tmp_path / "cc").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    out = subprocess.check_output([*COMMAND, *arguments], cwd=tmp_path, env=environment, text=True)
    assert any("x86-64" in line and "ADX" in line for line in out.splitlines())
