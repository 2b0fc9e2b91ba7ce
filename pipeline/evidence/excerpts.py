"""Fit the evidence into a token budget by choosing sentences; the question is never cut."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from pipeline.planning.plan import Plan
from pipeline.records import Citation, Evidence, Source
from pipeline.text.folding import fold, sentences
from pipeline.text.overlap import Inquiry, Rarity, terms_of

DEFAULT_BUDGET = 256

_LONGEST_PIECE = 80
_CLAUSES = re.compile(rf".{{1,{_LONGEST_PIECE}}}(?:[，,：:、 ]|\Z)|.{{1,{_LONGEST_PIECE}}}", re.S)
# A sentence that shares no word with the question may still explain its neighbour.
_WORTH_AS_CONTEXT = 0.05
# Below this a retrieved sentence is more likely to mislead, and slow, the reader than to help.
_LEAST_WORTH_PER_TOKEN = 0.00015
# One claim turns on a sentence or two, and further ones only offer things to mistake for it.
_SHARE_FOR_ONE_CLAIM = 0.5

_Place = tuple[int, int]
"""Of a piece: its passage among those found, and its own place in that."""


@dataclass(frozen=True, slots=True)
class Excerpts:
    whole: tuple[Citation, ...]
    by_claim: tuple[tuple[Citation, ...], ...] = ()
    """Where claims are read apart, the part of the whole that each is read with."""


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    tokens: int


def excerpt(rarity: Rarity, plan: Plan, found: Sequence[Evidence], budget: int) -> Excerpts:
    """For each reading, one unbroken stretch of each chosen passage, in the order of `found`."""
    # A passage this unlikely has no sentence worth its tokens, so it need not be cut up.
    found = [one for one in found if one.chance > 10 * _LEAST_WORTH_PER_TOKEN]
    pieces = [_pieces(one.passage.text) for one in found]
    if plan.apart:
        offers = [
            _offers(rarity.inquiry(plan.topic, [claim]), found, [e.chance_for(at) for e in found])
            for at, claim in enumerate(plan.claims)
        ]
    else:
        inquiry = rarity.inquiry(plan.topic, plan.claims)
        offers = [_offers(inquiry, found, [one.chance for one in found])]
    given = any(one.passage.source is Source.EXAM for one in found)
    each = budget * _SHARE_FOR_ONE_CLAIM if plan.apart and not given else budget
    chosen = _choose(offers, pieces, each, budget)

    def cited(places: set[_Place]) -> tuple[Citation, ...]:
        return tuple(
            Citation(
                found[which].passage,
                "".join(pieces[which][at].text for at in stretch),
                found[which].chance,
            )
            for which, stretch in _stretches(places)
        )

    return Excerpts(cited(set().union(*chosen)), tuple(map(cited, chosen)) if plan.apart else ())


def _offers(inquiry: Inquiry, found: Sequence[Evidence], chances: Sequence[float]) -> list[_Place]:
    """The pieces worth reading, the best first."""
    rated = sorted(
        (-chance * _worth(inquiry, piece.text) / (piece.tokens + 10), which, place)
        for which, chance in enumerate(chances)
        if chance > 10 * _LEAST_WORTH_PER_TOKEN
        for place, piece in enumerate(_pieces(found[which].passage.text))
    )
    return [
        (which, place)
        for rank, (cost, which, place) in enumerate(rated)
        if -cost >= _LEAST_WORTH_PER_TOKEN
        or rank == 0
        or found[which].passage.source in (Source.GOLD, Source.EXAM)
    ]


def _choose(
    offers: Sequence[Sequence[_Place]], pieces: Sequence[Sequence[_Piece]], each: float, total: int
) -> list[set[_Place]]:
    """The readings take turns, so that each has its best sentence before any has its second."""

    def size(places: set[_Place]) -> int:
        return sum(pieces[which][at].tokens for which, at in places)

    chosen: list[set[_Place]] = [set() for _ in offers]
    turns = sorted((rank, at, one) for at, own in enumerate(offers) for rank, one in enumerate(own))
    for _, reading, (which, place) in turns:
        held = [place, *(at for passage, at in chosen[reading] if passage == which)]
        wider = chosen[reading] | {(which, at) for at in range(min(held), max(held) + 1)}
        if size(wider) <= each and size(wider.union(*chosen)) <= total:
            chosen[reading] = wider
    return chosen


def _stretches(places: set[_Place]) -> Iterator[tuple[int, list[int]]]:
    numbered = enumerate(sorted(places))
    for (which, _), run in groupby(numbered, lambda one: (one[1][0], one[1][1] - one[0])):
        yield which, [at for _, (_, at) in run]


def _worth(inquiry: Inquiry, text: str) -> float:
    terms = terms_of(text)
    candidate = max(wanted.share_in(terms) for wanted in inquiry.candidates)
    stem = inquiry.stem.share_in(terms)
    return _WORTH_AS_CONTEXT + stem + candidate / 2 + math.sqrt(stem * candidate)


@lru_cache(maxsize=2048)
def _pieces(text: str) -> tuple[_Piece, ...]:
    # No token is shorter than a folded character, so this count is never too low.
    return tuple(
        _Piece(piece, len(fold(piece)))
        for sentence in sentences(text)
        for piece in _CLAUSES.findall(sentence)
    )
