"""For tests that run the command as a process of its own."""

import os
import sys
import time

import psutil

COMMAND = [sys.executable, "-c", "from mirrorball.cli import main; main()"]
# Goes before a command, so that files' permissions bind it even where the tests run as root.
WITHOUT_PRIVILEGES = [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]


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
