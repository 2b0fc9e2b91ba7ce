"""Rerank Lucene's hits into chances of being the evidence."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from pipeline.records import Evidence, Hit
from pipeline.text.overlap import Inquiry, sentence_terms, terms_of

FEATURES = ("bm25", "stem", "link", "sentence_link", "length", "lesson", "bias")

# How fast a hit's support for its lesson fades as its BM25 score falls below the best.
_SUPPORT_FADE = 5


def describe(inquiry: Inquiry, hits: Sequence[Hit]) -> list[list[float]]:
    """A row of FEATURES for each hit of one search."""
    relative = [hit.score / hits[0].score for hit in hits]
    supports = [math.exp(_SUPPORT_FADE * (score - 1)) for score in relative]
    lessons: defaultdict[str, float] = defaultdict(float)
    for hit, support in zip(hits, supports, strict=True):
        lessons[hit.passage.document] += support
    rows = []
    for hit, score, support in zip(hits, relative, supports, strict=True):
        text = hit.passage.text
        terms, sentences = terms_of(text), sentence_terms(text)
        link = inquiry.link(terms)
        rows.append(
            [
                score,
                inquiry.stem_characters.share_in(terms),
                link,
                max(map(inquiry.link, sentences)) if len(sentences) > 1 else link,
                math.log(len(text)),
                math.log(0.1 + lessons[hit.passage.document] - support),
                1.0,
            ]
        )
    return rows


def rerank(inquiry: Inquiry, hits: Sequence[Hit], weights: Mapping[str, float]) -> list[Evidence]:
    """The chances sum to less than 1: the rest is the chance that no hit is evidence."""
    odds = [
        math.exp(
            sum(weights.get(name, 0.0) * value for name, value in zip(FEATURES, row, strict=True))
        )
        for row in describe(inquiry, hits)
    ]
    total = 1 + sum(odds)
    ranked = [Evidence(hit.passage, odd / total) for hit, odd in zip(hits, odds, strict=True)]
    return sorted(ranked, key=lambda one: -one.chance)
