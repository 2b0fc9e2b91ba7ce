"""What Moodle's two formats, GIFT and XML, have in common: their text and their weights."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.documents.lines import base_text, unwrap
from pipeline.documents.markdown import read_markdown
from pipeline.exams.draft import Draft, Kind, quoted
from pipeline.exams.exam import labelled
from pipeline.records import LETTERS
from pipeline.words import Words

FULL_MARKS = 100
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w+;")


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    weight: float
    """The percentage of the marks that it earns."""
    feedback: str = ""


def shown(text: str, notation: str) -> str:
    """`notation` is Moodle's name for the text's markup. All but plain text may hold HTML."""
    if notation == "markdown":
        text = "\n".join(line.text for line in read_markdown(text).lines)
    elif not notation.startswith("plain") and _MARKUP.search(text):
        from pipeline.documents.web_pages import read_html

        text = "\n".join(line.text for line in read_html("", text).lines)
    return unwrap(base_text(text))


def with_choices(draft: Draft, choices: Sequence[Choice], *, single: bool) -> Draft:
    lettered = list(zip(LETTERS, choices, strict=False))
    best = max((choice.weight for choice in choices), default=0)
    right = [
        letter
        for letter, choice in lettered
        if choice.weight > 0 and (choice.weight == best or not single)
    ]
    return replace(
        draft,
        kind=Kind.SINGLE if single else Kind.MULTIPLE,
        options=tuple(choice.text for choice in choices),
        key=("/" if single else "").join(right),
        explanation=draft.explanation or unwrap("\n".join(each.feedback for each in choices)),
    )


def with_short_answers(draft: Draft, choices: Sequence[Choice]) -> Draft:
    """Only answers with full marks score. A star, which stands for any text, is dropped."""
    texts = (choice.text.strip("*") for choice in choices if choice.weight >= FULL_MARKS)
    accepted = tuple(dict.fromkeys(filter(None, texts)))
    return replace(draft, kind=Kind.FILL_IN, key="\t".join(accepted), accepted=accepted or None)


def description_note(place: Words, text: str) -> Words:
    said = Words("a description, which is no question, was left out", "這是說明而不是題目，已略過")
    return labelled(place, said, quoted(text))
