"""Where a question's evidence comes from: gold annotation, retrieval, or nowhere."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from pipeline.planning.plan import Plan
from pipeline.records import Hit, Item, Passage, Source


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


class NoEvidence:
    """Closed book."""

    def find(self, plan: Plan) -> list[Hit]:
        return []
