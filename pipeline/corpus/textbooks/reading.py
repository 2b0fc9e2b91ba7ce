"""Textbook files to passages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.corpus.textbooks.lessons import Lesson, split_lessons
from pipeline.documents.encodings import read_text
from pipeline.documents.formats import Format, detect_format, read_document
from pipeline.documents.json_records import json_records
from pipeline.documents.lines import Line, unfolded
from pipeline.errors import InputError
from pipeline.records import Passage, Source

TEXTBOOK_SUFFIXES = frozenset(
    {".jsonl", ".json", ".txt", ".md", ".markdown", ".docx", ".pdf"}
    | {".html", ".htm", ".xhtml", ".epub", ".png", ".jpg", ".jpeg"}
)
_TABLES = (Format.DELIMITED, Format.WORKBOOK, Format.PARQUET)


@dataclass(frozen=True, slots=True)
class Textbook:
    passages: tuple[Passage, ...]
    notes: tuple[str, ...] = ()
    """What was left out or guessed."""


def read_textbook(path: Path, *, encoding: str | None = None) -> Textbook:
    kind = detect_format(path)
    if kind in _TABLES:
        raise InputError(f"{path} is a table; give lessons as text, Word, PDF, HTML or EPUB.")
    if kind is Format.JSON:
        text, notes = read_text(path, encoding)
        lessons = dict(_json_lessons(path, text))
    else:
        document = read_document(path, kind, encoding)
        lines = list(unfolded(document.lines))
        found, left_out = split_lessons(lines, soft_breaks=kind is Format.MARKDOWN)
        lessons = dict(_named(path, found))
        scans = (f"page {page} is a picture with no text" for page in document.unreadable_pages)
        notes = (*document.notes, *scans, *left_out)
    passages = tuple(
        Passage(Source.TEXTBOOK, name, line.text, number, lesson.title, path.name, line.page)
        for name, lesson in lessons.items()
        for number, line in enumerate(lesson.paragraphs)
        if line.text.strip()
    )
    if not passages:
        cause = f" ({'; '.join(notes[:3])})" if notes else ""
        raise InputError(f"{path} holds no lesson text{cause}; check that it is a textbook.")
    return Textbook(passages, notes)


def _named(path: Path, lessons: list[Lesson]) -> Iterator[tuple[str, Lesson]]:
    """Ids come from titles and not positions, so adding a lesson renames no other."""
    seen: Counter[str] = Counter()
    for lesson in lessons:
        name = f"{path.stem}/{lesson.title}" if lesson.title and len(lessons) > 1 else path.stem
        seen[name] += 1
        titled = Lesson(lesson.title or path.stem, lesson.paragraphs)
        yield name + f"~{seen[name]}" * (seen[name] > 1), titled


def _json_lessons(path: Path, text: str) -> Iterator[tuple[str, Lesson]]:
    seen: dict[str, str] = {}
    for place, record in json_records(path, text):
        # The paper's corpus repeats the whole lesson with each of its questions.
        in_question = isinstance(record, dict) and "qid" in record and "id" not in record
        name = str(record["qid"]).rsplit("-", 2)[0] if in_question else _id(path, place, record)
        paragraphs, title = record.get("paragraphs"), record.get("title") or ""
        if not isinstance(paragraphs, list) or not all(isinstance(p, str) for p in paragraphs):
            raise InputError(f'{path}, {place}: "paragraphs" must be a list of texts; mend it.')
        if not isinstance(title, str):
            raise InputError(f'{path}, {place}: "title" must be text; mend it.')
        if name not in seen:
            seen[name] = place
            yield name, Lesson(title, tuple(map(Line, paragraphs)))
        elif not in_question:
            raise InputError(
                f'{path}, {place}: the id "{name}" is already used on {seen[name]}; '
                "give each lesson its own."
            )


def _id(path: Path, place: str, record: Any) -> str:
    name = record.get("id") if isinstance(record, dict) else None
    if not isinstance(name, str | int) or name == "" or "paragraphs" not in record:
        raise InputError(
            f'{path}, {place}: not a lesson, which needs "id" and "paragraphs"; '
            "mend it, or give an encyclopedia's articles with --wikipedia."
        )
    return str(name)
