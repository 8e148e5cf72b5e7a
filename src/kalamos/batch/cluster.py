"""Workers of a Dask cluster. They need the same Kalamos, and no file system in common."""

import logging
import shutil
import tempfile
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, cast

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.core import CommClosedError

from kalamos.batch.needs import SHIPPED_MODELS, Need
from kalamos.batch.task import Source, Task
from kalamos.batch.workers import Outcome, Workers
from kalamos.model.threads import use_cores
from kalamos.text.errors import KalamosError
from kalamos.version import __version__

SECONDS_TO_CONNECT = 5


def _installed() -> str:
    return f"Kalamos {__version__} with the models {SHIPPED_MODELS.stamp()[:8]}"


class _Supplies(WorkerPlugin):
    """Dask gives it to each worker before any of our work, also to one that joins later or starts again."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self.contents = contents

    def setup(self, worker: Any) -> None:
        self.installed, self.folder = _installed(), Path(tempfile.mkdtemp(dir=worker.local_directory))
        for name, data in self.contents.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data)
        self.contents = {}
        # Dask gives each core a file of its own.
        use_cores(1)

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _attempt(task: Task, source: Source, run: str, installed: str) -> Outcome:
    supplies: Any = get_worker().plugins[run]
    if supplies.installed != installed:
        raise KalamosError(f"A worker has {supplies.installed}, and this is {installed}. Install the same on all.")
    return replace(task, options=task.options_with(lambda copy: Need(supplies.folder / copy.path))).attempt(source)


@contextmanager
def cluster_workers(task: Task, address: str, tell: Callable[[str], None]) -> Iterator[Workers]:
    numbers = {need: number for number, need in enumerate(task.needs)}
    contents = {f"{numbers[need]}/{name}": data for need in numbers for name, data in need.contents().items()}
    # A pure path, since one that is made for Windows cannot be read on Linux.
    copies = task.options_with(lambda need: Need(cast(Path, PurePosixPath(str(numbers[need]), need.name))))
    run, installed, sent = f"kalamos-{uuid.uuid4().hex}", _installed(), replace(task, options=copies)
    with _connected(address) as client:
        if not client.nthreads():
            tell(f"Waiting for workers. Start some with: dask worker {address}")
        if numbers:
            tell(f"Sending {', '.join(str(need.path) for need in numbers)} to the workers.")
        executor = client.get_executor(pure=False)
        try:
            _supply(client, _Supplies(contents), run)
            del contents
            yield Workers(
                lambda source: executor.submit(_attempt, sent, source, run, installed),
                lambda: 2 * max(1, sum(client.nthreads().values())),
                KilledWorker,
            )
        finally:
            with suppress(Exception):  # the scheduler may be gone
                executor.shutdown(wait=False)
                client.unregister_worker_plugin(run)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    # Dask logs a traceback for each fault that is reported here in a sentence.
    logging.disable()
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise KalamosError(
            f"No scheduler answers at {address}. Give the address that dask scheduler prints."
        ) from error
    with client:
        try:
            yield client
        except KalamosError:
            raise
        except Exception as error:  # a lost connection shows as any of several errors
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise KalamosError(f"The scheduler at {address} is gone. Start it, and run this again.") from error
            raise


def _supply(client: Any, supplies: _Supplies, run: str) -> None:
    try:
        client.register_plugin(supplies, name=run)
    except Exception as error:  # whatever was raised there
        problem = f"The cluster cannot take the work ({error}). Install the same Kalamos on the scheduler and workers."
        raise KalamosError(problem) from error
