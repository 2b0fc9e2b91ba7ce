"""Where a question's evidence comes from: gold annotation, retrieval, or nowhere."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from pipeline.evidence.ranking import rerank
from pipeline.planning.plan import Plan
from pipeline.records import Hit, Item, Passage, Source
from pipeline.text.overlap import Inquiry

INDEXED_SOURCES = (Source.TEXTBOOK, Source.WIKIPEDIA)
_DEPTH = {Source.TEXTBOOK: 24, Source.WIKIPEDIA: 3}


class Searchable(Protocol):
    def search(self, source: Source, query: str, k: int) -> list[Hit]: ...


class EvidenceSource(Protocol):
    def find(self, plan: Plan) -> list[Hit]:
        """Passages, best first within each source. A score is the chance of being evidence."""


class GoldEvidence:
    """Annotated evidence, stored by question id, standing in for retrieval."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._hits = {
            item.question.id: [
                Hit(Passage(Source.GOLD, item.lesson, text, number), 1.0)
                for number, text in enumerate(item.evidence or ())
            ]
            for item in items
        }

    def find(self, plan: Plan) -> list[Hit]:
        return self._hits.get(plan.question.id, [])


class RetrievedEvidence:
    """Search each index separately. Wikipedia counts as far as the textbook falls short."""

    def __init__(
        self,
        index: Searchable,
        weights: Mapping[str, float],
        sources: Collection[Source] = INDEXED_SOURCES,
    ) -> None:
        self._index, self._weights = index, weights
        self._sources = [source for source in INDEXED_SOURCES if source in sources]

    def find(self, plan: Plan) -> list[Hit]:
        inquiry = Inquiry(plan.topic, plan.claims)
        found: list[Hit] = []
        for source in self._sources:
            unexplained = 1 - sum(hit.score for hit in found)
            ranked = rerank(inquiry, search(self._index, source, plan), self._weights)
            found += [Hit(hit.passage, hit.score * unexplained) for hit in ranked]
        return found


def search(index: Searchable, source: Source, plan: Plan) -> list[Hit]:
    """Lucene's hits for the stem and the candidates. "All of the above" is never searched for."""
    return index.search(source, "，".join([plan.topic, *plan.claims, plan.clue]), _DEPTH[source])


class NoEvidence:
    """Closed book."""

    def find(self, plan: Plan) -> list[Hit]:
        return []
