"""What questions like this one had for an answer, among the model-written training questions.

Training on a question takes a third of a second, and a lookup among them all some milliseconds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from pipeline.errors import InputError
from pipeline.selection.associations import associations, term_codes
from pipeline.text.overlap import terms_of
from pipeline.words import Words, verbatim

SHIPPED_PRECEDENTS = Path(__file__).parents[1] / "models" / "tables" / "precedents.npz"
LINKS = HELD, FAILED, SAID = ("held", "failed", "said")
"""Pairs of texts: a stem and an option that holds, or that does not; a sentence and itself."""

# The likeness that texts have by chance. A total well below it says nothing.
_BACKGROUND = 0.003
# A stem less like the question than this is not the closest precedent, whatever its option.
_NEAR = 0.01


def squared_rarity(texts: int, counts: NDArray[np.int32]) -> NDArray[np.float64]:
    """A text's squared length is the sum of its terms'."""
    return np.asarray(np.log(texts / (counts + 1)) ** 2)


class Precedents:
    """Read from its file when first needed: most questions are answered without it."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @cached_property
    def _table(self) -> _Table:
        try:
            return _Table(self.file)
        except (KeyError, ValueError, EOFError, BadZipFile) as error:
            raise InputError(
                Words("It is damaged, or of another version.", "檔案已損毀，或屬於其他版本。"),
                verbatim(self.file),
                Words(
                    "Delete a reader's own copy to use the shipped one, and calibrate it again.",
                    "刪除模型資料夾中的這個檔案即可改用內建的，之後請重新校準模型。",
                    command="calibrate",
                ),
            ) from error

    def features(self, topic: str, claims: Sequence[str]) -> list[dict[str, float]]:
        table = self._table
        if topic:
            rows = table.features(topic, claims)
        else:  # a statement is both the stem and the claim
            rows = [table.features(claim, [claim])[0] for claim in claims]
        return [
            row | {"association": table.association(topic, claim)}
            for row, claim in zip(rows, claims, strict=True)
        ]


class _Table:
    """The file lists the texts that hold each term, and the linked pairs of texts.

    SciPy's sparse matrices would serve, but importing them slows every start.
    """

    def __init__(self, file: Path) -> None:
        with file.open("rb") as stream, np.load(stream) as stored:
            self._codes, counts, self._holders = (stored[n] for n in ("codes", "counts", "holders"))
            self._links = {name: stored[name].T.astype(np.intp, order="C") for name in LINKS}
            self._lengths = stored["lengths"]
            self._associations, self._step = stored["associations"], float(stored["step"])
        # A question may be asked the other way round: what was the stem is now an option.
        self._links["reversed"] = self._links[HELD][::-1]
        self._texts = len(self._lengths)
        self._starts = np.concatenate([[0], np.cumsum(counts)])
        self._rarity = squared_rarity(self._texts, counts)

    def association(self, topic: str, claim: str) -> float:
        slots, values = associations(topic, claim)
        return math.fsum((self._associations[slots] * values).tolist()) * self._step

    def features(self, stem: str, claims: Sequence[str]) -> list[dict[str, float]]:
        """For each claim and kind of link, how like the linked pairs the stem and the claim are."""
        asked = self._likeness(stem)
        links = {}
        for name, (first, second) in self._links.items():
            like = asked[first]
            near = np.flatnonzero(like >= _NEAR)
            links[name] = np.bincount(second, like, self._texts), like[near], second[near]
        rows = []
        for claimed in (asked if claim == stem else self._likeness(claim) for claim in claims):
            row = {}
            for name, (reached, like, texts) in links.items():
                total = np.einsum("t,t", reached, claimed)
                row[f"precedent_{name}"] = math.log1p(total / _BACKGROUND)
                row[f"closest_{name}"] = float((like * claimed[texts]).max(initial=0)) ** 0.25
            rows.append(row)
        return rows

    def _likeness(self, text: str) -> NDArray[np.float64]:
        """The cosine with every text, squared so that a few close ones outweigh many far ones."""
        codes = np.array(term_codes(terms_of(text)), np.uint32)
        places = np.searchsorted(self._codes, codes).clip(max=len(self._codes) - 1)
        known = places[self._codes[places] == codes]
        shared = np.zeros(self._texts)
        for term in known:
            shared[self._holders[self._starts[term] : self._starts[term + 1]]] += self._rarity[term]
        length = self._rarity[known].sum() + (len(codes) - len(known)) * math.log(self._texts) ** 2
        return shared**2 / (self._lengths * (length or 1.0))
