"""How long work tells a front end where it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from pipeline.words import Words

T = TypeVar("T")

Status = Callable[[Words], None]
"""Is told each step of work whose length is not known."""


class Progress(Protocol):
    def __call__(self, things: Sequence[T], step: Words, /) -> Iterable[T]:
        """Yield the things of a step. Each is done when the next is asked for."""


def unwatched(things: Sequence[T], step: Words) -> Iterable[T]:
    return things
