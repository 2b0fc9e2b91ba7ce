"""Several open indexes, searched as one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from pipeline.index.opened import Index
from pipeline.records import Hit, Passage, Source


class CombinedIndex:
    def __init__(self, indexes: Sequence[Index], shown: Callable[[str], str]) -> None:
        """`shown` gives the name that the user knows for a stored file, lesson or title."""
        self._indexes, self._shown = indexes, shown
        self._found: dict[Passage, tuple[Index, Passage]] = {}

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        # BM25 scores of two indexes are on different scales, so each counts against its own best;
        # reranking then compares the passages themselves.
        merged = []
        for index in self._indexes:
            hits = index.search(source, query, k)
            for hit in hits:
                shown = self._as_shown(hit.passage)
                self._found[shown] = index, hit.passage
                merged.append(Hit(shown, hit.score / hits[0].score))
        return sorted(merged, key=lambda hit: -hit.score)[:k]

    def lesson_of(self, passage: Passage) -> list[Passage]:
        index, stored = self._found[passage]
        return [self._as_shown(paragraph) for paragraph in index.lesson_of(stored)]

    def _as_shown(self, passage: Passage) -> Passage:
        """A lesson with no heading is named after its file."""
        return replace(
            passage,
            document=self._shown(passage.document),
            title=self._shown(passage.title),
            file=self._shown(passage.file),
        )
