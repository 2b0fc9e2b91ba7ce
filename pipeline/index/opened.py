"""An index, opened for searching."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pipeline.index.lucene.jvm import LuceneError
from pipeline.index.manifest import DamagedIndexError, Manifest
from pipeline.index.searcher import Searcher
from pipeline.index.store import check_part, suspect, with_latest
from pipeline.records import Hit, Passage, Source
from pipeline.words import verbatim


class Index:
    """A snapshot of the last finished build: later builds do not alter it. Any thread may use it.

    A source that the index lacks behaves as an empty one.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._searchers = with_latest(folder, self._open)
        self.sources = tuple(source for source in Source if source in self._searchers)
        self.fingerprint = self._manifest.fingerprint
        """The same for two indexes of the same passages, however and wherever they were built."""

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for searcher in self._searchers.values():
            searcher.close()

    @property
    def description(self) -> str:
        sizes = ", ".join(f"{self.size(source)} {source} passages" for source in self.sources)
        return f"{self.fingerprint} ({sizes})"

    def size(self, source: Source) -> int:
        """The number of passages."""
        return self._manifest.parts[source].passages if source in self.sources else 0

    def search(
        self, source: Source, query: str, k: int, among: Collection[str] | None = None
    ) -> list[Hit]:
        """The best `k` passages by BM25. The query is plain text: no character has a meaning."""
        if source not in self.sources or k < 1:
            return []
        with self._reading(source) as searcher:
            return searcher.search(query, min(k, self.size(source)), among)

    def search_among(self, lessons: Collection[str], query: str, k: int) -> list[Hit]:
        return self.search(Source.TEXTBOOK, query, k, lessons)

    def documents(self, source: Source) -> list[str]:
        """The ids of all lessons or articles, in the order of their files."""
        if source not in self.sources:
            return []
        with self._reading(source) as searcher:
            return searcher.documents()

    def passages(self, source: Source, document: str) -> list[Passage]:
        """One lesson or article, in order; empty if there is none with this id."""
        if source not in self.sources:
            return []
        with self._reading(source) as searcher:
            return searcher.passages(document)

    def lesson_of(self, passage: Passage) -> list[Passage]:
        return self.passages(passage.source, passage.document)

    def row(self, row_id: str) -> Passage | None:
        """The passage that Lucene, and so Pyserini's own searcher, knows by this id."""
        for source in self.sources:
            with self._reading(source) as searcher:
                if passage := searcher.row(row_id):
                    return passage
        return None

    def _open(self, manifest: Manifest) -> dict[Source, Searcher]:
        self._manifest = manifest
        searchers = {}
        with ExitStack() as opened:
            for source, part in manifest.parts.items():
                check_part(self.folder, part)
                with self._naming_damage(source):
                    searchers[source] = Searcher(self.folder, source, part)
                opened.callback(searchers[source].close)
            opened.pop_all()
        return searchers

    @contextmanager
    def _reading(self, source: Source) -> Iterator[Searcher]:
        searcher = self._searchers[source]
        if searcher.closed:
            raise ValueError(f"The index in {self.folder} has been closed.")
        with self._naming_damage(source):
            yield searcher

    @contextmanager
    def _naming_damage(self, source: Source) -> Iterator[None]:
        try:
            yield
        except (LuceneError, ValueError) as error:
            suspect(self.folder, self._manifest.parts[source])
            raise DamagedIndexError(self.folder, verbatim(error)) from None
