"""A stem, cut at its blank."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pipeline.planning.asking import QUESTION_WORD
from pipeline.text.aligned import aligned
from pipeline.text.overlap import terms_of

_BLANK = re.compile(r"[(\[【〔「][\s_?]*[)\]】〕」]|_+|[□○ˍ]{2,}|□")
_QUESTION_PHRASE = re.compile(f"(?:{QUESTION_WORD.pattern})(?:一?[个项种座条位些]|一|[里者])?")
_WRAPPING = " \u3000「」“”"


@dataclass(frozen=True, slots=True)
class Cloze:
    left: str
    right: str
    """Both folded."""

    @property
    def terms(self) -> frozenset[str]:
        return terms_of(f"{self.left}□{self.right}")


def read_cloze(stem: str) -> Cloze:
    """The first blank; without one, the question word, or else the end of the stem."""
    text = aligned(stem)
    gap = _BLANK.search(text) or _QUESTION_PHRASE.search(text)
    if gap is None:
        return Cloze(text.rstrip("?:。 "), "")
    return Cloze(text[: gap.start()].rstrip(_WRAPPING), text[gap.end() :].lstrip(_WRAPPING))
