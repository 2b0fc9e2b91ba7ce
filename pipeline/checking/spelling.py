"""Text as it is compared: without script, width or punctuation, but with all that it says."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Set

from pipeline.text.aligned import aligned
from pipeline.text.folding import fold

_DASHES = re.compile("[‐-―−~〜]+")
# These marks are part of a number: -5, 3.5, 1/2, 1:2, 5%.
_OF_A_NUMBER = re.compile(r"(-(?=\d)|(?<=\d)[./:](?=\d)|(?<=\d)[%‰])")


class _Unpunctuated(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = "" if unicodedata.category(chr(code))[0] in "PZC" else chr(code)
        return self[code]


_UNPUNCTUATED = _Unpunctuated()


def essence(text: str) -> str:
    """Equal for two spellings of the same words. Unlike `bare`, it keeps 3.5 from 35, > from <."""
    # Folding a character depends on its neighbours, which punctuation may separate from it.
    pieces = _OF_A_NUMBER.split(_DASHES.sub("-", aligned(fold(text))))
    pieces[::2] = (piece.translate(_UNPUNCTUATED) for piece in pieces[::2])
    return "".join(pieces)


def likeness(one: Set[str], other: Set[str]) -> float:
    """The share of all their terms that two texts have in common."""
    shared = len(one & other)
    return shared and shared / (len(one) + len(other) - shared)
