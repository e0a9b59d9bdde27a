"""For tests that run the command as a process of its own."""

import sys
import time

import psutil

COMMAND = [sys.executable, "-c", "from mirrorball.cli import main; main()"]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
