"""Each cached result is computed again when any of its inputs changes, and only then."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from outside_data import ROOT

PACKAGE = ROOT / "scripts" / "mirrorball"
WAYS_TO_CACHE = ("cached_build", "ResultCache", "keep", "diskcache.Cache")
COPIED = (
    *("scripts/mirrorball", "reference/mirrorball_ref", "core", "proofs", "vectors/noise"),
    *("models/*/templates", "models/*.j2", "models/constructions", "models/ledger/tamarin/N.json"),
)


def sites():
    """Each function outside support/ that puts something in the cache."""
    for path in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("support/*")):
        for definition in ast.parse(path.read_bytes()).body:
            calls = (node.func for node in ast.walk(definition) if isinstance(node, ast.Call))
            if any(ast.unparse(callee).endswith(WAYS_TO_CACHE) for callee in calls):
                yield f"{path.relative_to(PACKAGE)} {definition.name}"


def copy_the_tree(folder):
    for path in (path for pattern in COPIED for path in ROOT.glob(pattern)):
        copy = folder / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)


def test_every_input_of_every_cached_result(tmp_path, empty_cache):
    copy_the_tree(tree := tmp_path / "tree")
    environment = os.environ | {"PYTHONPATH": f"{tree / 'scripts'}:{tree / 'reference'}"}
    command = [sys.executable, Path(__file__).with_name("cached_results.py")]
    found = json.loads(subprocess.check_output(command, cwd=tree, env=environment))

    assert {site for site, _ in found.values()} == set(sites()), "list it in cached_results.py"
    wrong = [
        f"{name}: {change}"
        for name, (_, trials) in found.items()
        for change, was_computed in trials.items()
        if was_computed == (change == "change nothing")
    ]
    assert wrong == []
