"""Searches one source of an index, and gives every document an id of its own."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from pipeline.index import entries
from pipeline.index.copies import open_part
from pipeline.index.entries import Origin
from pipeline.index.lucene.jvm import call
from pipeline.index.manifest import Part
from pipeline.index.terms import query_terms, rarest
from pipeline.records import Hit, Passage, Source

_CACHED_TERMS = 20_000
_CACHED_PASSAGES = 2048
_CACHED_DOCUMENTS = 2048


class Searcher:
    """Documents that share an id are named `id`, `id~2`, … in the order of their files.

    They are named here, not when written, so that no file's rows depend on another file, and a
    build need not remember a million ids.
    """

    def __init__(self, folder: Path, source: Source, part: Part) -> None:
        self.closed = False
        self._source, self._rows = source, part.passages
        self._file_order = {file.key: place for place, file in enumerate(part.files)}
        self._lucene = open_part(folder, source, part)
        self._frequency = lru_cache(_CACHED_TERMS)(self._count_passages)
        self._passage = lru_cache(_CACHED_PASSAGES)(self._decode)
        self._aliases = lru_cache(_CACHED_DOCUMENTS)(self._find_aliases)

    def close(self) -> None:
        self.closed = True
        self._lucene.close()

    def search(self, query: str, k: int, among: Collection[str] | None = None) -> list[Hit]:
        """`among` has the only documents to search."""
        # One trip to the JVM's thread for the whole search, not one for each term and hit.
        return call(self._search, query_terms(self._source, query), k, among)

    def documents(self) -> list[str]:
        return call(lambda: [self._named(*o).document for o in self._find(entries.EVERY_OPENING)])

    def passages(self, document: str) -> list[Passage]:
        for written in _as_written(document):
            named = (self._named(*found) for found in self._find(entries.document_key(written)))
            if passages := [passage for passage in named if passage.document == document]:
                return passages
        return []

    def row(self, row_id: str) -> Passage | None:
        rows = self._lucene.find("id", row_id)
        return self._passage(rows[0]) if rows else None

    def _search(self, terms: list[str], k: int, among: Collection[str] | None) -> list[Hit]:
        kept = rarest(terms, self._rows, self._frequency)
        if not kept:
            return []
        keys = None
        if among is not None:
            keys = {entries.document_key(name) for one in among for name in _as_written(one)}
        hits = (Hit(self._passage(raw), score) for raw, score in self._lucene.search(kept, k, keys))
        return [hit for hit in hits if among is None or hit.passage.document in among]

    def _count_passages(self, term: str) -> int:
        return self._lucene.frequency("contents", term)

    def _find(self, key: str) -> list[tuple[Passage, Origin]]:
        found = [entries.decode(self._source, raw) for raw in self._lucene.find("keys", key)]
        found.sort(key=lambda f: (self._file_order[f[1].file_key], f[1].ordinal, f[0].number))
        return found

    def _decode(self, raw: str) -> Passage:
        return self._named(*entries.decode(self._source, raw))

    def _named(self, passage: Passage, origin: Origin) -> Passage:
        alias = self._aliases(passage.document).get(origin)
        return passage if alias is None else replace(passage, document=alias)

    def _find_aliases(self, document: str) -> dict[Origin, str]:
        if self._holders(document) < 2:
            return {}
        later = [origin for _, origin in self._find(entries.opening_key(document))[1:]]
        names = (f"{document}~{number}" for number in count(2))
        return dict(zip(later, (name for name in names if not self._holders(name)), strict=False))

    def _holders(self, document: str) -> int:
        return self._lucene.frequency("keys", entries.opening_key(document))


def _as_written(document: str) -> tuple[str, str]:
    """The ids that its rows may have."""
    return document, document.rpartition("~")[0]
