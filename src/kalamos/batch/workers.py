"""Hands sources to workers, a few at a time, and collects what comes of them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import TypeVar

from kalamos.batch.task import Failure, Result, Source

Key = TypeVar("Key")
Outcome = Result | Failure
DIED = Failure("Its worker died, perhaps for lack of memory. Split the file, or give fewer --jobs.")


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Source], Future[Outcome]]
    room: Callable[[], int]
    """How many sources may be on their way. On a cluster it changes as workers come and go."""
    death: type[Exception] | tuple[()] = ()
    """What a future raises if a worker died."""


def outcomes(workers: Workers, sources: Iterable[tuple[Key, Source | Failure]]) -> Iterator[tuple[Key, Outcome]]:
    """In the order in which they are done. A source is read only when a worker will soon be free for it."""
    waiting, running = iter(sources), dict[Future[Outcome], tuple[Key, Source]]()
    # A death takes other work with it. Each of those sources is tried again alone, to find the one that caused it.
    suspects, alone = deque[tuple[Key, Source]](), None
    while True:
        if suspects and not running:
            alone = workers.submit(suspects[0][1])
            running[alone] = suspects[0]
        room = 0 if suspects else workers.room()
        while len(running) < room and (item := next(waiting, None)):
            key, source = item
            if isinstance(source, Failure):
                yield key, source
            else:
                running[workers.submit(source)] = key, source
        if not running:
            return
        # Without a time limit, Windows would not notice Ctrl+C.
        for future in wait(running, 1, FIRST_COMPLETED).done:
            key, source = running.pop(future)
            if future is alone:
                suspects.popleft()
            try:
                outcome = future.result()
            except workers.death:
                if future is not alone:
                    suspects.append((key, source))
                    continue
                outcome = DIED
            yield key, outcome
