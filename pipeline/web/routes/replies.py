"""What several routes reply with: a job, or a file."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from pipeline.errors import TextbookQAError
from pipeline.web.bookcase import Listing
from pipeline.web.jobs import Job
from pipeline.web.service import Service
from pipeline.web.wording import reply
from pipeline.words import Language

FileKind = Literal["xlsx", "csv", "html", "jsonl"]
LanguageCode = Literal["en", "zh"]
LANGUAGES = {"en": Language.ENGLISH, "zh": Language.CHINESE}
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
    return await run_in_threadpool(lambda: reply(request, job_to_json(job), 200 if wait else 202))


def job_to_json(job: Job[Any]) -> dict[str, Any]:
    progress = job.progress
    record: dict[str, Any] = {"job": job.id}
    if not job.outcome.done():
        counts = {"done": progress.done, "total": progress.total}
        return record | {"state": "running", "step": progress.step} | counts
    try:
        result = job.outcome.result()
    except TextbookQAError as error:
        return record | {"state": "failed", "error": error.words}
    fields = asdict(result) if isinstance(result, Listing) else result.to_json() if result else {}
    return record | {"state": "done"} | fields


def download(name: str, kind: FileKind, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"download.{kind}")
        write(path)
        content = path.read_bytes()
    encoded = f"{quote(name, safe='')}.{kind}"
    named = f'filename="{encoded}"' if "%" not in encoded else f"filename*=utf-8''{encoded}"
    headers = {"Content-Disposition": f"attachment; {named}"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[kind])
