"""A lesson as the paper's annotators saw it: ||| parts paragraphs and || parts sentences."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pipeline.records import LETTERS, Item, Passage
from pipeline.text.folding import sentences

LABEL = "SE"
_BETWEEN_BARS = re.compile(r"(.*?)(\|{2,}|\Z)", re.DOTALL)
# A lesson's own bars would read as separators, and a browser counts line ends in its own way.
_HARMLESS = str.maketrans({"|": "｜", "\n": " ", "\r": None})


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    paragraph: int


def to_task(
    item: Item, lesson: Sequence[Passage], is_gold: Callable[[str], bool]
) -> dict[str, Any]:
    """A record for Doccano to import. It shows all but `text` and `label` beside the lesson."""
    text = "|||".join(
        "||".join(part.translate(_HARMLESS) for part in sentences(passage.text.strip()))
        for passage in lesson
    )
    question = item.question
    options = zip(LETTERS, question.options, strict=False)
    # Every record has every key: Doccano fills a missing one with NaN, and then imports nothing.
    return {
        "text": text,
        "label": [[s.start, s.end, LABEL] for s in split(text) if is_gold(text[s.start : s.end])],
        # Doccano puts its own number in "id".
        "question_id": question.id,
        "passage": question.passage,
        "qtext": question.stem,
        "options": " ".join(f"({letter}) {option}" for letter, option in options),
        "answer": " or ".join(item.key.accepted) if item.key else "",
        "lesson": lesson[0].document,
    }


def split(text: str) -> list[Sentence]:
    """At the bars, or at punctuation if the text has none."""
    if "||" not in text:
        ends = list(accumulate(map(len, sentences(text))))
        return [Sentence(start, end, 0) for start, end in zip([0, *ends], ends, strict=False)]
    found, paragraph = [], 0
    for match in _BETWEEN_BARS.finditer(text):
        if match[1].strip():
            found.append(Sentence(*match.span(1), paragraph))
        paragraph += len(match[2]) > 2
    return found


def join(text: str, chosen: Iterable[int]) -> list[str]:
    """The chosen sentences as passages: neighbours in one paragraph make one."""
    parts, wanted = split(text), set(chosen)
    passages: list[str] = []
    for place in sorted(wanted):
        part = parts[place]
        if not (place - 1 in wanted and parts[place - 1].paragraph == part.paragraph):
            passages.append("")
        passages[-1] += text[part.start : part.end]
    return [passage.strip() for passage in passages]
