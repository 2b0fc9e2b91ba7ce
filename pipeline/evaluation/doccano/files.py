"""Doccano's downloads, in the shape of any of its versions."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from pipeline.documents.archives import open_archive
from pipeline.documents.encodings import decode, read_text
from pipeline.documents.json_records import json_records
from pipeline.documents.limits import check_file
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.text.folding import bare
from pipeline.words import Words

# In this order, because a newer project keeps an imported "label" as mere metadata.
_SPAN_FIELDS = ("entities", "annotations", "labels", "label")
NO_EVIDENCE = "NO_EVIDENCE"
"""The label with which an annotator says, on any words, that the lesson holds no evidence."""
_DENIALS = tuple(map(bare, (NO_EVIDENCE, "無依據")))
_REMEDY = Words(
    "Export a sequence-labelling project from Doccano as JSONL.",
    "請從 Doccano 將序列標註專案匯出為 JSONL。",
)


@dataclass(frozen=True, slots=True)
class Marking:
    """What one annotator marked in one text."""

    file: str
    place: Words
    annotator: str
    text: str
    spans: tuple[tuple[int, int], ...]
    question_id: str | None
    stem: str
    lesson: str
    denies: bool = False
    """Whether the annotator says that there is no evidence. That label is not among `spans`."""


def read_markings(path: Path) -> list[Marking]:
    markings = [
        marking
        for name, content in _files(path)
        for place, record in json_records(Path(name), content)
        for marking in _markings(name, place, record)
    ]
    if not markings:
        raise InputError(
            Words("It holds no annotated text.", "裡面沒有標註過的文字。"), at(path), _REMEDY
        )
    return markings


def _files(path: Path) -> list[tuple[str, str]]:
    check_file(path)
    if path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
        return [(str(path), read_text(path)[0])]
    with open_archive(path) as archive:
        members = {
            f"{path}/{name}": archive.read(name)
            for name in sorted(archive.namelist())
            if PurePosixPath(name).suffix.lower() in (".jsonl", ".json")
            and not PurePosixPath(name).name.startswith(".")
        }
    # A project member who confirmed nothing gets an empty file.
    return [(name, decode(data, name)[0]) for name, data in members.items() if data.strip()]


def _markings(file: str, place: Words, record: Any) -> Iterator[Marking]:
    where = at(file, place)
    fields = record if isinstance(record, dict) else {}
    text = fields.get("text", fields.get("data"))
    spans = next((fields[name] for name in _SPAN_FIELDS if fields.get(name) is not None), None)
    if not isinstance(text, str) or not isinstance(spans, list):
        raise InputError(
            Words("There is no text with a list of labels.", "這裡沒有附標籤清單的文字。"),
            where,
            _REMEDY,
        )
    by_user: dict[str, list[Any]] = {}
    for span in spans:
        user = span.get("user") if isinstance(span, dict) else None
        annotator = file if user is None else f"{file} user {user}"
        by_user.setdefault(annotator, []).append(span)
    about = _metadata(fields)
    question_id = about.get("question_id", about.get("id"))
    for annotator, marked in (by_user or {file: []}).items():
        yield Marking(
            file,
            place,
            annotator,
            text,
            tuple(_offsets(where, span) for span in marked if not _is_denial(span)),
            None if question_id is None else str(question_id),
            str(about.get("qtext") or about.get("question") or ""),
            str(about.get("lesson") or ""),
            any(map(_is_denial, marked)),
        )


def _metadata(fields: dict[str, Any]) -> dict[str, Any]:
    # A number in "id" is Doccano's own, and may equal another question's id by chance.
    about = {name: v for name, v in fields.items() if name != "id" or isinstance(v, str)}
    for name in ("meta", "metadata"):
        if isinstance(fields.get(name), dict):
            about |= fields[name]
    return about


def _is_denial(span: Any) -> bool:
    match span:
        case {"label": str(label)} | [_, _, str(label)]:
            return bare(label) in _DENIALS
    return False


def _offsets(where: Words, span: Any) -> tuple[int, int]:
    match span:
        case {"start_offset": start, "end_offset": end} | [start, end, *_]:
            if all(str(offset).removeprefix("-").isdecimal() for offset in (start, end)):
                return int(start), int(end)
    raise InputError(
        Words(
            f"The label {span!r:.60} has no start and end offsets.",
            f"標籤 {span!r:.60} 沒有起點與終點。",
        ),
        where,
        _REMEDY,
    )
