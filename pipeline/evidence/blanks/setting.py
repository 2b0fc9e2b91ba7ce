"""A sentence of the evidence, set beside a stem."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pipeline.evidence.blanks.cloze import Cloze
from pipeline.evidence.blanks.spans import Word

Row = dict[str, float]

JOINS = tuple("、和与及或")
SHARE_SCALE = 4
"""Shares are small beside the features that are 0 or 1, and would be held back by the penalty."""


@dataclass(frozen=True)
class Setting:
    text: str
    """Folded, as all the text here is."""
    words: tuple[Word, ...]
    cloze: Cloze
    weights: Row
    """Of the stem's terms."""
    evidence: str
    terms: Mapping[str, int]
    """Words that are often keys, by grade."""

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where the sentence has each term of the stem."""
        held = (term for term in self.weights if term in self.text)
        return {term: [found.start() for found in re.finditer(term, self.text)] for term in held}

    @cached_property
    def paired(self) -> list[bool]:
        """For each character, whether the stem has it beside one of its neighbours."""
        text, stem = self.text, self.cloze.text
        return [
            text[max(at - 1, 0) : at + 1] in stem or text[at : at + 2] in stem
            for at in range(len(text))
        ]
