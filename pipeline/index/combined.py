"""Several open indexes, searched as one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from pipeline.index.opened import Index
from pipeline.records import Hit, Passage, Source


class CombinedIndex:
    def __init__(self, indexes: Sequence[Index], shown: Callable[[str], str]) -> None:
        """`shown` gives the name that the user knows for a stored file, lesson or title."""
        self._indexes, self._shown = indexes, shown
        self._found: dict[Passage, tuple[Index, Passage]] = {}

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        return self._merged(((index, index.search(source, query, k)) for index in self._indexes), k)

    def search_among(self, lessons: Collection[str], query: str, k: int) -> list[Hit]:
        stored = [pair for lesson in lessons for pair in self._lessons.get(lesson, ())]
        found = (
            (index, index.search_among([name for its, name in stored if its is index], query, k))
            for index in self._indexes
        )
        return self._merged(found, k)

    def documents(self, source: Source) -> list[str]:
        """Only lessons are listed: articles may be millions."""
        return list(self._lessons) if source is Source.TEXTBOOK else []

    def passages(self, source: Source, document: str) -> list[Passage]:
        """Lessons of two indexes that are shown under one id are one lesson."""
        return [
            self._as_shown(passage)
            for index, name in self._lessons.get(document, ())
            for passage in index.passages(source, name)
        ]

    @cached_property
    def _lessons(self) -> dict[str, list[tuple[Index, str]]]:
        """Under each id that is shown, where the lesson is stored."""
        lessons: dict[str, list[tuple[Index, str]]] = {}
        for index in self._indexes:
            for name in index.documents(Source.TEXTBOOK):
                lessons.setdefault(self._shown(name), []).append((index, name))
        return lessons

    def _merged(self, found: Iterable[tuple[Index, list[Hit]]], k: int) -> list[Hit]:
        # BM25 scores of two indexes are on different scales, so each counts against its own best;
        # reranking then compares the passages themselves.
        merged = []
        for index, hits in found:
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
