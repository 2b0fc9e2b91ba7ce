"""Answers as HTML: the view that the page shows, and the same view as a file of its own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pipeline.records import (
    LETTERS,
    Answer,
    Citation,
    Flag,
    Item,
    Judgment,
    Passage,
    QuestionType,
    Source,
)
from pipeline.reports.answers import words as answer_words
from pipeline.reports.answers.claims import deciding_sentence, judged
from pipeline.reports.answers.lessons import Lessons
from pipeline.selection.decision import UNSURE_BELOW
from pipeline.templating import templates_with

_TEMPLATES = templates_with(
    words=answer_words, unsure_below=UNSURE_BELOW, deciding_sentence=deciding_sentence
)
_WEB_ADDRESS = re.compile(r"https?://[^\s\0-\x1f]+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Choice:
    letter: str
    text: str
    score: float | None
    chosen: bool
    keyed: bool
    judgment: Judgment | None


@dataclass(frozen=True, slots=True)
class _Quote:
    passage: Passage
    stretches: tuple[tuple[str, str], ...]
    """The paragraph in pieces, each "unread", "read" or "support"."""
    link: str
    before: Sequence[Passage]
    after: Sequence[Passage]


@dataclass(frozen=True, slots=True)
class _Card:
    item: Item
    answer: Answer
    correct: bool | None
    choices: tuple[_Choice, ...]
    judgment: Judgment | None
    """Of a statement or a blank."""
    quotes: tuple[_Quote, ...]
    """The one with the supporting sentence is first."""
    filters: tuple[str, ...]


def answer_view(answered: Sequence[tuple[Item, Answer]], lessons: Lessons) -> str:
    """A fragment, to be styled by answers.css. It needs no script."""
    return _render("answers-view.html", answered, lessons)


def answer_document(answered: Sequence[tuple[Item, Answer]], lessons: Lessons) -> str:
    return _render("answers.html", answered, lessons)


def _render(name: str, answered: Sequence[tuple[Item, Answer]], lessons: Lessons) -> str:
    cards = [_card(item, answer, lessons) for item, answer in answered]
    counts = Counter(kind for card in cards for kind in card.filters)
    html = _TEMPLATES.get_template(name).render(cards=cards, counts=counts)
    return html.encode(errors="replace").decode()  # a lone surrogate cannot be saved or sent


def _card(item: Item, answer: Answer, lessons: Lessons) -> _Card:
    correct = item.grade(answer.answer)
    filters = {
        "unsure": answer.answer is None or answer.confidence < UNSURE_BELOW,
        "uncovered": Flag.NOT_COVERED in answer.flags,
        "disagrees": answer.answer is not None and correct is False,
    }
    evidence = sorted(answer.evidence, key=lambda citation: not citation.support)
    return _Card(
        item,
        answer,
        correct,
        tuple(_choices(item, answer)),
        judged(item.question, answer).get(""),
        tuple(_quote(citation, lessons) for citation in evidence),
        tuple(name for name, applies in filters.items() if applies),
    )


def _choices(item: Item, answer: Answer) -> Iterator[_Choice]:
    if item.question.type is QuestionType.FILL_IN:
        return
    options, judgments = item.question.options, judged(item.question, answer)
    keyed = "".join(item.key.accepted) if item.key else ""
    labelled = zip(LETTERS, options, strict=False) if options else (("T", ""), ("F", ""))
    for place, (letter, text) in enumerate(labelled):
        score = answer.scores[place] if place < len(answer.scores) else None
        yield _Choice(
            letter,
            text,
            score,
            letter in (answer.answer or ""),
            letter in keyed,
            judgments.get(letter),
        )


def _quote(citation: Citation, lessons: Lessons) -> _Quote:
    passage = citation.passage
    lesson = lessons.get(passage, ())
    return _Quote(
        passage,
        _stretches(citation),
        passage.url if _WEB_ADDRESS.fullmatch(passage.url) else "",
        [paragraph for paragraph in lesson if paragraph.number < passage.number],
        [paragraph for paragraph in lesson if paragraph.number > passage.number],
    )


def _stretches(citation: Citation) -> tuple[tuple[str, str], ...]:
    before, found, after = citation.passage.text.partition(citation.text)
    # The exam's own passage already stands above its question in full.
    if not found or citation.passage.source is Source.EXAM:
        before = after = ""
    lead, support, rest = (
        citation.text.partition(citation.support) if citation.support else (citation.text, "", "")
    )
    kinds = ("unread", "read", "support", "read", "unread")
    pieces = zip(kinds, (before, lead, support, rest, after), strict=True)
    return tuple((kind, text) for kind, text in pieces if text)
