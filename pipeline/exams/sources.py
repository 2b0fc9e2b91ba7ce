"""Each kind of file to drafts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pipeline.documents.encodings import read_text
from pipeline.documents.formats import Format, detect_format, read_document
from pipeline.documents.json_records import json_records
from pipeline.documents.lines import Line
from pipeline.documents.sheets import Table, read_delimited, read_parquet, read_workbook
from pipeline.exams.banks.fields import draft_from
from pipeline.exams.banks.gift import is_gift, read_gift
from pipeline.exams.banks.json_files import (
    is_own_format,
    json_keys,
    nested_drafts,
    number_in,
    own_drafts,
)
from pipeline.exams.banks.rows import read_table, tidied
from pipeline.exams.draft import Draft
from pipeline.exams.exam import Problem, ProblemKind
from pipeline.exams.keys.lists import Entry, split_keys
from pipeline.exams.paper.asides import running_text
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.numbering import check_numbering, with_ids
from pipeline.exams.paper.reading import Paper, read_paper

_KEY_LETTERS = re.compile(r"(?<![a-zA-Z])[a-fotx]{1,5}(?![a-zA-Z])")


@dataclass(frozen=True, slots=True)
class Content:
    paper: Paper
    entries: Sequence[Entry] = ()
    """The keys that the file lists apart from its questions."""
    own_format: bool = False


def read_content(path: Path, encoding: str | None, *, only_keys: bool = False) -> Content:
    kind = detect_format(path)
    notes: tuple[str, ...] = ()
    if kind is Format.PARQUET:
        rows = enumerate(read_parquet(path), 1)
        content = _listed([draft_from(row, f"row {number}") for number, row in rows])
    elif kind is Format.WORKBOOK:
        content = _from_tables(read_workbook(path), only_keys)
    elif kind is Format.DELIMITED:
        text, notes = read_text(path, encoding)
        content = _from_tables([read_delimited(path, text)], only_keys)
    elif kind is Format.JSON:
        text, notes = read_text(path, encoding)
        content = _from_json(path, list(json_records(path, text)), only_keys)
    else:
        document = read_document(path, kind, encoding)
        content, notes = _from_lines(path, document.lines, only_keys), document.notes
        content.paper.problems += (
            Problem(ProblemKind.UNREAD, f"page {page}", "a picture with no text; run OCR on it")
            for page in document.unreadable_pages
        )
    content.paper.notes[:0] = notes
    return content


def _from_lines(path: Path, lines: Sequence[Line], only_keys: bool) -> Content:
    lines = running_text(lines)
    if path.suffix.lower() == ".gift" or is_gift(lines):
        return Content(_identified(read_gift(lines)))
    if sum("\t" in line.text for line in lines) * 2 > sum(bool(line.text) for line in lines):
        table = read_delimited(path, "\n".join(line.text for line in lines), "\t")
        if drafts := read_table(table):
            return _listed(drafts)
    return _from_paper(lines, only_keys)


def _from_paper(lines: Sequence[Line], only_keys: bool) -> Content:
    kept, entries = split_keys(clean(lines))
    paper = read_paper(kept)
    if only_keys and not any(draft.key and draft.stem for draft in paper.drafts):
        capitals = [replace(line, text=_KEY_LETTERS.sub(_upper, line.text)) for line in lines]
        return Content(Paper(), split_keys(clean(capitals), only_keys=True)[1])
    drafts, gaps, notes = check_numbering(paper.drafts)
    paper.drafts = with_ids(drafts)
    paper.problems += gaps
    paper.notes += notes
    return Content(paper, entries)


def _from_tables(tables: Sequence[Table], only_keys: bool) -> Content:
    read = [(table, read_table(table)) for table in tables]
    others = [table for table, drafts in read if drafts is None and any(map(any, table.rows))]
    if all(drafts is None for _, drafts in read):
        content = _from_paper([line for table in others for line in _lines(table)], only_keys)
        # Numbered rows alone do not make a paper; the table more likely lacks a known header.
        is_paper = any(draft.options or draft.slot for draft in content.paper.drafts)
        return content if is_paper else replace(content, paper=Paper())
    content = _listed([draft for _, drafts in read for draft in drafts or ()])
    entries: list[Entry] = []
    for table in others:
        entries += (found := split_keys(clean(list(_lines(table))))[1])
        if not found:
            reason = "no column is headed Question or 題目, so the sheet was left out"
            content.paper.problems.append(
                Problem(ProblemKind.UNREAD, f"sheet {table.name}", reason)
            )
    return replace(content, entries=entries)


def _lines(table: Table) -> Iterator[Line]:
    sheet = f"sheet {table.name}, " if table.name else ""
    for number, row in enumerate(table.rows, 1):
        for text in "\t".join(row).rstrip("\t").split("\n"):
            yield Line(text, f"{sheet}row {number}")


def _from_json(path: Path, records: Sequence[tuple[str, Any]], only_keys: bool) -> Content:
    if only_keys and (entries := list(json_keys(records))):
        return Content(Paper(), entries)
    if is_own_format(records):
        return Content(Paper(own_drafts(path, records)), own_format=True)
    return _listed([draft for place, record in records for draft in nested_drafts(record, place)])


def _listed(drafts: Sequence[Draft]) -> Content:
    return Content(_identified(list(tidied(drafts))))


def _identified(drafts: Sequence[Draft]) -> Paper:
    """A question without an id gets its position, and a repeated id gets a suffix."""
    seen: Counter[str] = Counter()
    paper = Paper()
    for position, draft in enumerate(drafts, 1):
        name = draft.id or str(position)
        seen[name] += 1
        unique = name + f"~{seen[name]}" * (seen[name] > 1)
        paper.drafts.append(replace(draft, id=unique, number=number_in(name)))
    if repeated := len(drafts) - len(seen):
        paper.notes.append(f"{repeated} ids were already in use and got a suffix such as ~2")
    return paper


def _upper(match: re.Match[str]) -> str:
    return match[0].upper()
