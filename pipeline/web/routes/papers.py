"""The page's own routes that read a paper into a saved exam. A scan takes minutes: all are jobs."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from pipeline.progress import Status
from pipeline.web.routes.common import Encoding, FirstIndex, Served
from pipeline.web.routes.textbooks import DEMO_BOOK
from pipeline.web.uploads import Edition, receive, shown_name
from pipeline.web.work.pasted import as_paper
from pipeline.web.work.reading import Papers, file_from, read_together, save, save_again
from pipeline.web.work.saved import File

Started = dict[str, str]

router = APIRouter(prefix="/api/work", include_in_schema=False)


@router.post("")
def add_files(
    service: Served,
    files: list[UploadFile],
    encoding: Encoding = None,
    first_index: FirstIndex = None,
) -> Started:
    received = list(map(file_from, files))

    def read(status: Status) -> str:
        exams = read_together(received, encoding, first_index, status)
        return [save(service.store, papers, exam) for papers, exam in exams][-1]

    return {"job": service.read(read).id}


@router.post("/pasted")
def add_pasted_text(
    service: Served,
    text: Annotated[str, Form()],
    name: Annotated[str, Form()],
    first_index: FirstIndex = None,
) -> Started:
    def read(status: Status) -> str:
        papers = Papers(File(shown_name(name), as_paper(text).encode()), first_index=first_index)
        return save(service.store, papers, papers.read(status))

    return {"job": service.read(read).id}


@router.post("/demo")
def add_demo(service: Served) -> Started:
    def add(status: Status) -> None:
        with TemporaryDirectory() as scratch, service.demo.lessons.open("rb") as lessons:
            upload = receive(lessons, DEMO_BOOK, Path(scratch))
            service.bookcase.add(Edition.CURRENT, [upload], status)
        papers = Papers(File("示範試卷 (demo).jsonl", service.demo.exam.read_bytes()))
        save(service.store, papers, papers.read(status))

    return {"job": service.change_books(add).id}


@router.put("/{exam}/key")
def set_key(service: Served, exam: str, key: UploadFile) -> Started:
    return {"job": service.read(partial(save_again, service.store, exam, key=file_from(key))).id}


@router.delete("/{exam}/key")
def drop_key(service: Served, exam: str) -> Started:
    return {"job": service.read(partial(save_again, service.store, exam, key=None)).id}


@router.put("/{exam}/reading")
def set_reading(
    service: Served, exam: str, encoding: Encoding = None, first_index: FirstIndex = None
) -> Started:
    read = partial(save_again, service.store, exam, encoding=encoding, first_index=first_index)
    return {"job": service.read(read).id}
