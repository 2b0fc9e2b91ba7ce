"""What questions like this one had for an answer, among the model-written training questions.

Training on a question takes a third of a second, and a lookup among them all some milliseconds.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline.text.overlap import terms_of

LINKS = HELD, FAILED, SAID = ("held", "failed", "said")
"""Pairs of texts: a stem and an option that holds, or that does not; a sentence and itself."""

# The likeness that texts have by chance. A total well below it says nothing.
_BACKGROUND = 0.003


def term_codes(text: str) -> list[int]:
    """Numbers stand for the terms, so that the file needs no vocabulary to be parsed."""
    return sorted({zlib.crc32(term.encode()) for term in terms_of(text)})


class Precedents:
    """Read from its file when first needed: most questions are answered without it."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @cached_property
    def _table(self) -> _Table:
        return _Table(self.file)

    def features(self, stem: str, claims: Sequence[str]) -> list[dict[str, float]]:
        return self._table.features(stem, claims)


class _Table:
    """The file lists the texts that hold each term, and the linked pairs of texts.

    SciPy's sparse matrices would serve, but importing them slows every start.
    """

    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self._codes, counts, self._holders = (stored[n] for n in ("codes", "counts", "holders"))
            self._links = {name: stored[name].T.astype(np.intp, order="C") for name in LINKS}
        # A question may be asked the other way round: what was the stem is now an option.
        self._links["reversed"] = self._links[HELD][::-1]
        self._texts = int(self._holders.max()) + 1
        self._starts = np.concatenate([[0], np.cumsum(counts)])
        # Both are squares: of a term's inverse document frequency, and of a text's length.
        self._rarity = np.log(self._texts / (counts + 1)) ** 2
        self._lengths = np.bincount(self._holders, np.repeat(self._rarity, counts))

    def features(self, stem: str, claims: Sequence[str]) -> list[dict[str, float]]:
        """For each claim and kind of link, how like the linked pairs the stem and the claim are."""
        asked = self._likeness(stem)
        reached = {
            f"precedent_{name}": np.bincount(second, asked[first], self._texts)
            for name, (first, second) in self._links.items()
        }
        return [
            {
                name: math.log1p(np.einsum("t,t", texts, claimed) / _BACKGROUND)
                for name, texts in reached.items()
            }
            for claimed in map(self._likeness, claims)
        ]

    def _likeness(self, text: str) -> NDArray[np.float64]:
        """The cosine with every text, squared so that a few close ones outweigh many far ones."""
        codes = np.array(term_codes(text), np.uint32)
        places = np.searchsorted(self._codes, codes).clip(max=len(self._codes) - 1)
        known = places[self._codes[places] == codes]
        shared = np.zeros(self._texts)
        for term in known:
            shared[self._holders[self._starts[term] : self._starts[term + 1]]] += self._rarity[term]
        length = self._rarity[known].sum() + (len(codes) - len(known)) * math.log(self._texts) ** 2
        return shared**2 / (self._lengths * (length or 1.0))
