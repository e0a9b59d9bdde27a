"""Work spread over one process for each core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


def _follow_parent() -> None:
    # The parent alone answers an interrupt; a worker finishes its item and is sent no more.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def in_parallel(
    work: Callable[[ItemT], ResultT], items: Sequence[ItemT]
) -> Generator[ResultT, None, None]:
    if len(items) <= 1:
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(min(len(items), os.cpu_count() or 1), initializer=_follow_parent)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
