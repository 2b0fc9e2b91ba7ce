"""From a path to an exam."""

from __future__ import annotations

from pathlib import Path

from pipeline.documents.encodings import read_text
from pipeline.documents.json_records import json_records
from pipeline.errors import InputError
from pipeline.exams.exam import Exam
from pipeline.records import LETTERS, Flag, Item, Key, Question, QuestionType


def read_exam(
    path: Path,
    *,
    key: Path | None = None,
    encoding: str | None = None,
    first_index: int | None = None,
    strict: bool = False,
) -> Exam:
    text, notes = read_text(path, encoding)
    items: dict[str, Item] = {}
    for number, (place, record) in enumerate(json_records(path, text), 1):
        if not isinstance(record, dict) or "question" not in record:
            raise InputError(f'{path}, {place}: no "question" field; add one.')
        question = Question(
            str(record.get("id", number)),
            record["question"],
            tuple(record.get("options", ())),
            QuestionType(record.get("type", "single")),
            record.get("passage", ""),
            record.get("negated"),
            tuple(map(Flag, record.get("flags", ()))),
        )
        accepted = record.get("accepted", [record["answer"]] if "answer" in record else None)
        if not set("".join(accepted or ())) <= set(LETTERS[: len(question.options)] or "TF"):
            raise InputError(f"{path}, {place}: the key is outside the options; mend it.")
        if question.id in items:
            raise InputError(f"{path}, {place}: the id {question.id} is used twice; change it.")
        items[question.id] = Item(
            question,
            None if accepted is None else Key(tuple(accepted)),
            record.get("lesson", ""),
            tuple(record["evidence"]) if "evidence" in record else None,
            record.get("explanation", ""),
        )
    return Exam(path, tuple(items.values()), notes=notes)
