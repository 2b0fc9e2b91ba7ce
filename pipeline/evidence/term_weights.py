"""How much each term of a question tells the sentences in hand apart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

_GRAMMAR = frozenset("的了是在有和与及或为也都就而其这那之于以个一由被把将得着所并等时们")
# As if this many more sentences were in hand, so that one line of gold evidence has weights too.
_UNSEEN_SENTENCES = 20
_GRAMMAR_WEIGHT, _PAIR_WEIGHT = 0.15, 0.7
# The key of a quantity, such as TIME:1945, stands for a whole word.
_VALUE_WEIGHT = 3
# A paraphrase is full of words, and still more of pairs, that no sentence has.
_ABSENT_CHARACTER, _ABSENT_PAIR = 0.5, 0.1


def weigh(terms: Iterable[str], sentences: Sequence[frozenset[str]]) -> dict[str, float]:
    """Weights that sum to 1, in a fixed order of terms, so that sums are the same in every run."""
    weights = {}
    for term in sorted(terms):
        count = sum(term in sentence for sentence in sentences)
        weight = math.log((len(sentences) + _UNSEEN_SENTENCES) / (count + 1))
        is_pair = len(term) == 2 and not term.isascii()
        if term in _GRAMMAR or (is_pair and _GRAMMAR.issuperset(term)):
            weight *= _GRAMMAR_WEIGHT
        elif is_pair:
            weight *= _PAIR_WEIGHT * (1 if _GRAMMAR.isdisjoint(term) else 0.5)
        elif ":" in term:
            weight *= _VALUE_WEIGHT
        if not count:
            weight *= _ABSENT_PAIR if is_pair else _ABSENT_CHARACTER
        weights[term] = weight
    total = sum(weights.values())
    return {term: weight / total for term, weight in weights.items()}


def share(weights: dict[str, float], terms: frozenset[str]) -> float:
    """The weight of the terms that are present."""
    return sum(weight for term, weight in weights.items() if term in terms)
