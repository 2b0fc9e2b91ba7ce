"""The spans that compete for a blank, each with the features of its sentence, edges and shape."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from pipeline.evidence.blanks import edges, shapes
from pipeline.evidence.blanks.cloze import Cloze
from pipeline.evidence.blanks.setting import SHARE_SCALE, Row, Setting
from pipeline.evidence.blanks.spans import spans, words_of
from pipeline.evidence.term_weights import share, weigh
from pipeline.text.aligned import aligned
from pipeline.text.folding import sentences
from pipeline.text.overlap import terms_of

_MOST_SENTENCES = 5
_LONGEST_SENTENCE = 300


@dataclass(frozen=True, slots=True)
class Candidate:
    paragraph: int
    sentence: str
    text: str
    parts: tuple[Row, ...]
    """Its features, in rows that it may share with other candidates. Its sentence's comes first."""


def candidates(
    cloze: Cloze, paragraphs: Sequence[str], trust: Sequence[float], terms: Mapping[str, int]
) -> Iterator[Candidate]:
    """The spans of the sentences most like the stem. `terms` grades words that are often keys."""
    cut = [[one.strip()[:_LONGEST_SENTENCE] for one in sentences(text)] for text in paragraphs]
    weights = weigh(cloze.terms, [terms_of(one) for own in cut for one in own])
    offers = [
        (at, sentence, row)
        for at, own in enumerate(cut)
        for sentence, row in zip(own, _likeness(own, weights), strict=True)
        if row["paragraph"]
    ]
    offers.sort(key=lambda one: -trust[one[0]] * (2 * one[2]["sentence"] + sum(one[2].values())))
    best = offers[:_MOST_SENTENCES]
    top = max((row["sentence"] for *_, row in best), default=0.0)
    evidence = aligned("\n".join(paragraphs))
    for at, sentence, row in best:
        held = terms_of(sentence)
        row["behind"] = math.log((row["sentence"] + 0.1) / (top + 0.1))
        row["filled"] = SHARE_SCALE * len(held & cloze.terms) / (len(held) + 10)
        row["size"] = math.log(len(sentence) + 1)
        setting = Setting(aligned(sentence), words_of(sentence), cloze, weights, evidence, terms)
        left, right = cache(partial(edges.left, setting)), cache(partial(edges.right, setting))
        for start, end in spans(sentence, cloze, terms):
            parts = (row, left(start), right(end), shapes.describe(setting, start, end))
            yield Candidate(at, sentence, sentence[start:end], parts)


def _likeness(paragraph: Sequence[str], weights: Row) -> Iterator[Row]:
    """How much of the stem each sentence holds, alone and with those around it."""
    held = [terms_of(sentence) for sentence in paragraph]
    whole = share(weights, frozenset().union(*held))
    for place, own in enumerate(held):
        shares = {
            "sentence": share(weights, own),
            "with_previous": share(weights, own | held[max(place - 1, 0)]),
            "with_next": share(weights, own | held[min(place + 1, len(held) - 1)]),
            "paragraph": whole,
            "opening": whole * (place == 0),
        }
        yield {name: SHARE_SCALE * value for name, value in shares.items()}
