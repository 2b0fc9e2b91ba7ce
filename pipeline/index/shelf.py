"""What evidence is retrieved from: an index, several as one, or a user's own retriever."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Protocol

from pipeline.records import Hit, Passage, Source


class Shelf(Protocol):
    """All that answering needs. Any thread may use it."""

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        """The best `k` passages, best first, with scores above 0."""

    def lesson_of(self, passage: Passage) -> Sequence[Passage]:
        """The whole document of a passage that a search found, as far as it is known."""


class Catalogue(Shelf, Protocol):
    """What measuring needs besides."""

    @property
    def sources(self) -> Collection[Source]: ...

    @property
    def description(self) -> str:
        """Tells it from another in a report."""

    def passages(self, source: Source, document: str) -> Sequence[Passage]: ...
