"""Exams that arrive in a request, read by the code that reads exam files."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import UploadFile

from pipeline.errors import InputError
from pipeline.exams import Exam, item_to_json, read_exam
from pipeline.planning.plan import Switches, make_plan
from pipeline.records import Item
from pipeline.web.uploads import Upload, about_uploads, receive

MOST_QUESTIONS = 5_000


def read_uploaded(
    exam: UploadFile, key: UploadFile | None, encoding: str | None, first_index: int | None
) -> Exam:
    with TemporaryDirectory() as scratch:
        uploads = [receive(exam.file, exam.filename, Path(scratch, "exam"))]
        if key:
            uploads.append(receive(key.file, key.filename, Path(scratch, "key")))
        return _read(uploads, encoding=encoding, first_index=first_index)


def read_records(records: Sequence[dict[str, Any]]) -> tuple[Item, ...]:
    """Questions in the JSON format. A message's line number is the question's place."""
    lines = "".join(json.dumps(record) + "\n" for record in records)
    with TemporaryDirectory() as scratch:
        upload = receive(io.BytesIO(lines.encode()), "questions.jsonl", Path(scratch))
        exam = _read([replace(upload, name="questions")], encoding="utf-8")
    if exam.problems:
        problem = exam.problems[0]
        raise InputError(f"questions, {problem.place}: {problem.reason}")
    return exam.items


def exam_to_json(exam: Exam, switches: Switches) -> dict[str, Any]:
    # `negated` overrides detection, so detection's finding has a field of its own: a corrected
    # question that is sent back is then judged afresh.
    questions = [
        item_to_json(item) | {"read_as_negated": make_plan(item.question, switches).negated}
        for item in exam.items
    ]
    problems = [asdict(problem) for problem in exam.problems]
    return {"questions": questions, "problems": problems, "notes": exam.notes}


def _read(uploads: list[Upload], *, encoding: str | None, first_index: int | None = None) -> Exam:
    paper, *keys = uploads
    try:
        key = keys[0].path if keys else None
        exam = read_exam(paper.path, key=key, encoding=encoding, first_index=first_index)
    except InputError as error:
        raise InputError(about_uploads(str(error), uploads)) from None
    if len(exam.items) > MOST_QUESTIONS:
        raise InputError(
            f"{paper.name} has {len(exam.items):,} questions and the page takes "
            f"{MOST_QUESTIONS:,}; split it, or use `textbook-qa answer`."
        )
    problems = (
        replace(p, place=about_uploads(p.place, uploads), reason=about_uploads(p.reason, uploads))
        for p in exam.problems
    )
    notes = (about_uploads(note, uploads) for note in exam.notes)
    return replace(exam, problems=tuple(problems), notes=tuple(notes))
