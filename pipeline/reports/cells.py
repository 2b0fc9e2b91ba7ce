"""A question's parts as a table shows them. English keeps the JSON codes, for programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import TypeVar

from pipeline.records import LETTERS, Item, Passage, Question, QuestionType
from pipeline.reports.answers.words import SOURCES, TRUTH
from pipeline.reports.sheets import Cell, Column
from pipeline.words import Language, Words, verbatim

Code = TypeVar("Code", bound=StrEnum)

CHECKED = Column(Words("checked", "已核對"), 10)


def answer_name(question: Question, answer: str) -> Words:
    """An answer or a key as the paper would write it."""
    if question.options:
        return verbatim("".join(map(question.label, answer)))
    return verbatim(answer) if question.type is QuestionType.FILL_IN else TRUTH[answer]


def answer_cell(question: Question, answer: str | None, language: Language) -> str:
    if answer is None:
        return ""
    return answer_name(question, answer).chinese if language is Language.CHINESE else answer


def key_cell(item: Item, language: Language) -> str:
    accepted = item.key.accepted if item.key else ()
    return "/".join(answer_cell(item.question, key, language) for key in accepted)


def options_cell(question: Question, language: Language) -> str:
    return "\n".join(
        f"{option_name(question, letter, language)} {text}"
        for letter, text in zip(LETTERS, question.options, strict=False)
    )


def option_name(question: Question, letter: str, language: Language) -> str:
    return question.bracketed(letter) if language is Language.CHINESE else f"({letter})"


def passage_cells(questions: Iterable[Question], language: Language) -> Iterator[str]:
    """A group's passage is written for its first question, and the others point there."""
    first: dict[str, str] = {}
    for question in questions:
        if question.passage and (name := first.get(question.passage)):
            yield Words(f"As for question {name}", f"同第 {name} 題").in_language(language)
        else:
            first[question.passage] = question.id
            yield question.passage


def code_cell(code: Code, wording: Mapping[Code, Words], language: Language) -> str:
    return wording[code].chinese if language is Language.CHINESE else code.value


def yes_or_no(truth: bool | None, language: Language) -> Cell:
    if truth is None or language is Language.ENGLISH:
        return truth
    return "是" if truth else "否"


def listed(texts: Iterable[str], language: Language) -> str:
    return Words(", ", "，").in_language(language).join(filter(None, texts))


def origin(passage: Passage, language: Language) -> str:
    source, name = SOURCES[passage.source].in_language(language), passage.title or passage.document
    return listed([source, name, passage.url or passage.file, page_of(passage, language)], language)


def page_of(passage: Passage, language: Language) -> str:
    page = Words(f"p. {passage.page}", f"第 {passage.page} 頁")
    return page.in_language(language) if passage.page else ""
