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


def noise_grades(name):
    """The printed rows, misprints corrected, then the transport rows that Noise leaves out."""
    entry = noise_entry(name)
    rows = [(row["source"], row["destination"]) for row in entry["grades"]]
    rows += [(a["source"], a["destination"]) for a in entry.get("anomalies", []) if "source" in a]
    if entry["kind"] == "one-way":
        return rows * 2
    while len(rows) < len(entry["messages"]) + 2:
        rows.append(rows[-2])  # unlisted: as the same party's previous payload
    return rows
