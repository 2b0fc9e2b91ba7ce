"""The questions of several exams as one list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pipeline.exams.exam import Exam
from pipeline.records import Item


def merged(exams: Sequence[Exam]) -> list[Item]:
    """If two exams share an id, all ids get their file's name in front."""
    items = [item for exam in exams for item in exam.items]
    if len({item.question.id for item in items}) == len(items):
        return items
    return [
        replace(item, question=replace(item.question, id=f"{name}:{item.question.id}"))
        for name, exam in zip(_distinct_names(exams), exams, strict=True)
        for item in exam.items
    ]


def _distinct_names(exams: Sequence[Exam]) -> list[str]:
    for names in ([exam.path.stem for exam in exams], [exam.path.name for exam in exams]):
        if len(set(names)) == len(names):
            return names
    return [f"{exam.path.stem}~{number}" for number, exam in enumerate(exams, 1)]
