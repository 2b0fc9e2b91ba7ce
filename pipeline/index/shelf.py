"""What evidence is retrieved from: an index, several as one, or a user's own retriever."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Protocol

from pipeline.records import Hit, Passage, Source


class Shelf(Protocol):
    """All that answering and checking need. Any thread may use it."""

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        """The best `k` passages, best first, with scores above 0."""

    def lesson_of(self, passage: Passage) -> Sequence[Passage]:
        """The whole document of a passage that a search found, as far as it is known."""

    def search_among(self, lessons: Collection[str], query: str, k: int) -> list[Hit]:
        """As `search`, in the textbooks' lessons with these ids."""

    def documents(self, source: Source) -> Sequence[str]:
        """The ids of all lessons or articles, as far as they are known."""

    def passages(self, source: Source, document: str) -> Sequence[Passage]: ...


class Catalogue(Shelf, Protocol):
    """What measuring needs besides."""

    @property
    def sources(self) -> Collection[Source]: ...

    @property
    def description(self) -> str:
        """Tells it from another in a report."""
