"""Recognise gold evidence in a passage."""

from __future__ import annotations

from collections.abc import Iterable

from pipeline.text.folding import bare

# Annotators mark sentences or run paragraphs together, so either text may hold the other. A few
# characters, such as a heading, are inside too many texts to count.
_SHORTEST_MATCH = 6


def holds_gold(text: str, evidence: Iterable[str]) -> bool:
    passage = bare(text)
    return any(
        gold in passage or (len(passage) >= _SHORTEST_MATCH and passage in gold)
        for gold in map(bare, evidence)
        if gold
    )
