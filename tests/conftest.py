import os
import shutil
import signal
from dataclasses import dataclass
from json import loads

import pytest
from hypothesis import settings

from mirrorball.cli import main
from mirrorball.provers import PROVERS, optional_provers
from mirrorball.support.programs import CC
from mirrorball.targets.toolchain import firmware, host_batch_note, host_batch_obstacle, host_note
from outside_data import ROOT
from published_report import published, site  # noqa: F401 (fixtures)

os.environ["MIRRORBALL_CACHE"] = str(ROOT / "build" / "test-cache")
os.environ["COLUMNS"] = "160"  # readline would hand pytest's workers a width of 80

# Seeded, and with no deadline: a loaded machine must not fail a test.
settings.register_profile("suite", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("suite")


def pytest_runtest_setup(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if parameters.get("is_portable") is False and host_note():
        pytest.skip(host_note())
    for mark in item.iter_markers("needs"):
        prover = PROVERS[mark.args[0]]
        if not prover.program.find():
            pytest.skip(f"{prover.title} is not installed")


def pytest_terminal_summary(terminalreporter):
    if note := host_note():
        terminalreporter.write_line(f"{note}.")
    elif CC.find() and host_batch_obstacle():
        terminalreporter.write_line(f"{host_batch_note()}.")
    for prover in map(PROVERS.get, optional_provers()):
        live = "a sample was also run" if prover.program.find() else "it is absent, so none was run"
        terminalreporter.write_line(f"{prover.title}'s results are recorded in the ledger; {live}.")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the command in this process. An exception that escapes fails the test."""

    def run(*arguments):
        try:
            main(list(map(str, arguments)))
            status = 0
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.fixture
def only_programs(tmp_path, monkeypatch):
    """Leaves only the named programs on PATH, and returns the folder that holds them."""

    def restrict(*names):
        folder = tmp_path / "bin"
        folder.mkdir()
        for name in names:
            (folder / name).symlink_to(shutil.which(name))
        monkeypatch.setenv("PATH", str(folder))
        firmware.cache_clear()  # an image that an earlier test linked would need no compiler
        return folder

    return restrict


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MIRRORBALL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
