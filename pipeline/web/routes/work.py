"""The page's own routes for its saved exams: listing, showing, naming and deleting them."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Body, Request
from fastapi.responses import Response
from pydantic import BaseModel, StringConstraints

from pipeline.web.records import question_to_json
from pipeline.web.results import Task
from pipeline.web.routes.common import Served
from pipeline.web.wording import reply
from pipeline.web.work.corrections import open_problems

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
    # Asked first, so that an exam which is read meanwhile is in the one or the other.
    reading = service.readings.unfinished()
    work = {
        "reading": reading and reading.id,
        "exams": list(map(asdict, service.store.summaries())),
        "pasted": service.store.pasted_text(),
        "language_model": model if given.escalate else None,
    }
    return reply(request, work)


@router.put("/pasted")
def keep_pasted_text(service: Served, text: Annotated[str, Body(embed=True)]) -> None:
    service.store.keep_pasted_text(text)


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
