"""Reads a Wikipedia part as if each article were in it once, however many sources hold it.

Copies are left out when reading, not when writing, so that no file's rows depend on another
file: when a source is removed, the copy in the other is there to take over.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

from pipeline.index import entries
from pipeline.index.entries import Origin
from pipeline.index.lucene.reader import LuceneReader
from pipeline.index.manifest import Part
from pipeline.records import Source
from pipeline.text.folding import bare

_CACHED_ARTICLES = 2048


def open_part(folder: Path, source: Source, part: Part) -> LuceneReader:
    if source is Source.WIKIPEDIA:
        return _WithoutCopies(folder / part.folder, [file.key for file in part.files])
    return LuceneReader(folder / part.folder)


class _WithoutCopies(LuceneReader):
    def __init__(self, folder: Path, file_keys: Sequence[str]) -> None:
        super().__init__(folder)
        self._file_order = {key: place for place, key in enumerate(file_keys)}
        self._spares = lru_cache(_CACHED_ARTICLES)(self._find_spares)

    def search(
        self, terms: Sequence[str], k: int, keys: Collection[str] | None = None
    ) -> list[tuple[str, float]]:
        depth = k
        while True:
            found = super().search(terms, depth, keys)
            # Sources that number an article differently still agree on its title and text.
            distinct: dict[tuple[str, str], tuple[str, float]] = {}
            for raw, score in found:
                passage, origin = entries.decode(Source.WIKIPEDIA, raw)
                if origin not in self._spares(passage.document):
                    distinct.setdefault((bare(passage.title), bare(passage.text)), (raw, score))
            if len(distinct) >= k or len(found) < depth:
                return list(distinct.values())[:k]
            depth *= 2

    def find(self, field: str, key: str) -> list[str]:
        rows = ((raw, *entries.decode(Source.WIKIPEDIA, raw)) for raw in super().find(field, key))
        return [raw for raw, found, origin in rows if origin not in self._spares(found.document)]

    def _find_spares(self, document: str) -> set[Origin]:
        """Of the files that have this id under one title, all but the one with the most text."""
        if self.frequency("keys", entries.opening_key(document)) < 2:
            return set()
        lengths: defaultdict[str, Counter[Origin]] = defaultdict(Counter)
        for raw in super().find("keys", entries.document_key(document)):
            passage, origin = entries.decode(Source.WIKIPEDIA, raw)
            if title := bare(passage.title):
                lengths[title][origin] += len(passage.text)
        spares: set[Origin] = set()
        for copies in lengths.values():
            fullest = min(copies, key=lambda c: (-copies[c], self._file_order[c.file_key]))
            spares.update(copy for copy in copies if copy.file_key != fullest.file_key)
        return spares
