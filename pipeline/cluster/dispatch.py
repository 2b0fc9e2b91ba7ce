"""Spreads a stream over a cluster in batches, and keeps its order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Generic, TypeVar

from pipeline.cluster.connection import Cluster, WorkersDied
from pipeline.errors import TextbookQAError
from pipeline.words import Words

T = TypeVar("T")
R = TypeVar("R")

# A larger batch costs the driver less, and loses more when it is killed.
_LARGEST_BATCH = 16
_BATCHES_A_THREAD = 4
_MOST_FATAL_IN_A_ROW = 3


@dataclass(frozen=True, slots=True)
class Dispatch(Generic[T, R]):
    cluster: Cluster
    work: Callable[[list[T]], list[R]]
    """Is pickled, and called by the workers."""
    keep: Callable[[list[T], list[R]], None]
    """Is given each batch as it is finished, in any order."""

    def results(self, things: Iterable[T], count: int) -> Iterator[tuple[T, R | None]]:
        """Each of the `count` things with its result, or None if it kills whoever works on it."""
        fatal = 0
        for thing, result in self._in_order(iter(things), count):
            fatal = fatal + 1 if result is None else 0
            if fatal == _MOST_FATAL_IN_A_ROW:
                raise TextbookQAError(
                    Words("The workers keep dying.", "工作程序不斷異常結束。"),
                    remedy=Words(
                        "They may lack memory: run fewer of them on each machine.",
                        "可能是記憶體不足，請減少每部電腦上的工作程序。",
                        ("workers",),
                    ),
                )
            yield thing, result

    def _in_order(self, things: Iterator[T], left: int) -> Iterator[tuple[T, R | None]]:
        sent: deque[tuple[list[T], Future[list[R]]]] = deque()
        while left or sent:
            window = _BATCHES_A_THREAD * max(self.cluster.threads, 1)
            while left and len(sent) < window:
                # Batches shrink towards the end, so that the workers finish together.
                size = min(max(left // window, 1), _LARGEST_BATCH)
                batch, left = list(islice(things, size)), left - size
                sent.append((batch, self._submit(batch)))
            batch, future = sent.popleft()
            results: Iterable[R | None]
            try:
                results = self.cluster.result(future)
            except WorkersDied:
                # Dask blames all that a dead worker held. Alone, only the culprit fails.
                for _, other in sent:
                    with suppress(WorkersDied):
                        self.cluster.result(other)
                results = map(self._alone, batch)
            yield from zip(batch, results, strict=True)

    def _alone(self, thing: T) -> R | None:
        with suppress(WorkersDied):
            return self.cluster.result(self._submit([thing]))[0]
        return None

    def _submit(self, batch: list[T]) -> Future[list[R]]:
        return self.cluster.submit(partial(self.work, batch), partial(self.keep, batch))
