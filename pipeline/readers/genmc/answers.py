"""The answers that a GenMC was taught, found again by the likeness of their questions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pipeline.text.folding import fold
from pipeline.text.overlap import terms_of

# A few close questions should outweigh many far ones.
_SHARPNESS = 3
_SAME_QUESTION = 0.999


class Answers:
    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        """Each pair is a stem and its answer, as they were written."""
        self.pairs = sorted(set(pairs))

    def votes(self, stem: str, *, others_only: bool = False) -> Votes:
        """`others_only` is for training, where a question must not find its own answer."""
        table = self._table
        cosines = table.cosines(stem)
        if others_only:
            cosines[cosines > _SAME_QUESTION] = 0.0
        return Votes(table, np.bincount(table.firsts, cosines**_SHARPNESS, len(self.pairs)))

    @cached_property
    def _table(self) -> _Table:
        return _Table(self.pairs)


class Votes:
    """For one stem, how strongly the questions like it speak for each answer."""

    def __init__(self, table: _Table, totals: NDArray[np.number]) -> None:
        self._table, self._totals = table, totals

    def of(self, answer: str) -> float:
        first = self._table.first_with.get(fold(answer))
        return 0.0 if first is None else float(self._totals[first])

    def ranked(self) -> Iterable[tuple[str, str]]:
        """A pair for each answer that has a vote, the strongest first."""
        voted = np.flatnonzero(self._totals)
        order = voted[np.argsort(-self._totals[voted], kind="stable")]
        return map(self._table.pairs.__getitem__, order)


class _Table:
    """TF-IDF over the stems. An answer is known by the first pair that has it."""

    def __init__(self, pairs: list[tuple[str, str]]) -> None:
        self.pairs = pairs
        self.first_with: dict[str, int] = {}
        holders: defaultdict[str, list[int]] = defaultdict(list)
        firsts = []
        for number, (stem, answer) in enumerate(pairs):
            firsts.append(self.first_with.setdefault(fold(answer), number))
            for term in terms_of(stem):
                holders[term].append(number)
        self.firsts = np.array(firsts, np.intp)
        self._holders = {term: np.array(numbers) for term, numbers in holders.items()}
        self._lengths = np.sqrt(self._products(holders))

    def cosines(self, stem: str) -> NDArray[np.float64]:
        known = terms_of(stem) & self._holders.keys()
        length = np.sqrt(sum(map(self._weight, sorted(known))))
        return self._products(known) / np.maximum(self._lengths * length, 1e-9)

    def _products(self, terms: Iterable[str]) -> NDArray[np.float64]:
        """Of each stem with a text that has these terms. Sorted, so that runs round alike."""
        products = np.zeros(len(self.pairs))
        for term in sorted(terms):
            products[self._holders[term]] += self._weight(term)
        return products

    def _weight(self, term: str) -> float:
        return float(np.log((len(self.pairs) + 1) / len(self._holders[term])) ** 2)
