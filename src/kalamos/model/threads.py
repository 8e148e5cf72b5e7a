"""What the tasks share to run windows side by side, and to say how far they are."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
Progress = Callable[[int, int], None]
MOST_THREADS = 4
_allowed: int | None = None


def cores() -> int:
    """Those that this process may use, which on a shared machine are not all."""
    return _allowed or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def use_cores(count: int | None) -> None:
    """A process that works beside others takes only its share."""
    global _allowed
    _allowed = count


@contextmanager
def thread_pool(most: int = MOST_THREADS) -> Iterator[ThreadPoolExecutor]:
    """After an error or Ctrl+C, the work that is still waiting is dropped."""
    pool = ThreadPoolExecutor(min(most, cores()))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
