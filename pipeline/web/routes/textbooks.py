"""Routes for the textbooks and their editions."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from pipeline.index.lessons import lessons_of
from pipeline.progress import Status
from pipeline.web.discards import Discard
from pipeline.web.routes.common import Served, job_reply
from pipeline.web.service import Service
from pipeline.web.uploads import Edition, receive
from pipeline.web.wording import reply
from pipeline.web.work.store import NotFoundError
from pipeline.words import Words

DEMO_BOOK = "示範課本 (demo).jsonl"
_NO_SUCH_BOOK = Words("No uploaded textbook has this id.", "找不到這本課本。")
router = APIRouter(prefix="/api")


@router.get("/textbooks")
def list_textbooks(request: Request, service: Served) -> Response:
    """The uploaded textbooks, and the size of the index that the server was given."""
    # Asked first, so that a build which ends meanwhile is in the one or the other.
    building = service.builds.unfinished()
    listing = asdict(service.bookcase.listing())
    return reply(request, listing | {"building": building and building.id})


@router.post("/textbooks")
async def add_textbooks(
    request: Request,
    service: Served,
    files: list[UploadFile],
    edition: Edition = Edition.CURRENT,
    wait: bool = True,
) -> Response:
    """Index the files. Each replaces an earlier upload of the same name."""
    scratch, books = TemporaryDirectory(), service.bookcase
    uploads = [
        await run_in_threadpool(receive, file.file, file.filename, Path(scratch.name))
        for file in files
    ]

    def add(status: Status) -> None:
        with scratch:
            books.add(edition, uploads, status)
        # The demo's lessons would otherwise be evidence for a real exam.
        for book in books.current.holdings().textbooks:
            if book.name == DEMO_BOOK and edition is Edition.CURRENT:
                books.discard(edition, book.id, status)

    return await job_reply(request, service.change_books(add), wait)


@router.delete("/textbooks/{book}")
async def remove_textbook(
    request: Request,
    service: Served,
    book: str,
    edition: Edition = Edition.CURRENT,
    undoable: bool = False,
    wait: bool = True,
) -> Response:
    """Remove an uploaded textbook and, unless `undoable`, the server's copy of it."""
    books = service.bookcase
    await run_in_threadpool(_check_held, service, edition, book)
    remove = partial(books.discard, edition) if undoable else books.of(edition).remove
    return await job_reply(request, service.change_books(partial(remove, book)), wait)


@router.post("/textbooks/{book}/move")
async def move_textbook(
    request: Request,
    service: Served,
    book: str,
    edition: Edition = Edition.CURRENT,
    wait: bool = True,
) -> Response:
    """Make a textbook in use a previous edition, or the reverse. `edition` is what it is now."""
    await run_in_threadpool(_check_held, service, edition, book)
    job = service.change_books(partial(service.bookcase.move, edition, book))
    return await job_reply(request, job, wait)


@router.post("/textbooks/{book}/beside/{other}")
async def keep_both(
    request: Request, service: Served, book: str, other: str, wait: bool = True
) -> Response:
    """Use both of two textbooks that are alike, and stop listing them as such."""
    for each in (book, other):
        await run_in_threadpool(_check_held, service, Edition.CURRENT, each)
    job = service.change_books(lambda status: service.bookcase.keep_together(book, other))
    return await job_reply(request, job, wait)


@router.post("/removed/{removed}")
async def restore_textbook(
    request: Request, service: Served, removed: str, wait: bool = True
) -> Response:
    """Undo a removal or a replacement."""
    books = service.bookcase
    job = service.change_books(lambda status: books.restore(_discard(service, removed), status))
    return await job_reply(request, job, wait)


@router.delete("/removed/{removed}")
async def erase_textbook(
    request: Request, service: Served, removed: str, wait: bool = True
) -> Response:
    """Erase a removed textbook for good."""
    discards = service.bookcase.discards
    job = service.change_books(lambda status: discards.erase(_discard(service, removed)))
    return await job_reply(request, job, wait)


@router.get("/lessons")
def list_lessons(request: Request, service: Served) -> Response:
    """The lessons that answering and checking can be restricted to."""
    if not service.bookcase.current.fingerprints():
        return reply(request, {"lessons": []})
    with service.bookcase.current.snapshot() as shelf:
        lessons = [
            {"id": name, "title": first.title, "file": first.file}
            for name, (first, *_) in lessons_of(shelf).items()
        ]
    return reply(request, {"lessons": lessons})


def _check_held(service: Service, edition: Edition, book: str) -> None:
    if not service.bookcase.of(edition).find(book):
        raise NotFoundError(_NO_SUCH_BOOK)


def _discard(service: Service, removed: str) -> Discard:
    for discard in service.bookcase.discards.listed():
        if discard.id == removed:
            return discard
    raise NotFoundError(_NO_SUCH_BOOK)
