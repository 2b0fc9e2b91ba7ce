"""Shares work among the cores, and keeps its order."""

from __future__ import annotations

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Protocol, TypeVar

from pipeline.errors import TextbookQAError
from pipeline.words import Words

T = TypeVar("T")
R = TypeVar("R")

# One process writes what the workers make. More of them would only wait for it, and take memory.
_MOST_WORKERS = 8
_TASKS_A_WORKER = 4


class Map(Protocol):
    def __call__(self, function: Callable[[T], R], tasks: Iterable[T], /) -> Iterator[R]: ...


@contextmanager
def on_every_core() -> Iterator[Map]:
    """A `map` that reads only a few tasks ahead."""
    # The standard pool would fork the JVM, which hangs, or run the user's own script again.
    import loky

    workers = min(loky.cpu_count(), _MOST_WORKERS)
    lifeline, our_end = Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(lifeline,))

    def ordered(function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        pending: deque[Future[R]] = deque()
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > workers * _TASKS_A_WORKER:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)

    try:
        with lifeline, our_end, pool:
            yield ordered
    except BrokenExecutor:
        raise TextbookQAError(
            Words(
                "A worker process was ended, perhaps for lack of memory.",
                "有個工作程序被終止了，可能是記憶體不足。",
            ),
            remedy=Words(
                "Try again; LOKY_MAX_CPU_COUNT=1 uses the least memory.",
                "請再試一次；設定 LOKY_MAX_CPU_COUNT=1 時用的記憶體最少。",
            ),
        ) from None


def _follow_parent(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
