"""The ways in which a calibration meets its questions."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.evidence.gold import holds_gold
from pipeline.evidence.sources import INDEXED_SOURCES, Searchable
from pipeline.planning.derived import derive_statement
from pipeline.records import Hit, Item, Source

GOLD, RETRIEVED, WITHHELD, STATEMENTS = "GSE1", "LSE", "withheld", "true/false"


@dataclass(frozen=True, slots=True)
class QuestionSet:
    name: str
    items: Sequence[Item]
    """Each has a key."""
    index: Searchable | None
    """None for gold evidence."""
    ranks: bool = False
    """Whether the reranker learns from it."""
    withheld: bool = False
    """Whether the passages that hold a question's gold evidence are kept from it."""
    sources: Collection[Source] = INDEXED_SOURCES
    only_measured: bool = False
    """Whether the blend learns nothing from it."""

    def index_for(self, item: Item) -> Searchable:
        assert self.index is not None
        return _Without(self.index, item.evidence or ()) if self.withheld else self.index


def usual_sets(items: Sequence[Item], index: Searchable) -> list[QuestionSet]:
    """Only questions whose evidence is withheld can show what a silent book looks like."""
    keyed = [item for item in items if item.key and item.key.accepted]
    annotated = [item for item in keyed if item.evidence]
    sets = [
        QuestionSet(GOLD, annotated, None),
        QuestionSet(RETRIEVED, keyed, index, ranks=True),
        QuestionSet(WITHHELD, annotated[::2], index, withheld=True),
        QuestionSet(STATEMENTS, list(derived_statements(annotated)), index),
    ]
    return [one for one in sets if one.items]


def derived_statements(items: Iterable[Item]) -> Iterator[Item]:
    """True and false in turn. The text that gives a key need not deny the other options."""
    chance, truth = random.Random(0), True
    for item in items:
        if statement := derive_statement(item, truth, chance):
            yield statement if truth else replace(statement, evidence=None)
            truth = not truth


@dataclass(frozen=True, slots=True)
class _Without:
    index: Searchable
    gold: Sequence[str]

    def search(self, source: Source, query: str, k: int) -> list[Hit]:
        hits = self.index.search(source, query, k)
        return [hit for hit in hits if not holds_gold(hit.passage.text, self.gold)]
