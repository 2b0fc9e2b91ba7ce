"""The JSON API. docs/web.md describes it."""

from __future__ import annotations

import asyncio
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Form, HTTPException, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, Response

from pipeline.reports.answers.files import write_answers
from pipeline.reports.answers.page import answer_view
from pipeline.reports.answers.record import answer_to_json
from pipeline.reports.presentation import Presentation
from pipeline.web.exams import exam_to_json, read_records, read_uploaded
from pipeline.web.jobs import Job
from pipeline.web.service import Answered, Service
from pipeline.web.uploads import receive
from pipeline.words import Language, Words

_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "html": "text/html",
    "jsonl": "application/jsonl",
}
router = APIRouter(prefix="/api")


def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]


@router.get("/textbooks")
def list_textbooks(service: Served) -> dict[str, Any]:
    """The uploaded textbooks, and the size of the index that the server was given."""
    return asdict(service.library.holdings())


@router.post("/textbooks")
async def add_textbooks(service: Served, files: list[UploadFile], wait: bool = True) -> Response:
    """Index the files. Each replaces an earlier upload of the same name."""
    scratch = TemporaryDirectory()
    uploads = [
        await run_in_threadpool(receive, file.file, file.filename, Path(scratch.name))
        for file in files
    ]
    return await _reply(service.add(uploads, scratch), wait)


@router.delete("/textbooks/{book}")
async def remove_textbook(service: Served, book: str, wait: bool = True) -> Response:
    """Remove an uploaded textbook, and the server's copy of it."""
    holdings = await run_in_threadpool(service.library.holdings)
    if book not in (held.id for held in holdings.textbooks):
        raise HTTPException(404, Words("No uploaded textbook has this id.", "找不到這本課本。"))
    return await _reply(service.remove(book), wait)


@router.post("/exams")
def parse_exam(
    service: Served,
    exam: UploadFile,
    key: UploadFile | None = None,
    encoding: Annotated[str | None, Form()] = None,
    first_index: Annotated[int | None, Form(ge=0, le=1)] = None,
) -> dict[str, Any]:
    """The questions of an exam file, and the account of what else it held."""
    read = read_uploaded(exam, key, encoding, first_index)
    return exam_to_json(read, service.engine.settings.switches)


@router.post("/answers")
async def answer_questions(
    service: Served,
    questions: Annotated[list[dict[str, Any]], Body(embed=True, min_length=1)],
    wait: bool = True,
) -> Response:
    """Answer the questions from the textbooks as they are when the job starts."""
    items = await run_in_threadpool(read_records, questions)
    return await _reply(service.answer(items), wait)


@router.get("/jobs/{job}")
def show_job(service: Served, job: str) -> dict[str, Any]:
    """A job's progress and, once it has ended, its result or its error."""
    return _job_to_json(service.builds.find(job) or _exam_job(service, job))


@router.get("/jobs/{job}/answers.{kind}")
def download_answers(
    service: Served,
    job: str,
    kind: Literal["xlsx", "csv", "html", "jsonl"],
    language: Literal["en", "zh"] = "en",
) -> Response:
    """The file that `textbook-qa answer -o` writes."""
    answered = _answered(service, job)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"answers.{kind}")
        chosen = Language.CHINESE if language == "zh" else Language.ENGLISH
        write_answers(
            path, answered.pairs, answered.lessons.__getitem__, Presentation(language=chosen)
        )
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), headers=headers, media_type=_MEDIA_TYPES[kind])


@router.get("/jobs/{job}/view", include_in_schema=False)
def view_answers(service: Served, job: str) -> HTMLResponse:
    answered = _answered(service, job)
    return HTMLResponse(answer_view(answered.pairs, answered.lessons))


async def _reply(job: Job[Any], wait: bool) -> Response:
    if wait:
        # Waiting takes no thread, so a crowd of waiting requests cannot starve the others.
        await asyncio.shield(asyncio.wrap_future(job.outcome))
    return JSONResponse(await run_in_threadpool(_job_to_json, job), 200 if wait else 202)


def _job_to_json(job: Job[Any]) -> dict[str, Any]:
    progress = job.progress
    record: dict[str, Any] = {"job": job.id}
    if not job.outcome.done():
        counts = {"done": progress.done, "total": progress.total}
        return record | {"state": "running", "step": progress.step} | counts
    if error := job.outcome.exception():
        return record | {"state": "failed", "error": str(error)}
    result = job.outcome.result()
    if isinstance(result, Answered):
        return record | {"state": "done", "answers": [answer_to_json(*p) for p in result.pairs]}
    return record | {"state": "done"} | asdict(result)


def _exam_job(service: Service, job: str) -> Job[Answered]:
    if found := service.exams.find(job):
        return found
    raise HTTPException(
        404,
        Words(
            "There is no such job, or it is no longer kept; run it again.",
            "找不到這件工作，或已不再保留；請重新執行。",
        ),
    )


def _answered(service: Service, job: str) -> Answered:
    outcome = _exam_job(service, job).outcome
    if not outcome.done():
        raise HTTPException(
            409,
            Words(
                "The job is still running; wait until its state is done.",
                "工作還在進行，請等它完成。",
            ),
        )
    return outcome.result()
