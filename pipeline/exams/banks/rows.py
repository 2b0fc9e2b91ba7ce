"""Teachers' tables and data sets: the header, and a draft for each row under it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from pipeline.documents.lines import PICTURE
from pipeline.documents.places import row_place, sheet_place
from pipeline.documents.sheets.table import Table, column_name
from pipeline.exams.banks.fields import draft_from
from pipeline.exams.banks.names import OPTION, asks_if_right, bare_heading, field_name, headings_of
from pipeline.exams.content import Paper
from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.exam import labelled
from pipeline.exams.keys import notation
from pipeline.records import LETTERS
from pipeline.words import Words, joined, verbatim

_HEADER_WITHIN = 30
_MOST_COLUMNS = 12
_LETTER_KEY = re.compile(f"{notation.CHOICES}|[a-h]")
_SIDES = re.compile(
    "(?P<question>左[欄栏側侧邊边項项]?|left)|(?P<answer>右[欄栏側侧邊边項项]?|right)"
)
_NO_WORDS = re.compile(r"[\d\W]*")
_OVERFLOW = Words(
    "more cells than the header has; put quotes around cells that hold the separator",
    "儲存格比標題列多；含有分隔符號的儲存格請加上引號",
)


def read_table(table: Table) -> Paper | None:
    """None if the table has neither a known header nor the shape question, options, key."""
    rows = [(n, row) for n, row in enumerate(table.rows, 1) if "".join(row).strip()]
    start = next((n for n, (_, row) in enumerate(rows[:_HEADER_WITHIN]) if is_header(row)), None)
    header = _implied_header([row for _, row in rows]) if start is None else rows[start][1]
    if header is None:
        return None
    reader = _Rows(table, header)
    drafts = list(reader.drafts(rows[0 if start is None else start + 1 :]))
    return Paper(drafts, notes=reader.notes())


class _Rows:
    """A header holds until the next one, and a row such as 二、是非題 until the next such row."""

    def __init__(self, table: Table, header: Sequence[str]) -> None:
        self._table = table
        self._kind = kind_of(table.name)
        self._ignored: dict[str, None] = {}
        self._take(header)

    def drafts(self, rows: Sequence[tuple[int, Sequence[str]]]) -> Iterator[Draft]:
        for index, (number, row) in enumerate(rows):
            filled = [cell for cell in row if cell.strip()]
            if is_header(row):
                self._take(row)
            elif self._continues(number):
                continue
            elif is_section_title(row):
                self._kind = kind_of(filled[0])
            elif not self._table.name and any(map(str.strip, row[len(self._header) :])):
                yield Draft(row_place("", number), filled[0], fault=_OVERFLOW)
            else:
                later = (rows[each] for each in range(index + 1, len(rows)))
                spanned = takewhile(lambda each: self._continues(each[0]), later)
                if draft := self._draft(number, self._joined([(number, row), *spanned])):
                    yield draft

    def notes(self) -> list[Words]:
        if not self._ignored:
            return []
        names = joined(map(verbatim, self._ignored), ", ", "、")
        said = Words(
            f"columns of text that were ignored: {names}", f"未使用的文字欄位：{names.chinese}"
        )
        return [labelled(sheet_place(self._table.name), said)]

    def _take(self, header: Sequence[str]) -> None:
        self._header = header
        headings = _spelled_out(header)
        if "answer" in map(_side, header):
            self._kind = Kind.MATCHING
        used = headings_of(dict.fromkeys(headings, ""))
        self._columns = {headings.index(heading): heading for heading in used.values()}
        self._question = headings.index(used["question"])

    def _continues(self, number: int) -> bool:
        """A question that is merged down several rows has an option in each."""
        return (number - 1, self._question) in self._table.merged

    def _joined(self, rows: Sequence[tuple[int, Sequence[str]]]) -> dict[int, str]:
        cells = dict(enumerate(rows[0][1]))
        for number, row in rows[1:]:
            for column, text in enumerate(row):
                if text and (number - 1, column) not in self._table.merged:
                    cells[column] = f"{cells.get(column, '')}\n{text}".lstrip("\n")
        return cells

    def _draft(self, number: int, cells: dict[int, str]) -> Draft | None:
        """None for a row that a template has only numbered."""
        for column, text in list(cells.items()):
            name = field_name(self._columns.get(column, ""))
            if PICTURE in text and name in ("", "id", "answer", "type"):
                cells[column] = text.replace(PICTURE, "")
                cells[self._question] = cells.get(self._question, "") + PICTURE
            if not name and not _NO_WORDS.fullmatch(text):
                heading = " ".join("".join(self._header[column : column + 1]).split())
                self._ignored[heading or column_name(column)] = None
        record = {heading: cells.get(column, "") for column, heading in self._columns.items()}
        draft = draft_from(record, row_place(self._table.name, number), self._kind)
        content = (draft.stem.strip(PICTURE), *draft.options, draft.key, draft.passage, draft.fault)
        if not "".join(content).strip():
            return None
        return replace(draft, row=(self._table.name, number))


def _spelled_out(header: Sequence[str]) -> list[str]:
    """Name the columns that only their neighbours explain."""
    headings, names = list(header), [field_name(heading) for heading in header]
    if sum(map(asks_if_right, header)) > 1:
        for column, name in enumerate(names[:-1]):
            if name.startswith(OPTION) and asks_if_right(header[column + 1]):
                headings[column + 1] = f"correct {name[1:]}"
    if "options" in names and not any(name.startswith(OPTION) for name in names):
        first = names.index("options")  # one heading may be merged over the options, or repeated
        under = list(
            takewhile(lambda each: each.strip() in ("", header[first]), header[first + 1 :])
        )
        if 0 < len(under) < _MOST_COLUMNS and any(header[first + 1 :]):
            headings[first : first + 1 + len(under)] = LETTERS[: 1 + len(under)]
    if {"question", "answer"} <= set(sides := list(map(_side, header))):
        return [
            side or ("passage" if name == "question" else heading)
            for side, name, heading in zip(sides, names, headings, strict=True)
        ]
    return headings


def _side(heading: str) -> str:
    """The field that the left or the right column of a matching sheet fills."""
    found = _SIDES.fullmatch(bare_heading(heading))
    return (found and found.lastgroup) or ""


def is_section_title(row: Sequence[str]) -> bool:
    filled = [cell for cell in row if cell.strip()]
    return len(filled) == 1 and len(filled[0]) < 12 and kind_of(filled[0]) is not Kind.UNKNOWN


def is_header(row: Sequence[str]) -> bool:
    short = [cell for cell in row if 0 < len(cell) < 60]
    names = [field_name(cell) for cell in short]
    if "question" in names:
        return len(set(names) - {""}) > 1 or len(names) == 1
    return len(short) < 5 and {"question", "answer"} <= set(map(_side, short))


def _implied_header(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """MMLU and its kin have no header: the question, the options, and the key as a letter."""
    rows = [row for row in rows if len(row) > 3 and row[-1].strip()]
    if not rows or not all(_LETTER_KEY.fullmatch(row[-1].strip()) for row in rows):
        return None
    numbered = all(row[0].strip().isdecimal() for row in rows)
    count = len(rows[0]) - 2 - numbered
    if (
        all(_LETTER_KEY.fullmatch(row[1].strip()) for row in rows)
        or not 2 <= count <= _MOST_COLUMNS
    ):
        return None
    return [*["id"] * numbered, "question", *LETTERS[:count], "answer"]
