"""A user's own retriever, in the place of an index."""

from __future__ import annotations

import math
import threading
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Protocol

from pipeline.errors import InputError
from pipeline.records import Hit, Passage, Source
from pipeline.words import Words, verbatim

_SOURCES = (Source.TEXTBOOK, Source.WIKIPEDIA)
_LEAST_DEPTH = 30
# A retriever cannot be told which lessons are wanted, so it is asked for many passages.
_DEPTH_AMONG_LESSONS = 1000
_CACHED_QUERIES = 256
# Reranking was fitted on BM25, whose score falls about as this power of the rank.
_FALL = -0.35


class Retriever(Protocol):
    def search(self, query: str, k: int) -> Sequence[tuple[Passage, float]]:
        """Up to `k` passages for a plain-text query. A higher score is better, on any scale."""


def by_rank(scored: Iterable[tuple[Passage, float]]) -> list[Hit]:
    """Best first, with scores that depend only on the order, whatever the scale of those given."""
    ranks: dict[float, int] = {}
    hits: dict[Passage, Hit] = {}
    for passage, score in sorted(scored, key=lambda pair: -pair[1]):
        hits.setdefault(passage, Hit(passage, ranks.setdefault(score, len(hits) + 1) ** _FALL))
    return list(hits.values())


class RetrieverShelf:
    """The retriever is called by one thread at a time, and once for both sources of a query."""

    sources = _SOURCES

    def __init__(self, retriever: Retriever) -> None:
        self._retriever = retriever
        self.description = f"{type(retriever).__module__}.{type(retriever).__qualname__}"
        self._lock = threading.Lock()
        self._ask = lru_cache(_CACHED_QUERIES)(self._retrieve)
        self._texts: dict[str, int] = {}

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        with self._lock:
            found = self._ask(query, max(k, _LEAST_DEPTH))
        return by_rank(pair for pair in found if pair[0].source is source)[:k]

    def search_among(self, lessons: Collection[str], query: str, k: int) -> list[Hit]:
        found = self.search(Source.TEXTBOOK, query, _DEPTH_AMONG_LESSONS)
        return by_rank((h.passage, h.score) for h in found if h.passage.document in lessons)[:k]

    def documents(self, source: Source) -> list[str]:
        return []

    def passages(self, source: Source, document: str) -> list[Passage]:
        """A retriever cannot list a document."""
        return []

    def lesson_of(self, passage: Passage) -> list[Passage]:
        return [passage]

    def _retrieve(self, query: str, k: int) -> list[tuple[Passage, float]]:
        found = [self._checked(result) for result in self._retriever.search(query, k)]
        return [
            (self._numbered(passage), score) for passage, score in found if passage.text.strip()
        ]

    def _checked(self, result: object) -> tuple[Passage, float]:
        match result:
            case (Passage(text=str()) as passage, score) if (
                passage.source in _SOURCES and hasattr(score, "__float__") and not math.isnan(score)
            ):
                return replace(passage, source=Source(passage.source)), float(score)
        raise InputError(
            Words(f"The retriever returned {result!r:.200}.", f"檢索器傳回了 {result!r:.200}。"),
            verbatim(self.description),
            Words(
                'Return pairs of a Passage, from "textbook" or "wikipedia", and a score.',
                '請傳回 Passage 與分數的配對，其 source 須為 "textbook" 或 "wikipedia"。',
                ("retriever",),
            ),
        )

    def _numbered(self, passage: Passage) -> Passage:
        """Passages that were left with the same number get ids of their own."""
        text = hash(passage.text)
        numbered = (replace(passage, number=number) for number in count(passage.number))
        return next(one for one in numbered if self._texts.setdefault(one.id, text) == text)
