"""Runs of records too long to hold in memory: taken a batch at a time, or kept on disk."""

from __future__ import annotations

import pickle
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar, overload

T = TypeVar("T")

_MOST_IN_MEMORY = 1_000


def batches(things: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(things)
    while batch := list(islice(remaining, size)):
        yield batch


def spooled(things: Iterable[T]) -> Sequence[T]:
    """A tuple of a few things. Many go to a nameless temporary file, and are read as copies."""
    remaining = iter(things)
    first = tuple(islice(remaining, _MOST_IN_MEMORY + 1))
    return first if len(first) <= _MOST_IN_MEMORY else _Spool(chain(first, remaining))


class _Spool(Sequence[T]):
    def __init__(self, things: Iterable[T]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the spool)
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._bounds = array("Q", [0])
        for thing in things:
            self._bounds.append(self._bounds[-1] + self._file.write(pickle.dumps(thing)))

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __iter__(self) -> Iterator[T]:
        return map(self._read, range(len(self)))

    @overload
    def __getitem__(self, at: int) -> T: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[T]: ...
    def __getitem__(self, at: int | slice) -> T | Sequence[T]:
        places = range(len(self))[at]
        return spooled(map(self._read, places)) if isinstance(places, range) else self._read(places)

    def _read(self, at: int) -> T:
        start, end = self._bounds[at : at + 2]
        with self._lock:
            self._file.seek(start)
            stored = self._file.read(end - start)
        return pickle.loads(stored)
