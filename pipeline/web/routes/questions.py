"""Routes that read, answer and check the questions in a request, and save nothing."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel, Field

from pipeline.reports.presentation import Presentation
from pipeline.web.records import question_to_json, read_records
from pipeline.web.results import RESULTS, Task
from pipeline.web.routes.common import (
    Encoding,
    FileKind,
    FirstIndex,
    LanguageCode,
    Served,
    download,
    job_as_it_is,
    job_reply,
)
from pipeline.web.service import Order, Service
from pipeline.web.wording import LANGUAGES, reply
from pipeline.web.work.reading import Papers, file_from
from pipeline.web.work.store import NotFoundError
from pipeline.words import Words

_NO_SUCH_JOB = Words(
    "There is no such job, or it is no longer kept; run it again.",
    "找不到這件工作，或已不再保留；請重新執行。",
)
_STILL_RUNNING = Words(
    "The job is still running; wait until its state is done.", "工作還在進行，請等它完成。"
)
router = APIRouter(prefix="/api")


class Questions(BaseModel):
    questions: list[dict[str, Any]] = Field(min_length=1)
    lessons: tuple[str, ...] = ()
    escalate: bool = False


@router.post("/exams")
def parse_exam(
    request: Request,
    service: Served,
    exam: UploadFile,
    key: UploadFile | None = None,
    encoding: Encoding = None,
    first_index: FirstIndex = None,
) -> Response:
    """The questions of an exam file, and the account of what else it held."""
    read = Papers(file_from(exam), file_from(key) if key else None, encoding, first_index).read()
    questions = [question_to_json(item, service.engine.settings.switches) for item in read.items]
    problems = list(map(asdict, read.problems))
    return reply(request, {"questions": questions, "problems": problems, "notes": read.notes})


@router.post("/answers")
async def answer_questions(
    request: Request, service: Served, body: Questions, wait: bool = True
) -> Response:
    """Answer the questions from the textbooks as they are when the job starts."""
    return await _start(request, service, Task.ANSWERS, body, wait)


@router.post("/check")
async def check_questions(
    request: Request, service: Served, body: Questions, wait: bool = True
) -> Response:
    """Check the keys against the textbooks, and against their previous editions if any are held."""
    return await _start(request, service, Task.CHECK, body, wait)


@router.get("/jobs/{job}")
def show_job(request: Request, service: Served, job: str) -> Response:
    """A job's progress and, once it has ended, its result or its error."""
    if not (found := service.job(job)):
        raise NotFoundError(_NO_SUCH_JOB)
    return job_as_it_is(request, found)


@router.get("/jobs/{job}/{task}.{kind}")
def download_result(
    service: Served, job: str, task: Task, kind: FileKind, language: LanguageCode | None = None
) -> Response:
    """The file that `textbook-qa answer -o` or `textbook-qa check -o` writes."""
    if not (found := service.exams.find(job)):
        raise NotFoundError(_NO_SUCH_JOB)
    if not found.outcome.done():
        raise HTTPException(409, _STILL_RUNNING)
    if not isinstance(result := found.outcome.result(), RESULTS[task]):
        raise NotFoundError(_NO_SUCH_JOB)
    presentation = Presentation(language=LANGUAGES[language] if language else None)
    return download(task, kind, partial(result.write, presentation=presentation))


async def _start(
    request: Request, service: Service, task: Task, body: Questions, wait: bool
) -> Response:
    items = await run_in_threadpool(read_records, body.questions)
    job = service.start(Order(task, items, body.lessons, body.escalate))
    return await job_reply(request, job, wait)
