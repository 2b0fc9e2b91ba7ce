"""A file's content. Our own format is read without the grammar of papers, which loads slowly."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipeline.documents.encodings import read_text
from pipeline.documents.formats import Format, detect_format
from pipeline.documents.json_lines import is_long_json_lines, streamed_records
from pipeline.documents.json_records import json_records
from pipeline.exams.banks.json_files import is_own_format, own_drafts
from pipeline.exams.content import Content, Paper
from pipeline.sequences import spooled
from pipeline.words import Words


def read_content(path: Path, encoding: str | None, *, only_keys: bool = False) -> Content:
    if (kind := detect_format(path)) is not Format.JSON:
        from pipeline.exams.sources import read_source

        return read_source(path, kind, encoding, only_keys)
    if is_long_json_lines(path):
        return _from_records(path, spooled(streamed_records(path, encoding)), only_keys)
    text, notes = read_text(path, encoding)
    content = _from_records(path, spooled(json_records(path, text)), only_keys)
    content.paper.notes[:0] = notes
    return content


def _from_records(path: Path, records: Sequence[tuple[Words, Any]], only_keys: bool) -> Content:
    if only_keys:
        from pipeline.exams.keys.json_files import json_keys

        if entries := list(json_keys(records)):
            return Content(Paper(), entries)
    if is_own_format(records):
        return Content(Paper(own_drafts(path, records)), own_format=True)
    from pipeline.exams.sources import from_json

    return from_json(records)
