"""Work spread over one process for each core."""

import os
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


def in_parallel(
    work: Callable[[ItemT], ResultT], items: Sequence[ItemT]
) -> Generator[ResultT, None, None]:
    if len(items) <= 1:
        yield from map(work, items)
        return
    # The parent alone answers an interrupt; a worker finishes its item and is sent no more.
    quiet = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(len(items), os.cpu_count() or 1), initializer=quiet)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
