"""Each kind of file to drafts, apart from this project's own format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.documents.formats import SHEETS, Format, read_document, read_tables
from pipeline.documents.lines import Line, page_place
from pipeline.documents.places import row_place, sheet_place
from pipeline.documents.sheets.delimited import read_delimited
from pipeline.documents.sheets.table import Table
from pipeline.exams.banks.cells import tidied
from pipeline.exams.banks.fields import draft_from
from pipeline.exams.banks.gift import is_gift, read_gift
from pipeline.exams.banks.ids import identified
from pipeline.exams.banks.json_files import nested_drafts
from pipeline.exams.banks.moodle_xml import read_moodle_xml
from pipeline.exams.banks.rows import read_table
from pipeline.exams.content import Content, Paper
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.exam import Problem, ProblemKind, labelled
from pipeline.exams.keys.lists import Entry, split_keys
from pipeline.exams.paper.asides import with_asides
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.numbering import check_numbering
from pipeline.exams.paper.reading import is_teachers_copy, read_paper
from pipeline.exams.paper.running_text import running_text
from pipeline.files import is_our_sheet
from pipeline.sequences import spooled
from pipeline.words import Words

_NO_TEXT = Words("a picture in which no text was found", "這一頁是圖片，辨識不到文字")
_NO_HEADER = Words(
    "no column is headed Question or 題目, so the sheet was left out",
    "沒有標題為「題目」的欄位，已略過這張工作表",
)
_HIDDEN = Words("it is hidden, and was left out", "這張工作表是隱藏的，已略過")
_HIDDEN_KEYS = Words("it is hidden, and gave the keys", "這張工作表是隱藏的，答案取自這裡")


def read_source(path: Path, kind: Format, encoding: str | None, only_keys: bool) -> Content:
    if kind is Format.PARQUET:
        return _from_parquet(path)
    if kind is Format.MOODLE:
        return _bank(read_moodle_xml(path))
    if kind in SHEETS:
        tables = read_tables(path, kind, encoding)
        return _from_workbook([t for t in tables if not is_our_sheet(path, t.name)], only_keys)
    document = read_document(path, kind, encoding)
    content = _from_lines(path, document.lines, only_keys)
    content.paper.problems += (
        Problem(ProblemKind.UNREAD, page_place(page), _NO_TEXT)
        for page in document.unreadable_pages
    )
    content.paper.notes[:0] = document.notes
    return content


def from_json(records: Sequence[tuple[Words, Any]]) -> Content:
    return _listed(draft for place, record in records for draft in nested_drafts(record, place))


def _from_lines(path: Path, lines: Sequence[Line], only_keys: bool) -> Content:
    lines = running_text(lines)
    if path.suffix.lower() == ".gift" or is_gift(lines):
        return _bank(read_gift(lines))
    if sum("\t" in line.text for line in lines) * 2 > sum(bool(line.text) for line in lines):
        table = read_delimited(path, "\n".join(line.text for line in lines), "\t")
        if (bank := read_table(table)) and bank.drafts:
            return _listed(bank.drafts, bank.notes)
    return _from_paper(lines, only_keys)


def _from_paper(lines: Sequence[Line], only_keys: bool) -> Content:
    if not lines:
        return Content(Paper())
    kept, entries = split_keys(clean(lines))
    paper = read_paper(kept)
    if only_keys and not is_teachers_copy(paper):
        return Content(Paper(), split_keys(clean(lines), only_keys=True)[1])
    paper.drafts, gaps, notes = check_numbering(with_asides(paper.drafts, lines))
    paper.problems += gaps
    paper.notes += notes
    return Content(paper, entries)


def _from_workbook(tables: Sequence[Table], only_keys: bool) -> Content:
    """A hidden sheet holds old questions, which are left out, or keys, which may be needed."""
    shown = [table for table in tables if not table.hidden]
    content = _from_tables(shown, only_keys)
    paper = content.paper
    paper.notes[:0] = (labelled(sheet_place(t.name), note) for t in shown for note in t.notes)
    for table in tables:
        if table.hidden and table.rows:
            keyed = content.entries or any(draft.key for draft in paper.drafts)
            entries = () if keyed or read_table(table) else _keys_in(table)
            content = replace(content, entries=entries or content.entries)
            fate = _HIDDEN_KEYS if entries else _HIDDEN
            paper.notes.append(labelled(sheet_place(table.name), fate))
    return content


def _from_tables(tables: Sequence[Table], only_keys: bool) -> Content:
    read = [(table, read_table(table)) for table in tables]
    banks = [bank for _, bank in read if bank]
    others = [table for table, bank in read if not bank and any(map(any, table.rows))]
    if not banks:
        lines = [line for table in others for line in _lines(table, titled=only_keys)]
        content = _from_paper(lines, only_keys)
        # Numbered rows alone do not make a paper; the table more likely lacks a known header.
        is_paper = any(d.options or d.slot or d.kind is Kind.FILL_IN for d in content.paper.drafts)
        return content if is_paper else replace(content, paper=Paper())
    drafts = [draft for bank in banks for draft in bank.drafts]
    content = _listed(drafts, [note for bank in banks for note in bank.notes])
    entries: list[Entry] = []
    for table in others:
        entries += (found := _keys_in(table))
        if not found:
            problem = Problem(ProblemKind.UNREAD, sheet_place(table.name), _NO_HEADER)
            content.paper.problems.append(problem)
    return replace(content, entries=entries)


def _keys_in(table: Table) -> Sequence[Entry]:
    return split_keys(clean(list(_lines(table, titled=False))))[1]


def _lines(table: Table, *, titled: bool) -> Iterator[Line]:
    """In a workbook of keys, a sheet's name may be all that says which subject it is for."""
    if titled and table.name:
        yield Line(table.name, sheet_place(table.name))
    for number, row in enumerate(table.rows, 1):
        if row or table.rows[number - 2]:  # one empty line says as much as a million
            for text in "\t".join(row).rstrip("\t").split("\n"):
                yield Line(text, row_place(table.name, number))


def _from_parquet(path: Path) -> Content:
    from pipeline.documents.sheets.parquet import read_parquet

    rows = enumerate(read_parquet(path), 1)
    drafts = (draft_from(row, row_place("", number)) for number, row in rows)
    # Its other columns may hold bytes or dates, which have no form in JSON.
    return _listed(replace(draft, own_fields=()) for draft in drafts)


def _listed(drafts: Iterable[Draft], notes: Sequence[Words] = ()) -> Content:
    return _bank(Paper(spooled(tidied(drafts)), notes=list(notes)))


def _bank(read: Paper) -> Content:
    paper = identified(read.drafts)
    paper.notes[:0] = read.notes
    return Content(paper)
