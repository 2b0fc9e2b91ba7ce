"""A bank's own sheets, ordered by doubt and with our columns added. No row is lost."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path

from pipeline.checking.records import Audit, Checked
from pipeline.documents.formats import SHEETS, detect_format, read_tables
from pipeline.documents.lines import PICTURE
from pipeline.documents.sheets.table import Table
from pipeline.exams.banks.rows import is_header, is_section_title
from pipeline.exams.draft import SHOWN_PICTURE
from pipeline.files import is_our_sheet
from pipeline.records import Item
from pipeline.reports.cells import CHECKED
from pipeline.reports.checks import tables
from pipeline.reports.presentation import Presentation
from pipeline.reports.sheets import Cell, Column, Sheet
from pipeline.words import Language, Words

_ROW = Column(Words("original_row", "原列號"), 13)
_OURS = {c.name.in_language(one) for c in (*tables.FOUND, CHECKED, _ROW) for one in Language}
_NOT_CHECKED = Words("Not checked.", "未檢查。")
# Only a number that would be shown again as it was written: not 007, 1.50 or an account's.
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}|-?(?:0|[1-9][0-9]{0,6})\.[0-9]{0,3}[1-9]")
_NARROWEST, _WIDEST = 8, 42


@dataclass(frozen=True, slots=True)
class Bank:
    path: Path
    tables: tuple[Table, ...]
    """Empty if the file is no spreadsheet."""
    ids: frozenset[str]
    """Of the questions that stand in them."""


def read_bank(path: Path, items: Sequence[Item], encoding: str | None = None) -> Bank:
    ids = frozenset(item.question.id for item in items if item.row)
    if not ids or (kind := detect_format(path)) not in SHEETS:
        return Bank(path, (), frozenset())
    sheets = read_tables(path, kind, encoding)
    return Bank(path, tuple(one for one in sheets if not is_our_sheet(path, one.name)), ids)


def bank_sheets(
    audit: Audit, presentation: Presentation, banks: Sequence[Bank], *, others: bool = True
) -> Iterator[Sheet]:
    """Sheets of questions first. `others` adds those that hold none, such as notes and keys."""
    left, kept = list(audit.by_doubt), []
    for bank in banks:
        rows: defaultdict[str, dict[int, list[Checked]]] = defaultdict(dict)
        for one in left:
            if one.item.row and one.item.question.id in bank.ids:
                rows[one.item.row[0]].setdefault(one.item.row[1] - 1, []).append(one)
        left = [one for one in left if not (one.item.row and one.item.question.id in bank.ids)]
        for table in bank.tables:
            if table.name in rows:
                yield _Annotated(table, rows[table.name], presentation).sheet()
            elif others:
                cells = [list(map(_cell, row)) for row in table.rows]
                kept.append(Sheet(table.name, cells, _widths(table.rows), (), table.hidden))
    if left:
        yield tables.question_sheet(left, presentation)
    yield from kept


class _Annotated:
    """Questions move only between one header or section title and the next, which govern them."""

    def __init__(
        self, table: Table, checked: Mapping[int, Sequence[Checked]], presentation: Presentation
    ) -> None:
        """`checked` has the questions of each row, from 0. Both are in order of doubt."""
        self._table, self._checked, self._presentation = table, checked, presentation
        self._columns = [*tables.found_columns(presentation), _ROW]
        width, ours = max(map(len, table.rows)), _our_columns(table)
        self._theirs = [
            [text for at, text in zip_longest(range(width), row, fillvalue="") if at not in ours]
            for row in table.rows
        ]
        self._merged = {row for row, _ in table.merged}
        self._rank = {row: rank for rank, row in enumerate(checked)}

    def sheet(self) -> Sheet:
        language = self._presentation.table_language
        names = [column.name.in_language(language) for column in self._columns]
        rows: list[Sequence[Cell]] = []
        headers: list[int] = []
        block: list[int] = []
        for at, row in enumerate(self._theirs):
            if at in self._checked and not headers:  # The table has no header of its own.
                headers.append(len(rows))
                rows.append([*[""] * len(row), *names])
            if at not in self._checked and is_header(row):
                rows += self._ordered(block)
                headers.append(len(rows))
                rows.append([*row, *names])
            elif not headers or (at not in self._checked and is_section_title(row)):
                rows += [*self._ordered(block), self._row(at, [])]
            else:
                block += [at] * any(row)
                continue
            block = []
        rows += self._ordered(block)
        widths = [*_widths(self._theirs), *(column.width for column in self._columns)]
        return Sheet(
            self._table.name or tables.QUESTIONS.in_language(language), rows, widths, headers
        )

    def _ordered(self, block: Sequence[int]) -> Iterator[list[Cell]]:
        """A question that is merged down several rows takes them along."""
        runs: list[list[int]] = []
        for at in block:
            if runs and at in self._merged and at not in self._checked:
                runs[-1].append(at)
            else:
                runs.append([at])
        unchecked = ["", "", _NOT_CHECKED.in_language(self._presentation.table_language)]
        for first, *rest in sorted(runs, key=lambda run: self._rank.get(run[0], len(self._rank))):
            yield self._row(first, self._found(first) if first in self._checked else unchecked)
            yield from (self._row(at, []) for at in rest)

    def _row(self, at: int, found: Sequence[Cell]) -> list[Cell]:
        blanks = [""] * (len(self._columns) - 1 - len(found))
        return [*map(_cell, self._theirs[at]), *found, *blanks, at + 1 if found else ""]

    def _found(self, at: int) -> list[Cell]:
        """A row with several blanks or matching items has its worst doubt, and all their words."""
        checked = self._checked[at]
        each = [tables.found_cells(one, self._presentation) for one in checked]
        if len(each) == 1:
            return each[0]
        ids = [one.item.question.id for one in checked]
        doubts, *others = zip(*each, strict=True)
        joined = (
            "\n".join(f"[{name}] {cell}" for name, cell in zip(ids, cells, strict=True) if cell)
            for cells in others
        )
        return [doubts[0], *joined]


def _our_columns(table: Table) -> set[int]:
    """Those that an earlier check added, which this one replaces."""
    for row in table.rows:
        ours = {at for at, text in enumerate(row) if text in _OURS}
        if len(ours) >= len(tables.FOUND):
            return ours
    return set()


def _cell(text: str) -> Cell:
    return Decimal(text) if _NUMBER.fullmatch(text) else text.replace(PICTURE, SHOWN_PICTURE)


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    longest = (max(map(len, column)) for column in zip_longest(*rows, fillvalue=""))
    return [min(max(2 * length + 4, _NARROWEST), _WIDEST) for length in longest]
