"""Runs a prover under limits, and leaves none of its processes behind."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Limits:
    seconds: float = 1800
    megabytes: int = 4000


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    megabytes: int
    failure: str | None


def supervise(
    command: Sequence[str], output: Path, limits: Limits, is_cancelled: Callable[[], bool]
) -> Usage:
    # Tamarin prints mathematical symbols, and dies in any other locale.
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    with output.open("wb") as sink:
        child = subprocess.Popen(
            command,
            cwd=output.parent,
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=subprocess.STDOUT,
            env=environment,
            start_new_session=True,
        )
    deadline = time.monotonic() + limits.seconds
    helpers: dict[int, float] = {}  # the CPU time of Maude, which Tamarin does not wait for
    peak, failure = 0, None
    try:
        while not failure and not os.waitid(
            os.P_PID, child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT
        ):
            peak = max(peak, _sample(child.pid, helpers))
            if peak > limits.megabytes:
                failure = f"stopped at the memory limit of {limits.megabytes} MB"
            elif time.monotonic() > deadline:
                failure = f"stopped at the time limit of {limits.seconds:g} s"
            elif is_cancelled():
                failure = "interrupted"
            else:
                time.sleep(_POLL_SECONDS)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode and not failure:
        failure = f"exited with status {child.returncode}"
    seconds = usage.ru_utime + usage.ru_stime + sum(helpers.values())
    return Usage(round(seconds, 2), peak, failure)


def _sample(pid: int, helpers: dict[int, float]) -> int:
    """Note the helpers' CPU time, and return the megabytes in use."""
    resident = 0
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        resident = parent.memory_info().rss
        for helper in parent.children(recursive=True):
            resident += helper.memory_info().rss
            helpers[helper.pid] = sum(helper.cpu_times()[:2])
    return resident // 2**20
