"""Answers as HTML: the view that the page shows, and the same view as a file of its own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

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
from pipeline.reports.cells import answer_name
from pipeline.reports.presentation import PLAIN, Presentation
from pipeline.selection.decision import UNSURE_BELOW
from pipeline.templating import templates_with

_TEMPLATES = templates_with(
    words=answer_words,
    answer_name=answer_name,
    unsure_below=UNSURE_BELOW,
    deciding_sentence=deciding_sentence,
)
_WEB_ADDRESS = re.compile(r"https?://[^\s\0-\x1f]+", re.IGNORECASE)
_Stretches = tuple[tuple[str, str], ...]
"""A paragraph in pieces, each "unread", "read" or "support"."""


@dataclass(frozen=True, slots=True)
class _Choice:
    letter: str
    """Or T or F."""
    text: str
    score: float | None
    chosen: bool
    keyed: bool
    judgment: Judgment | None


@dataclass(frozen=True, slots=True)
class _Quote:
    passage: Passage
    stretches: _Stretches
    link: str
    before: Sequence[_Stretches]
    after: Sequence[_Stretches]


@dataclass(frozen=True, slots=True)
class Card:
    item: Item
    answer: Answer
    correct: bool | None
    choices: tuple[_Choice, ...]
    judgment: Judgment | None
    """Of a statement or a blank."""
    quotes: tuple[_Quote, ...]
    """The one with the supporting sentence is first."""
    filters: tuple[str, ...]


def answer_view(
    answered: Sequence[tuple[Item, Answer]],
    lessons: Lessons,
    presentation: Presentation = PLAIN,
) -> str:
    """A fragment, to be styled by answers.css. It needs no script."""
    return _render("answers-view.html", answered, lessons, presentation)


def answer_document(
    answered: Sequence[tuple[Item, Answer]],
    lessons: Lessons,
    presentation: Presentation = PLAIN,
) -> str:
    return _render("answers.html", answered, lessons, presentation)


def render_cards(
    name: str, cards: Sequence[Card], presentation: Presentation, **more: object
) -> str:
    counts = Counter(kind for card in cards for kind in card.filters)
    if not counts[presentation.filter]:
        presentation = replace(presentation, filter="all")
    template = _TEMPLATES.get_template(name)
    html = template.render(cards=cards, counts=counts, presentation=presentation, **more)
    return html.encode(errors="replace").decode()  # a lone surrogate cannot be saved or sent


def _render(
    name: str, answered: Sequence[tuple[Item, Answer]], lessons: Lessons, presentation: Presentation
) -> str:
    cards = [card_of(item, answer, lessons) for item, answer in answered]
    runs = groupby(cards, lambda card: card.item.question.passage)
    groups = [(passage, list(run)) for passage, run in runs]
    return render_cards(name, cards, presentation, groups=groups)


def card_of(item: Item, answer: Answer, lessons: Lessons) -> Card:
    correct = item.grade(answer.answer)
    filters = {
        "unsure": answer.answer is None or answer.confidence < UNSURE_BELOW,
        "uncovered": Flag.NOT_COVERED in answer.flags,
        "disagrees": answer.answer is not None and correct is False,
    }
    # The exam's own passage already stands above its questions in full.
    cited = (one for one in answer.evidence if one.support or one.passage.source is not Source.EXAM)
    evidence = sorted(cited, key=lambda citation: not citation.support)
    return Card(
        item,
        answer,
        correct,
        tuple(_choices(item, answer)),
        judged(item.question, answer).get(""),
        tuple(_quote(citation, answer.evidence, lessons) for citation in evidence),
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


def _quote(citation: Citation, seen: Sequence[Citation], lessons: Lessons) -> _Quote:
    passage = citation.passage
    lesson = lessons.get(passage, ())
    return _Quote(
        passage,
        _stretches(passage, seen, citation),
        passage.url if _WEB_ADDRESS.fullmatch(passage.url) else "",
        [_stretches(other, seen) for other in lesson if other.number < passage.number],
        [_stretches(other, seen) for other in lesson if other.number > passage.number],
    )


def _stretches(
    passage: Passage, seen: Sequence[Citation], own: Citation | None = None
) -> _Stretches:
    """Whatever the reader saw of a paragraph is read, under whichever citation it saw it."""
    text = passage.text
    if own and passage.source is Source.EXAM:
        text = own.support
    elif own and own.text not in text:
        text = own.text
    kinds = ["unread"] * len(text)
    read = [("read", one.text) for one in seen if one.passage == passage]
    for kind, piece in (*read, ("support", own.support if own else "")):
        if (start := text.find(piece)) >= 0:
            kinds[start : start + len(piece)] = [kind] * len(piece)
    runs = groupby(zip(kinds, text, strict=True), itemgetter(0))
    return tuple((kind, "".join(map(itemgetter(1), run))) for kind, run in runs)
