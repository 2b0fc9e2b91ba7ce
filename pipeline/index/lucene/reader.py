"""BM25 search over one Lucene folder."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pipeline.index.lucene.jvm import call, exactly, java, java_path

# Pyserini's defaults.
_K1, _B = 0.9, 0.4
_CACHED_ROWS = 4096
_CACHED_FILTERS = 8


class _Stored(NamedTuple):
    id: str
    raw: str


class LuceneReader:
    """A snapshot of a folder's last commit. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        # An exam's questions find the same paragraphs again and again.
        self._row = lru_cache(_CACHED_ROWS)(self._read_row)
        self._any_of = lru_cache(_CACHED_FILTERS)(self._make_filter)
        call(self._open, folder)

    def search(
        self, terms: Sequence[str], k: int, keys: Collection[str] | None = None
    ) -> list[tuple[str, float]]:
        """The `raw` and score of the best `k` rows, of those that have one of `keys` if given.

        A repeated term counts as often.
        """
        return call(self._search, " ".join(terms), k, None if keys is None else frozenset(keys))

    def frequency(self, field: str, term: str) -> int:
        """The number of rows that hold the term."""
        return call(lambda: self._reader.docFreq(java("index.Term")(field, term)))

    def find(self, field: str, key: str) -> list[str]:
        """The `raw` of every row with this key in the field, in no fixed order."""
        return call(self._find, field, key)

    def close(self) -> None:
        call(self._close)

    def _open(self, folder: Path) -> None:
        self._directory = java("store.MMapDirectory")(java_path(folder))
        self._reader = java("index.DirectoryReader").open(
            exactly("store.Directory", self._directory)
        )
        self._stored = self._reader.storedFields()
        self._searcher = java("search.IndexSearcher")(exactly("index.IndexReader", self._reader))
        self._searcher.setSimilarity(java("search.similarities.BM25Similarity")(_K1, _B))
        self._analyzer = java("analysis.core.WhitespaceAnalyzer")()
        self._queries = java("io.anserini.search.query.BagOfWordsQueryGenerator")()
        field = java("search.SortField")
        # Lucene's own order for ties is the order of writing, which an update would change.
        by_id = field("id", java("search.SortField$Type").STRING_VAL)
        self._order = java("search.Sort")(field.FIELD_SCORE, by_id)

    def _search(self, terms: str, k: int, keys: frozenset[str] | None) -> list[tuple[str, float]]:
        query = self._queries.buildQuery("contents", self._analyzer, terms)
        if keys is not None:
            both, occur = java("search.BooleanQuery$Builder")(), java("search.BooleanClause$Occur")
            query = both.add(query, occur.MUST).add(self._any_of(keys), occur.FILTER).build()
        # Hits that Lucene sorts by id are slow to find and to read, so it does that only to settle
        # a tie for the last place. The scores are the same in either order.
        found = self._searcher.search(query, k + 1).scoreDocs
        scores = [hit.score for hit in found]
        if len(scores) > k and scores[k] == scores[k - 1]:
            found = self._searcher.search(query, k, self._order).scoreDocs
        hits = [(self._row(hit.doc), score) for hit, score in zip(found[:k], scores, strict=False)]
        hits.sort(key=lambda hit: (-hit[1], hit[0].id))
        return [(row.raw, score) for row, score in hits]

    def _make_filter(self, keys: frozenset[str]) -> object:
        wanted = java("java.util.ArrayList")()
        for key in keys:
            wanted.add(java("index.Term")("keys", key).bytes())
        return java("search.TermInSetQuery")("keys", exactly("java.util.Collection", wanted))

    def _find(self, field: str, key: str) -> list[str]:
        term = java("index.Term")(field, key)
        count = self._reader.docFreq(term)
        if not count:
            return []
        found = self._searcher.search(java("search.TermQuery")(term), count).scoreDocs
        return [self._row(hit.doc).raw for hit in found]

    def _read_row(self, number: int) -> _Stored:
        fields = self._stored.document(number)
        return _Stored(fields.get("id"), fields.get("raw"))

    def _close(self) -> None:
        self._reader.close()
        self._directory.close()
