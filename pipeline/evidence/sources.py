"""Where a question's evidence comes from: gold annotation, retrieval, or nowhere."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from pipeline.evidence.computed import queries
from pipeline.evidence.ranking import rerank
from pipeline.planning.plan import Plan
from pipeline.records import Evidence, Hit, Item, Passage, Source
from pipeline.text.overlap import Rarity

INDEXED_SOURCES = (Source.TEXTBOOK, Source.WIKIPEDIA)
_DEPTH = {Source.TEXTBOOK: 24, Source.WIKIPEDIA: 3}
# A search for one claim is one of several, and its evidence is seldom far down.
_SHALLOW = {Source.TEXTBOOK: 8, Source.WIKIPEDIA: 2}
# Beside a textbook that is surer than this leaves room for, Wikipedia only distracts.
_WORTH_A_SEARCH = 0.3
# A passage about one part alone is more often a distractor than one about the whole question.
_SHARE_OF_A_PART = 0.3


class Searchable(Protocol):
    def search(self, source: Source, query: str, k: int) -> list[Hit]: ...


class EvidenceSource(Protocol):
    def find(self, plan: Plan) -> list[Evidence]:
        """Passages, best first within each source."""


class GoldEvidence:
    """Annotated evidence, stored by question id, standing in for retrieval."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._found = {
            item.question.id: [
                Evidence(Passage(Source.GOLD, item.lesson, text, number), 1.0)
                for number, text in enumerate(item.evidence or ())
            ]
            for item in items
        }

    def find(self, plan: Plan) -> list[Evidence]:
        return self._found.get(plan.question.id, [])


@dataclass(frozen=True, slots=True)
class RetrievedEvidence:
    """Search each index separately. Wikipedia counts as far as the textbook falls short."""

    index: Searchable
    rarity: Rarity
    weights: Mapping[str, float]
    sources: Collection[Source] = INDEXED_SOURCES

    def find(self, plan: Plan) -> list[Evidence]:
        topic, claims, clue = plan.topic, plan.claims, plan.clue
        own = claims if plan.has_several_subjects else []
        each = [self._find(topic, [claim], clue, _SHALLOW) for claim in own]
        # The parts of a statement, or the events of an order, may be told in different lessons.
        parts = [self._find("", [part], "", _SHALLOW) for part in (*queries(plan), *plan.parts)]
        if each and not topic:
            return _with_parts(_by_claim(each), parts)
        return _with_parts(self._find(topic, claims, clue, _DEPTH), [*each, *parts])

    def _find(
        self, topic: str, claims: Sequence[str], clue: str, depth: Mapping[Source, int]
    ) -> list[Evidence]:
        inquiry = self.rarity.inquiry(topic, claims)
        found: list[Evidence] = []
        for source in INDEXED_SOURCES:
            unexplained = 1 - sum(one.chance for one in found)
            if source in self.sources and unexplained >= _WORTH_A_SEARCH:
                hits = self.index.search(source, query_for(topic, [*claims, clue]), depth[source])
                ranked = rerank(inquiry, hits, self.weights)
                found += [Evidence(one.passage, one.chance * unexplained) for one in ranked]
        return found


class NoEvidence:
    """Closed book."""

    def find(self, plan: Plan) -> list[Evidence]:
        return []


def query_for(topic: str, claims: Iterable[str]) -> str:
    return "，".join([topic, *claims])


def textbook_hits(index: Searchable, plan: Plan) -> list[Hit]:
    """The one search for the stem and all claims. "All of the above" is never searched for."""
    query = query_for(plan.topic, plan.claims)
    return index.search(Source.TEXTBOOK, query, _DEPTH[Source.TEXTBOOK])


def _by_claim(by_claim: Sequence[Sequence[Evidence]]) -> list[Evidence]:
    """A passage is evidence for the question as far as it is for any one claim."""
    chances: dict[Passage, list[float]] = {}
    for at, found in enumerate(by_claim):
        for one in found:
            chances.setdefault(one.passage, [0.0] * len(by_claim))[at] = one.chance
    return _in_order(Evidence(passage, max(row), tuple(row)) for passage, row in chances.items())


def _with_parts(found: list[Evidence], parts: Iterable[Sequence[Evidence]]) -> list[Evidence]:
    known = {one.passage: one for one in found}
    for one in (one for part in parts for one in part):
        held, chance = (
            known.get(one.passage, Evidence(one.passage, 0.0)),
            one.chance * _SHARE_OF_A_PART,
        )
        if chance > held.chance:
            known[one.passage] = Evidence(one.passage, chance, held.by_claim)
    return _in_order(known.values())


def _in_order(found: Iterable[Evidence]) -> list[Evidence]:
    return sorted(found, key=lambda one: (one.passage.source is Source.WIKIPEDIA, -one.chance))
