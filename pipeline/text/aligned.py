"""Folding that keeps every offset, so that a match can be cut from the text as it was written."""

from __future__ import annotations

import unicodedata

from pipeline.text.folding import fold


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = fold(character)
        # ① labels an item: as a digit it would join the number that follows it.
        keep = len(folded) != 1 or unicodedata.category(character) == "No"
        self[code] = character if keep else folded
        return self[code]


_FOLDS = _Folds()


def aligned(text: str) -> str:
    """The text folded one character at a time."""
    return text.translate(_FOLDS).replace("甚么", "什么")
