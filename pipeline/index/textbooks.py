"""Adds textbook files to a draft."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from pipeline.corpus.textbooks.reading import read_textbook
from pipeline.index import entries
from pipeline.index.draft import Draft
from pipeline.index.inputs import SourceFile
from pipeline.index.terms import lesson_terms
from pipeline.progress import Status
from pipeline.records import Passage
from pipeline.words import Words


def add_lessons(
    draft: Draft, files: Iterable[SourceFile], encoding: str | None, status: Status
) -> None:
    for file in files:
        status(Words(f"Reading {file.path.name}", f"正在讀取 {file.path.name}"))
        textbook = read_textbook(file.path, encoding=encoding)
        done = draft.begin(file, 0)
        for ordinal, lesson in islice(enumerate(_lessons(textbook.passages)), done, None):
            origin = entries.Origin(file.key, ordinal)
            draft.add(file.key, entries.encode(lesson, lesson_terms(lesson), origin), ordinal + 1)
        draft.end(file.key, textbook.notes)


def _lessons(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    lesson: list[Passage] = []
    for passage in passages:
        if lesson and (
            passage.document != lesson[-1].document or passage.number <= lesson[-1].number
        ):
            yield lesson
            lesson = []
        lesson.append(passage)
    if lesson:
        yield lesson
