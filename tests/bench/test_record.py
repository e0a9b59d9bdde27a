"""The benchmark record of a release opens whole."""

import json
import shutil
from pathlib import Path

from mirrorball.bench import record
from mirrorball.targets.chip import TimingRules

STORED = Path(__file__).parents[1] / "compatibility" / "454f2d7" / "benchmarks.json"


def test_version_1_gives_its_strict_cycles_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(record, "PATH", shutil.copy(STORED, tmp_path / "benchmarks.json"))
    for _ in ("as it was stored", "as it is written again"):
        assert record.recorded()["cortex-m4"]["x25519"] == record.Figures(
            cycles=465_287, flash=4_844, ram=512
        )
        assert record.recorded(TimingRules.CLASSIC)["msp430"]["x25519"].cycles == 7_763_084
        assert record.recorded_counts()["cortex-a8"]["x25519"].instructions == 341_740
        record.record("msp430", {})
    written = json.loads(record.PATH.read_bytes())
    assert written["format_version"] == 2
    assert written["timings"]["lenient"]["cortex-m4"]["x25519"] == 458_727
