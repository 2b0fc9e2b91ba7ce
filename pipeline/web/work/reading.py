"""Reading the files that a teacher gives: a paper, its key, or both at once."""

from __future__ import annotations

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import UploadFile

from pipeline.documents.scans.messages import ocr_reported_to
from pipeline.errors import InputError
from pipeline.exams import Exam, read_exam
from pipeline.progress import Status
from pipeline.text.folding import bare
from pipeline.web.records import check_size
from pipeline.web.uploads import Upload, about_uploads, receive, shown_name
from pipeline.web.work.corrections import read_again
from pipeline.web.work.saved import Entry, File, Reading
from pipeline.web.work.store import Store, StoredExam
from pipeline.words import Words, verbatim

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Papers:
    paper: File
    key: File | None = None
    encoding: str | None = None
    first_index: int | None = None

    def read(self, status: Status = _log.debug) -> Exam:
        with ExitStack() as stack:
            paper = stack.enter_context(on_disk(self.paper))
            key = self.key and stack.enter_context(on_disk(self.key))
            names = {upload.path.stem: upload.name for upload in (paper, key) if upload}
            stack.enter_context(ocr_reported_to(lambda s: status(about_uploads(s, (), names))))
            exam = read_exam(
                paper.path,
                key=key.path if key else None,
                encoding=self.encoding,
                first_index=self.first_index,
                name=paper.name,
                key_name=key.name if key else "",
            )
        check_size(len(exam.items), verbatim(self.paper.name))
        return exam


def file_from(upload: UploadFile) -> File:
    return File(shown_name(upload.filename), upload.file.read())


@contextmanager
def on_disk(file: File) -> Iterator[Upload]:
    with TemporaryDirectory() as scratch:
        yield receive(io.BytesIO(file.content), file.name, Path(scratch))


def read_together(
    files: Sequence[File], encoding: str | None, first_index: int | None, status: Status
) -> list[tuple[Papers, Exam]]:
    """One exam, an exam with its key in either order, or two exams."""
    if len(files) > 2:
        raise InputError(
            Words(f"These are {len(files)} files.", f"一次放入了 {len(files)} 個檔案。"),
            remedy=Words(
                "Add one exam at a time, with its key if that is separate.",
                "請一次加入一份試卷，可以連同它的解答檔。",
            ),
        )

    def read(paper: File, key: File | None = None) -> tuple[Papers, Exam]:
        papers = Papers(paper, key, encoding, first_index)
        return papers, papers.read(status)

    if len(files) == 1:
        return [read(*files)]
    # A key is mostly the smaller, and trying it first spares reading a scanned paper twice.
    smaller, larger = sorted(files, key=lambda file: len(file.content))
    alone = []
    for one, other in ((smaller, larger), (larger, smaller)):
        try:
            alone.append(read(one))
        except InputError:
            return [read(other, one)]
    (pupils, blank), (teachers, keyed) = sorted(alone, key=lambda each: _keys(each[1]))
    if _is_a_copy(keyed, blank) and _keys(keyed) > _keys(blank):
        return [read(pupils.paper, teachers.paper)]
    return alone


def save(store: Store, papers: Papers, exam: Exam) -> str:
    """As a new exam, named after its file. Gives its id."""
    with store.new_exam(Path(papers.paper.name).stem) as stored:
        stored.keep_file("paper", papers.paper)
        stored.keep_entries([(None, Entry(item, item)) for item in exam.items])
        _keep_reading(stored, papers, exam, Reading())
        return stored.id


def save_again(store: Store, exam_id: str, status: Status, **changes: Any) -> str:
    """Read a saved exam with other `Papers`. If that fails, it stays as it was."""
    with store.exam(exam_id) as stored:
        before = stored.load().reading
        papers = Papers(stored.paper(), stored.file("key"), before.encoding, before.first_index)
    papers = replace(papers, **changes)
    exam = papers.read(status)  # A scan takes minutes, in which other work must still be saved.
    with store.exam(exam_id) as stored:
        saved = stored.load()
        stored.keep_entries(read_again(saved.entries, exam.items))
        _keep_reading(stored, papers, exam, saved.reading)
    return exam_id


def _keep_reading(stored: StoredExam, papers: Papers, exam: Exam, before: Reading) -> None:
    stored.keep_file("key", papers.key)
    stored.keep_reading(
        Reading(papers.encoding, papers.first_index, exam.problems, exam.notes, before.dismissed)
    )


def _keys(exam: Exam) -> int:
    return sum(item.key is not None for item in exam.items)


def _is_a_copy(one: Exam, other: Exam) -> bool:
    ours, theirs = (
        {bare(item.question.stem + "".join(item.question.options)) for item in exam.items}
        for exam in (one, other)
    )
    return 2 * len(ours & theirs) > max(len(ours), len(theirs))
