"""The threads of one fit or prediction."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADED_CELLS = 40_000
"""A job of fewer rows x columns runs on one thread: it would be over before others started."""


def thread_count(n_jobs: int | None) -> int:
    """What `n_jobs` asks for; negative values count back from the cores that may be used."""
    if n_jobs is None or n_jobs > 0:
        return n_jobs or 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    allowed = cores or 1
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if limit.isdecimal() and int(limit) > 0:
        allowed = min(allowed, int(limit))
    return max(allowed + 1 + n_jobs, 1)


class Workers:
    """A pool that lives for one job, so that forks and concurrent jobs never share threads.

    The thread that made it only waits, and so takes Ctrl-C at once.
    """

    def __init__(self, n_jobs: int | None, cells: int) -> None:
        self.count = thread_count(n_jobs) if cells >= _THREADED_CELLS else 1
        self._pool = ThreadPoolExecutor(self.count, "cleartree") if self.count > 1 else None
        self._owner = threading.get_ident()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def checkpoint(self) -> None:
        """Raise `CancelledError` if the pool has been closed, as after an error or Ctrl-C."""
        if self._closed:
            raise CancelledError

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """`function` of each item. Called from a worker, it borrows whichever others are idle."""
        results: list[Any] = [None] * len(items)
        places = iter(range(len(items)))

        def work() -> None:
            for place in places:
                self.checkpoint()
                results[place] = function(items[place])

        if not self._pool or len(items) < 2:
            work()
            return results
        joins_in = threading.get_ident() != self._owner
        helpers = [self._pool.submit(work) for _ in range(min(self.count, len(items)) - joins_in)]
        if joins_in:
            work()
        for helper in helpers:
            if not (joins_in and helper.cancel()):
                helper.result()
        return results

    def drain(self, function: Callable[[Item], Iterable[Item]], *first: Item) -> None:
        """Call `function` on the first items, and on every item that any of those calls returns."""
        # The newest item goes first, so that few wait at a time.
        pool, waiting = self._pool, [*first]
        if not pool or threading.get_ident() != self._owner:
            while waiting:
                self.checkpoint()
                waiting.extend(function(waiting.pop()))
            return
        started: SimpleQueue[Future[None]] = SimpleQueue()

        def work() -> None:
            for later in function(waiting.pop()):
                waiting.append(later)
                started.put(pool.submit(work))

        for _ in first:
            started.put(pool.submit(work))
        while not started.empty():
            started.get().result()


ALONE = Workers(1, 0)
"""Does every job on the calling thread."""
