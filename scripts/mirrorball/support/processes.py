"""Child processes that cannot outlive us, however we end."""

import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

# Its input is a pipe from us, which the system closes even if we are killed outright.
_WATCHER = ("/bin/sh", "-c", "read -r _; kill -s KILL 0")


@contextmanager
def child_process(
    command: Sequence[str | Path], **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """`options` are Popen's. The child, and all that it starts, ends with the block or with us."""
    quiet = subprocess.DEVNULL
    with (
        subprocess.Popen(
            _WATCHER, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
        ) as watcher,
        subprocess.Popen(command, process_group=watcher.pid, **options) as child,
    ):
        try:
            yield child
        finally:
            with suppress(ProcessLookupError):
                os.killpg(watcher.pid, signal.SIGKILL)
