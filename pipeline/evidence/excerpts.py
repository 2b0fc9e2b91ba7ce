"""Fit the evidence into a token budget by choosing sentences; the question is never cut."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pipeline.planning.plan import Plan
from pipeline.records import Citation, Hit, Passage, Source
from pipeline.text.folding import fold, sentences
from pipeline.text.overlap import Inquiry, terms_of

DEFAULT_BUDGET = 256

_LONGEST_PIECE = 80
_CLAUSES = re.compile(rf".{{1,{_LONGEST_PIECE}}}(?:[，,：:、 ]|\Z)|.{{1,{_LONGEST_PIECE}}}", re.S)
# A sentence that shares no word with the question may still explain its neighbour.
_WORTH_AS_CONTEXT = 0.05
# Below this a retrieved sentence is more likely to mislead, and slow, the reader than to help.
_LEAST_WORTH_PER_TOKEN = 0.00015


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    tokens: int


def excerpt(plan: Plan, hits: Sequence[Hit], budget: int) -> tuple[Citation, ...]:
    """One unbroken stretch of each chosen passage: the exam's own, then the hits, in order."""
    if plan.question.passage.strip():
        hits = [Hit(Passage(Source.EXAM, plan.question.id, plan.question.passage), 1.0), *hits]
    # A passage this unlikely has no sentence worth its tokens, so it need not be cut up.
    hits = [hit for hit in hits if hit.score > 10 * _LEAST_WORTH_PER_TOKEN]
    inquiry = Inquiry(plan.topic, plan.claims)
    pieces = [_pieces(hit.passage.text) for hit in hits]
    offers = [
        (hit.score * _worth(inquiry, piece.text) / (piece.tokens + 10), which, place)
        for which, hit in enumerate(hits)
        for place, piece in enumerate(pieces[which])
    ]
    windows: dict[int, range] = {}
    for worth, which, place in sorted(offers, key=lambda offer: -offer[0]):
        given = hits[which].passage.source in (Source.GOLD, Source.EXAM)
        if worth < _LEAST_WORTH_PER_TOKEN and not given and windows:
            continue
        held = windows.get(which, range(place, place))
        wider = range(min(held.start, place), max(held.stop, place + 1))
        cost = sum(pieces[which][at].tokens for at in wider if at not in held)
        if cost <= budget:
            windows[which] = wider
            budget -= cost
    return tuple(
        Citation(hit.passage, "".join(pieces[which][at].text for at in windows[which]), hit.score)
        for which, hit in enumerate(hits)
        if which in windows
    )


def _worth(inquiry: Inquiry, text: str) -> float:
    terms = terms_of(text)
    candidate = max(wanted.share_in(terms) for wanted in inquiry.candidates)
    stem = inquiry.stem.share_in(terms)
    return _WORTH_AS_CONTEXT + stem + candidate / 2 + math.sqrt(stem * candidate)


@lru_cache(maxsize=2048)
def _pieces(text: str) -> tuple[_Piece, ...]:
    # No BERT token is shorter than a folded character, so this count is never too low.
    return tuple(
        _Piece(piece, len(fold(piece)))
        for sentence in sentences(text)
        for piece in _CLAUSES.findall(sentence)
    )
