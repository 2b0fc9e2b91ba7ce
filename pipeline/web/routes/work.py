"""The page's own routes for its saved exams: adding, listing, naming and deleting them."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Body, Form, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import BaseModel, StringConstraints

from pipeline.progress import Status
from pipeline.web.records import question_to_json
from pipeline.web.results import Task
from pipeline.web.routes.replies import Served, job_reply
from pipeline.web.routes.textbooks import DEMO_BOOK
from pipeline.web.uploads import Edition, receive
from pipeline.web.wording import reply
from pipeline.web.work.corrections import open_problems
from pipeline.web.work.pasted import as_paper
from pipeline.web.work.reading import Papers, file_from, read_together, save, save_again
from pipeline.web.work.saved import File

Encoding = Annotated[str | None, Form()]
FirstIndex = Annotated[int | None, Form(ge=0, le=1)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]

router = APIRouter(prefix="/api/work", include_in_schema=False)


class Changes(BaseModel):
    name: Name | None = None
    lessons: list[str] | None = None
    deleted: bool | None = None
    dismissed: int | None = None
    """The place of a problem that the teacher has dealt with."""


@router.get("")
def list_work(request: Request, service: Served) -> Response:
    given = service.engine.configuration
    model = {"name": given.llm_model, "host": urlsplit(given.llm_url or "").hostname}
    work = {
        "exams": list(map(asdict, service.store.summaries())),
        "pasted": service.store.pasted_text(),
        "language_model": model if given.escalate else None,
    }
    return reply(request, work)


@router.post("")
def add_files(
    service: Served,
    files: list[UploadFile],
    encoding: Encoding = None,
    first_index: FirstIndex = None,
) -> dict[str, str]:
    read = read_together(list(map(file_from, files)), encoding, first_index)
    return {"id": [save(service.store, papers, exam) for papers, exam in read][-1]}


@router.put("/pasted")
def keep_pasted_text(service: Served, text: Annotated[str, Body(embed=True)]) -> None:
    service.store.keep_pasted_text(text)


@router.post("/pasted")
def add_pasted_text(
    service: Served,
    text: Annotated[str, Form()],
    name: Annotated[Name, Form()],
    first_index: FirstIndex = None,
) -> dict[str, str]:
    papers = Papers(File(name, as_paper(text).encode()), first_index=first_index)
    return {"id": save(service.store, papers, papers.read())}


@router.post("/demo")
async def add_demo(request: Request, service: Served, wait: bool = True) -> Response:
    def add(status: Status) -> None:
        with TemporaryDirectory() as scratch, service.demo.lessons.open("rb") as lessons:
            upload = receive(lessons, DEMO_BOOK, Path(scratch))
            service.bookcase.add(Edition.CURRENT, [upload], status)

    papers = Papers(File("示範試卷 (demo).jsonl", service.demo.exam.read_bytes()))
    await run_in_threadpool(lambda: save(service.store, papers, papers.read()))
    return await job_reply(request, service.change_books(add), wait)


@router.patch("/{exam}")
def change_exam(service: Served, exam: str, changes: Changes) -> None:
    with service.store.exam(exam) as stored:
        if changes.name is not None:
            stored.rename(changes.name)
        if changes.lessons is not None:
            stored.choose(changes.lessons)
        if changes.deleted is not None:
            stored.set_deleted(changes.deleted)
        if (place := changes.dismissed) is not None:
            reading = stored.load().reading
            dismissed = (*reading.dismissed, *reading.problems[place : place + 1])
            stored.keep_reading(replace(reading, dismissed=dismissed))


@router.delete("/{exam}")
def erase_exam(service: Served, exam: str) -> None:
    with service.store.exam(exam) as stored:
        stored.erase()


@router.put("/{exam}/key")
def set_key(service: Served, exam: str, key: UploadFile) -> None:
    save_again(service.store, exam, key=file_from(key))


@router.delete("/{exam}/key")
def drop_key(service: Served, exam: str) -> None:
    save_again(service.store, exam, key=None)


@router.put("/{exam}/reading")
def set_reading(
    service: Served, exam: str, encoding: Encoding = None, first_index: FirstIndex = None
) -> None:
    save_again(service.store, exam, encoding=encoding, first_index=first_index)


@router.get("/{exam}")
def show_exam(request: Request, service: Served, exam: str) -> Response:
    # Asked first, so that a job which ends meanwhile is in the one or the other.
    running = service.saved_exams.unfinished(exam)
    with service.store.exam(exam) as stored:
        saved, results = stored.load(), stored.results()
    switches, reading = service.engine.settings.switches, saved.reading
    record = {
        "id": saved.id,
        "name": saved.name,
        "key_name": saved.key_name,
        "encoding": reading.encoding,
        "first_index": reading.first_index,
        "lessons": saved.lessons,
        "entries": [
            {"number": number, "checked": entry.checked, "deleted": entry.deleted}
            | {"question": question_to_json(entry.item, switches)}
            for number, entry in saved.entries.items()
        ],
        "problems": [
            asdict(problem) | {"number": place} for place, problem in open_problems(saved).items()
        ],
        "notes": reading.notes,
        "results": [
            {"task": task, "stale": inputs != service.inputs_of(saved, Task(task))}
            for task, inputs in results.items()
        ],
        "running": running and running.id,
    }
    return reply(request, record)
