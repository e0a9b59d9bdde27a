"""Runs a mutant of the Python reference behind the adapter protocol, and then its own tests."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from mirrorball.conformance.check import check_vectors
from mirrorball.targets.adapter import Adapter
from mutation import oracle
from outside_data import ROOT

IN_SESSIONS = ("dialects", "configuration", "handshake", "symmetric", "transport", "replay_window")
IN_SESSIONS += ("keys", "layout")
# Where to look first. Every other vector follows.
FUNCTIONS = {"toolbox": ("hash", "derive", "protect", "verify", "encrypt", "decrypt")}
FUNCTIONS |= dict.fromkeys(("parties", "profile"), ("jka",))


def checks(mutant, folder):
    """Yields the name of each check, and then makes it."""
    shutil.copytree(ROOT / "reference" / "mirrorball_ref", folder / "mirrorball_ref")
    shutil.copy(ROOT / "reference" / "adapter.py", folder)
    (folder / Path(mutant.path).relative_to("reference")).write_text(mutant.text)
    stem = Path(mutant.path).stem
    likely = FUNCTIONS.get(stem, (stem.replace("_", "-"),))
    calls = sorted(oracle.functions(), key=lambda pair: not pair[0].function.startswith(likely))
    yield "vectors"
    with closing(Adapter([sys.executable, folder / "adapter.py"], 60)) as adapter:
        for vector, dialect in (
            oracle.sessions() + calls if stem in IN_SESSIONS else calls + oracle.sessions()
        ):
            (result,) = check_vectors("", {1: vector}, dialect, adapter, workers=1)
            assert result.status == "passed"
    yield "tests of the interface"
    tests = [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider", "tests/reference"]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    subprocess.run(tests, cwd=ROOT, env=environment, capture_output=True, check=True)
