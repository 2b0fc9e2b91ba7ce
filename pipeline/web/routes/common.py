"""What several routes share: parameters, and the replies that are a job or a file."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Depends, Form, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from pipeline.errors import TextbookQAError
from pipeline.web.bookcase import Listing
from pipeline.web.jobs import Job
from pipeline.web.service import Service
from pipeline.web.wording import language_of, reply
from pipeline.words import Language

Encoding = Annotated[str | None, Form()]
FirstIndex = Annotated[int | None, Form(ge=0, le=1)]
FileKind = Literal["xlsx", "csv", "html", "jsonl"]
LanguageCode = Literal["en", "zh"]
_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "html": "text/html",
    "jsonl": "application/jsonl",
}


def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]


async def job_reply(request: Request, job: Job[Any], wait: bool) -> Response:
    if wait:
        # Waiting takes no thread, so a crowd of waiting requests cannot starve the others.
        await asyncio.shield(asyncio.wrap_future(job.outcome))
    return await run_in_threadpool(job_as_it_is, request, job, 200 if wait else 202)


def job_as_it_is(request: Request, job: Job[Any], status: int = 200) -> Response:
    return reply(request, {"job": job.id} | _state_of(job, language_of(request)), status)


def _state_of(job: Job[Any], language: Language) -> dict[str, Any]:
    if not job.outcome.done():
        now = job.progress
        return {"state": "running", "step": now.step, "done": now.done, "total": now.total}
    try:
        result = job.outcome.result()
    except TextbookQAError as error:
        return {"state": "failed", "error": error.words}
    match result:
        case Listing():
            return {"state": "done"} | asdict(result)
        case str():
            return {"state": "done", "exam": result}
    return {"state": "done"} | result.to_json(language)


def download(name: str, kind: FileKind, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"download.{kind}")
        write(path)
        content = path.read_bytes()
    encoded = f"{quote(name, safe='')}.{kind}"
    named = f'filename="{encoded}"' if "%" not in encoded else f"filename*=utf-8''{encoded}"
    headers = {"Content-Disposition": f"attachment; {named}"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[kind])
