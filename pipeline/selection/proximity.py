"""How near a term stands, in the evidence, to the words of the stem.

Overlap alone cannot part two options that one sentence holds, as in 甲溪最長，乙溪最寬.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping

_FADE_CHARACTERS = 6


class Proximity:
    def __init__(self, weights: Mapping[str, float], folded_texts: Iterable[str]) -> None:
        """`weights` are those of the stem's terms."""
        self._total = 1 + math.fsum(weights.values())
        self._texts = [
            (text, [(weights[a], list(_centres(a, text))) for a in weights if a in text])
            for text in folded_texts
        ]

    def of(self, term: str) -> float:
        """From 0 to 1, at the term's best place."""
        nearness = (
            math.fsum(
                weight * math.exp(-min(abs(at - centre) for at in places) / _FADE_CHARACTERS)
                for weight, places in anchors
            )
            for text, anchors in self._texts
            for centre in _centres(term, text)
        )
        return math.sqrt(max(nearness, default=0.0) / self._total)


def _centres(term: str, text: str) -> Iterator[float]:
    start = text.find(term)
    while start >= 0:
        yield start + len(term) / 2
        start = text.find(term, start + 1)
