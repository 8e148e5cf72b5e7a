"""Runs the tasks off the event loop: in two bounded queues, so that a book holds up no short request."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from kalamos.model.threads import Mapper
from kalamos.web.answers import encoded, problem

T = TypeVar("T")
# A job is long from this many characters. A gap takes as long as the second number of them.
LONG, GAP_COST = 20_000, 200
SECONDS_IN_QUEUE = 30
SECONDS_BETWEEN_REPORTS = 0.2
_BUSY = "The server is busy with other texts. Try again when one of them is done."


def cost(text: str | bytes, *, restoring: bool = False) -> int:
    if isinstance(text, bytes):
        return LONG  # a packed file does not show its length
    return len(text) + restoring * GAP_COST * (text.count("[") + text.count("<gap"))


class Job:
    """A task's line to its client. Each method stops the task, by raising, once the client has gone."""

    def __init__(self, write: Callable[[bytes], None] | None = None) -> None:
        self.abandoned, self._write, self._reported = False, write, 0.0

    def send(self, **event: Any) -> None:
        if self.abandoned:
            raise ClientDisconnect
        if self._write:
            self._write(encoded(event) + b"\n")

    def progress(self, done: int, total: int, stage: str = "") -> None:
        if self.abandoned or time.monotonic() - self._reported > SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.send(progress={"done": done, "total": total, "stage": stage})

    def watching(self, mapper: Mapper, stage: str) -> Mapper:
        def watched(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
            listed = list(items)
            for done, result in enumerate(mapper(function, listed), 1):
                self.progress(done, len(listed), stage)
                yield result

        return watched


class _Lane:
    def __init__(self, running: int, waiting: int) -> None:
        self._pool, self._room = ThreadPoolExecutor(running), BoundedSemaphore(running + waiting)

    def submit(self, task: Callable[[Job], T], job: Job) -> Future[T]:
        if not self._room.acquire(blocking=False):
            raise HTTPException(503, _BUSY)
        future = self._pool.submit(task, job)
        future.add_done_callback(lambda _: self._room.release())
        return future


class Jobs:
    def __init__(self) -> None:
        self._short, self._long = _Lane(running=4, waiting=28), _Lane(running=2, waiting=2)

    async def run(self, receive: Receive, size: int, task: Callable[[Job], T], job: Job) -> T:
        future = (self._short if size < LONG else self._long).submit(task, job)
        result, gone = asyncio.wrap_future(future), asyncio.ensure_future(_disconnect(receive))
        either: list[asyncio.Future[Any]] = [result, gone]
        try:
            if not (await asyncio.wait(either, timeout=SECONDS_IN_QUEUE, return_when=asyncio.FIRST_COMPLETED))[0]:
                if future.cancel():
                    raise HTTPException(503, _BUSY)
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise ClientDisconnect
            return result.result()
        finally:
            job.abandoned = True
            result.cancel()
            gone.cancel()


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def run(request: Request, size: int, task: Callable[[Job], T]) -> Awaitable[T]:
    jobs: Jobs = request.app.state.jobs
    return jobs.run(request.receive, size, task, Job())


class Stream(Response):
    """A line of JSON for each event of a task, and lastly its `result` or its `problem`."""

    media_type = "application/x-ndjson"

    def __init__(self, size: int, task: Callable[[Job], Any]) -> None:
        super().__init__()
        self._size, self._task, self._started = size, task, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop = asyncio.get_running_loop()

        async def write(line: bytes) -> None:
            if not self._started:
                self._started = True
                headers = [(b"content-type", b"application/x-ndjson")]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
            await send({"type": "http.response.body", "body": line, "more_body": bool(line)})

        job = Job(lambda line: asyncio.run_coroutine_threadsafe(write(line), loop).result(SECONDS_IN_QUEUE))
        try:
            await scope["app"].state.jobs.run(receive, self._size, lambda job: job.send(result=self._task(job)), job)
        except ClientDisconnect:
            raise
        except Exception as error:  # the status has gone out, so the error has to be an event
            if not self._started:
                raise
            await write(encoded({"problem": problem(error)[0]}) + b"\n")
        await write(b"")
