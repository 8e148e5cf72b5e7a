"""Workers on this computer."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection

from kalamos.batch.task import Source, Task
from kalamos.batch.workers import Outcome, Workers
from kalamos.model.threads import use_cores

# Windows cannot wait for more.
MOST_WORKERS = 60
_NUMPY_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@contextmanager
def local_workers(task: Task, cores: int, sources: int) -> Iterator[Workers]:
    """A process with one thread for each core. With fewer sources than cores, each has several threads."""
    count = min(cores, sources, MOST_WORKERS)
    if count == 1:

        def at_once(source: Source) -> Future[Outcome]:
            (future := Future[Outcome]()).set_result(task.attempt(source))
            return future

        yield Workers(at_once, lambda: 1)
        return
    pool = _Pool(task, count, cores // count)
    try:
        yield Workers(pool.submit, lambda: 2 * count, BrokenProcessPool)
    finally:
        pool.close()


class _Pool:
    """Starts when there is work, and again after a death."""

    def __init__(self, task: Task, count: int, cores_each: int) -> None:
        self._task, self._count, self._cores_each = task, count, cores_each
        self._executor: ProcessPoolExecutor | None = None

    def submit(self, source: Source) -> Future[Outcome]:
        try:
            return (self._executor or self._start()).submit(self._task.attempt, source)
        except BrokenProcessPool:
            self.close()
            return self._start().submit(self._task.attempt, source)

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        theirs, self._lifeline = context.Pipe(duplex=False)
        os.environ.update(dict.fromkeys(_NUMPY_THREADS, "1"))
        self._executor = ProcessPoolExecutor(self._count, context, _prepare, (theirs, self._cores_each))
        # Ctrl+C reaches the workers too. They inherit this, and so are deaf to it even while they start.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(self._count):
                self._executor.submit(int)
        finally:
            signal.signal(signal.SIGINT, handler)
        return self._executor

    def close(self) -> None:
        if self._executor:
            self._lifeline.close()
            self._executor.shutdown(cancel_futures=True)
            self._executor = None


def _prepare(lifeline: Connection, cores: int) -> None:
    def watch() -> None:
        """A worker ends, even in mid-file, as soon as the run does or is killed."""
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    use_cores(cores)
