"""The page's own routes for work on one saved exam: its questions and its results."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response

from pipeline.errors import InputError
from pipeline.reports.checks.banks import read_bank
from pipeline.reports.presentation import Presentation
from pipeline.web.records import check_size
from pipeline.web.results import RESULTS, Audited, Task
from pipeline.web.routes.common import (
    FileKind,
    LanguageCode,
    Served,
    download,
    job_reply,
)
from pipeline.web.wording import LANGUAGES
from pipeline.web.work.corrections import check_id_is_free, corrected, inserted, with_passage
from pipeline.web.work.reading import on_disk
from pipeline.web.work.saved import Entry, SavedExam
from pipeline.words import Words, verbatim

Fields = Annotated[dict[str, Any], Body()]
Mark = Annotated[bool, Body()]

_FILE_NAMES = {Task.ANSWERS: Words("answers", "作答結果"), Task.CHECK: Words("check", "檢查結果")}
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\s]+')
_LONGEST_FILE_NAME = 60
router = APIRouter(prefix="/api/work/{exam}", include_in_schema=False)


@router.post("/questions")
def add_question(service: Served, exam: str, fields: Fields) -> None:
    item = corrected(None, fields)
    with service.store.exam(exam) as stored:
        saved = stored.load()
        check_size(len(saved.items) + 1, verbatim(saved.name))
        check_id_is_free(item.question.id, saved.items)
        stored.keep_entries(inserted([*saved.entries.items()], None, Entry(item, None)))


@router.patch("/questions/{number}")
def correct_question(service: Served, exam: str, number: int, fields: Fields) -> None:
    with service.store.exam(exam) as stored:
        entry = stored.entry(number)
        item = corrected(entry.item, fields)
        if item.question.id != entry.item.question.id:
            check_id_is_free(item.question.id, stored.load().items)
        stored.keep_entry(number, replace(entry, item=item))
        old, new = entry.item.question.passage, item.question.passage
        if old and new and old != new:
            for sister in with_passage(stored.load().entries, old, new).items():
                stored.keep_entry(*sister)


@router.put("/questions/{number}/checked")
def mark_checked(service: Served, exam: str, number: int, checked: Mark) -> None:
    with service.store.exam(exam) as stored:
        stored.keep_entry(number, replace(stored.entry(number), checked=checked))


@router.put("/questions/{number}/deleted")
def mark_deleted(service: Served, exam: str, number: int, deleted: Mark) -> None:
    with service.store.exam(exam) as stored:
        entry = stored.entry(number)
        if entry.deleted and not deleted:
            check_id_is_free(entry.item.question.id, stored.load().items)
        stored.keep_entry(number, replace(entry, deleted=deleted))


@router.post("/results/{task}")
async def start_task(
    request: Request,
    service: Served,
    exam: str,
    task: Task,
    escalate: bool = False,
    wait: bool = True,
) -> Response:
    def load() -> SavedExam:
        with service.store.exam(exam) as stored:
            return stored.load()

    if not (saved := await run_in_threadpool(load)).items:
        raise InputError(Words("The exam has no questions.", "這份試卷沒有題目。"))
    return await job_reply(request, service.start_saved(saved, task, escalate=escalate), wait)


@router.get("/results/{task}.{kind}")
def download_result(
    service: Served,
    exam: str,
    task: Task,
    kind: FileKind,
    written_in: LanguageCode = "en",
    filter: str = "all",
) -> Response:
    with service.store.exam(exam) as stored:
        saved, paper, result = stored.load(), stored.paper(), stored.result(task, RESULTS[task])
    language = LANGUAGES[written_in]
    presentation = Presentation(saved.name, language, filter, saved.checked)

    def write(path: Path) -> None:
        if isinstance(result, Audited):
            items = [checked.item for checked in result.audit.checked]
            with on_disk(paper) as source:
                bank = read_bank(source.path, items, saved.reading.encoding)
            result.write(path, presentation, [bank])
        else:
            result.write(path, presentation)

    name = _NOT_IN_FILE_NAMES.sub(" ", saved.name)[:_LONGEST_FILE_NAME]
    return download(f"{name} {_FILE_NAMES[task].in_language(language)}", kind, write)


@router.get("/results/{task}")
def view_result(service: Served, exam: str, task: Task) -> HTMLResponse:
    with service.store.exam(exam) as stored:
        result = stored.result(task, RESULTS[task])
    return HTMLResponse(result.view(Presentation()))
