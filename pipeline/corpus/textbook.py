"""Textbook files to passages."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pipeline.documents.encodings import read_text
from pipeline.documents.json_records import json_records
from pipeline.errors import InputError
from pipeline.records import Passage, Source

TEXTBOOK_SUFFIXES = frozenset({".jsonl", ".txt", ".md"})


@dataclass(frozen=True, slots=True)
class Textbook:
    passages: tuple[Passage, ...]
    notes: tuple[str, ...] = ()
    """What was left out or guessed."""


def read_textbook(path: Path, *, encoding: str | None = None) -> Textbook:
    text, notes = read_text(path, encoding)
    lessons = []
    if path.suffix.lower() == ".jsonl":
        for place, record in json_records(path, text):
            if not isinstance(record, dict) or not {"id", "paragraphs"} <= record.keys():
                raise InputError(f'{path}, {place}: a lesson needs "id" and "paragraphs".')
            lessons.append((str(record["id"]), record.get("title", ""), record["paragraphs"]))
    else:
        lessons.append((path.stem, path.stem, [line for line in text.split("\n") if line.strip()]))
    passages = (
        Passage(Source.TEXTBOOK, lesson, paragraph, number, title, path.name)
        for lesson, title, paragraphs in lessons
        for number, paragraph in enumerate(paragraphs)
    )
    return Textbook(tuple(passages), notes)
