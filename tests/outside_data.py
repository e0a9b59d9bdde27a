"""Data from other projects, kept beside the checkout and not in it."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def outside_path(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the outside data in ../shared/data is absent")
    return path


def outside_json(name):
    return json.loads(outside_path(name).read_bytes())


def noise_entry(name):
    return next(p for p in outside_json("noise-rev34.json")["patterns"] if p["name"] == name)
