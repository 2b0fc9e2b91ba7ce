"""The questions of several exams as one list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pipeline.exams.exam import Exam
from pipeline.records import Item
from pipeline.sequences import spooled


def merged(exams: Sequence[Exam]) -> Sequence[Item]:
    return items_of(distinguished(exams))


def items_of(exams: Sequence[Exam]) -> Sequence[Item]:
    if len(exams) == 1:
        return exams[0].items
    return spooled(item for exam in exams for item in exam.items)


def distinguished(exams: Sequence[Exam]) -> list[Exam]:
    """If two exams share an id, all ids get their file's name in front."""
    ids = (item.question.id for exam in exams for item in exam.items)
    if len(exams) == 1 or len(set(ids)) == sum(len(exam.items) for exam in exams):
        return list(exams)
    return [
        replace(exam, items=spooled(_prefixed(name, item) for item in exam.items))
        for name, exam in zip(_distinct_names(exams), exams, strict=True)
    ]


def _prefixed(name: str, item: Item) -> Item:
    return replace(item, question=replace(item.question, id=f"{name}:{item.question.id}"))


def _distinct_names(exams: Sequence[Exam]) -> list[str]:
    for names in ([exam.path.stem for exam in exams], [exam.path.name for exam in exams]):
        if len(set(names)) == len(names):
            return names
    return [f"{exam.path.stem}~{number}" for number, exam in enumerate(exams, 1)]
