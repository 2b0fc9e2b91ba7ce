"""Exams that arrive in a request, read by the code that reads exam files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import UploadFile

from pipeline.errors import InputError
from pipeline.exams import Exam, item_to_json, read_exam, read_questions
from pipeline.planning.plan import Switches, make_plan
from pipeline.records import Item
from pipeline.web.uploads import receive
from pipeline.words import Words, verbatim

MOST_QUESTIONS = 5_000
_DETECTED = "read_as_negated"


def read_uploaded(
    exam: UploadFile, key: UploadFile | None, encoding: str | None, first_index: int | None
) -> Exam:
    with TemporaryDirectory() as scratch:
        paper = receive(exam.file, exam.filename, Path(scratch, "exam"))
        keys = receive(key.file, key.filename, Path(scratch, "key")) if key else None
        read = read_exam(
            paper.path,
            key=keys.path if keys else None,
            encoding=encoding,
            first_index=first_index,
            name=paper.name,
            key_name=keys.name if keys else "",
        )
    _check_size(len(read.items), verbatim(paper.name))
    return read


def read_records(records: Sequence[dict[str, Any]]) -> tuple[Item, ...]:
    """Questions in the JSON format."""
    name = Words("questions", "題目")
    _check_size(len(records), name)
    # Ours would otherwise come back in the answers, as a field of the user's own.
    theirs = [{k: v for k, v in record.items() if k != _DETECTED} for record in records]
    return read_questions(theirs, name).items


def exam_to_json(exam: Exam, switches: Switches) -> dict[str, Any]:
    # `negated` overrides detection, so detection's finding has a field of its own: a corrected
    # question that is sent back is then judged afresh.
    questions = [
        item_to_json(item) | {_DETECTED: make_plan(item.question, switches).negated}
        for item in exam.items
    ]
    problems = [asdict(problem) for problem in exam.problems]
    return {"questions": questions, "problems": problems, "notes": exam.notes}


def _check_size(count: int, name: Words) -> None:
    if count > MOST_QUESTIONS:
        raise InputError(
            Words(
                f"It has {count:,} questions and the page takes {MOST_QUESTIONS:,}.",
                f"共有 {count:,} 題，網頁一次最多處理 {MOST_QUESTIONS:,} 題。",
            ),
            name,
            Words("Split it.", "請分成幾份。", command="answer"),
        )
