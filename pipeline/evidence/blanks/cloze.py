"""A stem, cut at its blank."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pipeline.planning.asking import QUESTION_WORD
from pipeline.text.aligned import aligned
from pipeline.text.overlap import terms_of

_BRACKETS = re.compile(r"[(\[【〔][\s_?]*[)\]】〕]")
_UNDERLINE = re.compile("[_□ˍ]+")
_QUESTION_PHRASE = re.compile(f"(?:{QUESTION_WORD.pattern})(?:一?[个项种座条位些]|一|[里者])?")
_WRAPPING = " \u3000「」“”"


@dataclass(frozen=True, slots=True)
class Cloze:
    left: str
    right: str
    """Both folded."""

    @property
    def text(self) -> str:
        return f"{self.left}□{self.right}"

    @property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text)


def read_cloze(stem: str) -> Cloze:
    """Brackets mark the blank that is asked, and underlines any others.

    A question that asks outright has its gap at the question word, wherever the answer is written.
    """
    text = aligned(stem)
    gap = _BRACKETS.search(text) or _UNDERLINE.search(text)
    start, end = gap.span() if gap else (len(text), len(text))
    is_last = not any(map(str.isalnum, text[end:]))
    if is_last and (not gap or text[:start].rstrip().endswith("?")):
        text = text[:start].rstrip("?:。 ")
        phrases = list(_QUESTION_PHRASE.finditer(text))
        start, end = phrases[-1].span() if phrases else (len(text), len(text))
    return Cloze(text[:start].rstrip(_WRAPPING), text[end:].lstrip(_WRAPPING))
