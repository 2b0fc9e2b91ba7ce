"""Word overlap, with rare characters and pairs counting for more.

The weights come from a fixed table, not from the index, so they mean the same with gold evidence,
with one lesson and with a million articles.
"""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path

from pipeline.text.folding import fold, grams, sentences

COUNTS_FILE = Path(__file__).parents[1] / "models" / "bert" / "gram_counts.json"
_UNLISTED_COUNT = 3


@lru_cache(maxsize=8192)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(map(sys.intern, grams(fold(text))))


@lru_cache(maxsize=2048)
def sentence_terms(text: str) -> tuple[frozenset[str], ...]:
    return tuple(map(terms_of, sentences(text)))


def weight_of(term: str) -> float:
    listed, unlisted = _weights()
    return listed.get(term, unlisted)


class Wanted:
    """Terms that we hope to find in a text."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._weights = {term: weight_of(term) for term in terms}
        self._terms = frozenset(self._weights)
        # fsum is exact, so the order of a set, which differs between runs, cannot change a score.
        self._total = math.fsum(self._weights.values()) or 1.0

    def share_in(self, terms: frozenset[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, self._terms & terms)) / self._total

    def expected_weight(self, chance_of: Callable[[str], float]) -> float:
        """The weight found when each term is present only with some chance."""
        return math.fsum(weight * chance_of(term) for term, weight in self._weights.items())

    def expected_share(self, chance_of: Callable[[str], float]) -> float:
        return self.expected_weight(chance_of) / self._total


class Inquiry:
    """What a question looks for: its stem, and what each candidate adds to the stem."""

    def __init__(self, stem: str, candidates: Iterable[str]) -> None:
        asked = terms_of(stem)
        wholes = [terms_of(candidate) for candidate in candidates]
        # A statement has no stem apart from itself.
        topic = asked or frozenset().union(*wholes)
        self.stem = Wanted(topic)
        self.stem_characters = Wanted(term for term in topic if len(term) != 2 or term.isascii())
        self.candidates = [Wanted(whole - asked or whole) for whole in wholes]

    def link(self, terms: frozenset[str]) -> float:
        """High only for a text that holds both the stem and some candidate."""
        stem = self.stem.share_in(terms)
        return stem and math.sqrt(stem * max(one.share_in(terms) for one in self.candidates))


@cache
def _weights() -> tuple[dict[str, float], float]:
    table = json.loads(COUNTS_FILE.read_text(encoding="utf-8"))
    texts = table["texts"]
    listed = {term: math.log(texts / count) for term, count in table["counts"].items()}
    return listed, math.log(texts / _UNLISTED_COUNT)
