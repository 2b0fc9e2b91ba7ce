"""The library's indexes at one moment, searched as one. A later upload does not alter it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pipeline.index.opened import Index
from pipeline.records import Hit, Passage, Source
from pipeline.web.uploads import with_names


class Snapshot:
    def __init__(self, indexes: Sequence[Index], names: Mapping[str, str]) -> None:
        self._indexes, self._names = indexes, names
        self._found: dict[Passage, _Place] = {}
        self._whole = cache(_Place.passages)

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        # BM25 scores of two indexes are on different scales, so each counts against its own best;
        # reranking then compares the passages themselves.
        merged = []
        for index in self._indexes:
            hits = index.search(source, query, k)
            for hit in hits:
                shown = self._as_shown(hit.passage)
                self._found[shown] = _Place(index, source, hit.passage.document)
                merged.append(Hit(shown, hit.score / hits[0].score))
        return sorted(merged, key=lambda hit: -hit.score)[:k]

    def lesson_of(self, passage: Passage) -> list[Passage]:
        """The whole lesson of a passage that a search found."""
        return self._whole(self._found[passage])

    def _as_shown(self, passage: Passage) -> Passage:
        """A lesson with no heading is named after its file, which was stored under an id."""
        return replace(
            passage,
            document=with_names(passage.document, self._names),
            title=with_names(passage.title, self._names),
            file=with_names(passage.file, self._names),
        )


@dataclass(frozen=True, slots=True)
class _Place:
    index: Index
    source: Source
    document: str

    def passages(self) -> list[Passage]:
        return self.index.passages(self.source, self.document)
