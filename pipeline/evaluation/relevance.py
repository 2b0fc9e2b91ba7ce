"""Find gold evidence in the index, whether or not retrieval finds it."""

from __future__ import annotations

from collections.abc import Sequence

from pipeline.evidence.gold import holds_gold
from pipeline.index.shelf import Catalogue
from pipeline.records import Item, Passage, Source
from pipeline.text.folding import bare, sentences

_FIRST_DEPTH = 10
# A sentence shorter than this is in too many passages to stand for the evidence around it.
_SHORTEST_SENTENCE = 10


def relevant_passages(index: Catalogue, item: Item) -> list[str]:
    """The ids of the textbook passages that hold the item's gold evidence."""
    lesson = index.passages(Source.TEXTBOOK, item.lesson) if item.lesson and item.evidence else []
    found = [
        passage.id
        for gold in item.evidence or ()
        for passage in _holding(gold, lesson) or _search(index, gold)
    ]
    return list(dict.fromkeys(found))


def gold_sentences(item: Item) -> list[str]:
    return [sentence for passage in item.evidence or () for sentence in sentences(passage)]


def _search(index: Catalogue, gold: str) -> list[Passage]:
    depth = _FIRST_DEPTH
    while True:
        passages = [hit.passage for hit in index.search(Source.TEXTBOOK, gold, depth)]
        holding = _holding(gold, passages)
        # Copies rank close together, so a lower half without any means that all were seen.
        if len(passages) < depth or set(holding).isdisjoint(passages[depth // 2 :]):
            return holding
        depth *= 4


def _holding(gold: str, passages: Sequence[Passage]) -> list[Passage]:
    if whole := [passage for passage in passages if holds_gold(passage.text, [gold])]:
        return whole
    # An annotator may have joined sentences that stand apart in the lesson.
    parts = [part for part in sentences(gold) if len(bare(part)) >= _SHORTEST_SENTENCE]
    return [passage for passage in passages if holds_gold(passage.text, parts)]
