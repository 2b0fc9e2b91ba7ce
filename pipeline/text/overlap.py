"""Word overlap, with rare characters and pairs counting for more.

The weights come from the model's table, not from the index, so they mean the same with gold
evidence, with one lesson and with a million articles.
"""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pipeline.text.folding import fold, grams, sentences

SHIPPED_COUNTS = Path(__file__).parents[1] / "models" / "tables" / "gram_counts.json"
_UNLISTED_COUNT = 3


@lru_cache(maxsize=4096)
def terms_of(text: str) -> frozenset[str]:
    # A set that is copied from another is made to measure; one that grows is up to twice as large.
    return frozenset(set(map(sys.intern, grams(fold(text)))))


@lru_cache(maxsize=2048)
def sentence_terms(text: str) -> tuple[frozenset[str], ...]:
    return tuple(map(terms_of, sentences(text)))


class Rarity:
    """How much each term counts for, from how many texts of a sample hold it."""

    def __init__(self, file: Path) -> None:
        self.file = file
        table = json.loads(file.read_text(encoding="utf-8"))
        texts = table["texts"]
        self._listed = {term: math.log(texts / count) for term, count in table["counts"].items()}
        self._unlisted = math.log(texts / _UNLISTED_COUNT)

    def of(self, term: str) -> float:
        return self._listed.get(term, self._unlisted)

    def wanted(self, terms: Iterable[str]) -> Wanted:
        return Wanted({term: self._listed.get(term, self._unlisted) for term in terms})

    def inquiry(self, stem: str, candidates: Iterable[str]) -> Inquiry:
        return self._inquiry(stem, tuple(candidates))

    # Every stage asks again for the same question.
    @lru_cache(maxsize=64)  # noqa: B019 (a table is small, and lives as long as its model)
    def _inquiry(self, stem: str, candidates: tuple[str, ...]) -> Inquiry:
        asked = terms_of(stem)
        wholes = [terms_of(candidate) for candidate in candidates]
        # A statement has no stem apart from itself.
        topic = asked or frozenset().union(*wholes)
        return Inquiry(
            self.wanted(topic),
            self.wanted(term for term in topic if len(term) != 2 or term.isascii()),
            tuple(self.wanted(whole - asked or whole) for whole in wholes),
        )


class Wanted:
    """Terms that we hope to find in a text, with their weights."""

    def __init__(self, weights: dict[str, float]) -> None:
        self._weights, self._terms = weights, frozenset(weights)
        # fsum is exact, so the order of a set, which differs between runs, cannot change a score.
        self._total = math.fsum(weights.values()) or 1.0

    def share_in(self, terms: frozenset[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, self._terms & terms)) / self._total

    def expected_weight(self, chance_of: Callable[[str], float]) -> float:
        """The weight found when each term is present only with some chance."""
        return math.fsum(weight * chance_of(term) for term, weight in self._weights.items())

    def expected_share(self, chance_of: Callable[[str], float]) -> float:
        return self.expected_weight(chance_of) / self._total


@dataclass(frozen=True, slots=True)
class Inquiry:
    """What a question looks for: its stem, and what each candidate adds to the stem."""

    stem: Wanted
    stem_characters: Wanted
    candidates: tuple[Wanted, ...]

    def link(self, terms: frozenset[str]) -> float:
        """High only for a text that holds both the stem and some candidate."""
        stem = self.stem.share_in(terms)
        return stem and math.sqrt(stem * max(one.share_in(terms) for one in self.candidates))
