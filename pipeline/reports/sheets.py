"""Write tables as CSV and xlsx, in which a user's text stays text."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.files import GENERATOR, replacing
from pipeline.sequences import spooled
from pipeline.words import Language, Words

_CELL_UNITS = 32_767  # Excel's limit, which it counts in UTF-16
_CUT_MARK = "…[cut]"
_UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# East Asian editions of Excel start a formula on the full-width signs too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# Excel takes 2-7 for a day of this year, 1-2-3 for one of 2001 and 3:2 for a time.
_LIKE_A_DATE = re.compile(r"\d{1,2}([-/:]\d{1,2}){1,2}|\d{4}[-/]\d{1,2}|\d{1,2}[-/]\d{4}")
_NOT_IN_A_NAME = re.compile(r"[][\\/?*:]|^'|'$")
_LONGEST_NAME, _LONGEST_HEADER = 31, 120
_CHANCE_FORMAT = '[>0.99]">99%";0%'
_LINE_POINTS, _MOST_POINTS = 16, 409
_MOST_CHANCE = 0.9999


class Chance(float):
    """Nothing that a program finds is certain, so it never shows as 100%."""

    def __new__(cls, chance: float) -> Chance:
        return super().__new__(cls, min(round(chance, 4), _MOST_CHANCE))


Cell = str | Chance | int | Decimal | bool | None


class Column(NamedTuple):
    name: Words
    width: int


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: Sequence[Sequence[Cell]]
    widths: Sequence[int]
    headers: Sequence[int] = (0,)
    """The rows that name the columns, from 0."""
    hidden: bool = False
    charted: tuple[int, ...] = ()
    """The columns, from 0, to stack in a bar for each row. The first column names the bars."""

    @classmethod
    def of(
        cls,
        name: Words,
        columns: Sequence[Column],
        rows: Iterable[Sequence[Cell]],
        language: Language,
    ) -> Sheet:
        header: Sequence[Cell] = [column.name.in_language(language) for column in columns]
        held = spooled(chain([header], rows))
        return cls(name.in_language(language), held, [column.width for column in columns])


def write_csv(path: Path, sheets: Iterable[Sheet]) -> None:
    """One sheet after another."""
    rows = (map(_for_csv, row) for sheet in sheets for row in sheet.rows)
    # Without the byte-order mark Excel reads the file in the system's code page.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def write_xlsx(path: Path, sheets: Iterable[Sheet], title: str = "") -> None:
    """`title` heads each printed page."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    book.properties.creator, book.properties.title = GENERATOR, _fit(title) or None
    with replacing(path) as scratch:
        for sheet in sheets:
            name = _NOT_IN_A_NAME.sub("_", _fit(sheet.name)[:_LONGEST_NAME])
            written = book.create_sheet(name)
            _lay_out(written, sheet, title)
            _fill(written, sheet)
        book.save(scratch)


def _lay_out(written: Any, sheet: Sheet, title: str) -> None:
    from openpyxl.utils import get_column_letter

    for place, width in enumerate(sheet.widths, 1):
        written.column_dimensions[get_column_letter(place)].width = width
    if len(sheet.headers) == 1:
        top = sheet.headers[0] + 1
        written.freeze_panes = f"B{top + 1}"
        written.auto_filter.ref = f"A{top}:{get_column_letter(len(sheet.widths))}{len(sheet.rows)}"
    written.sheet_state = "hidden" if sheet.hidden else "visible"
    written.oddHeader.center.text = _fit(title)[:_LONGEST_HEADER].replace("&", "&&")
    if sheet.charted and len(sheet.rows) > 1:
        written.add_chart(_chart(written, sheet), f"{get_column_letter(len(sheet.widths) + 2)}1")


def _chart(written: Any, sheet: Sheet) -> Any:
    from openpyxl.chart import BarChart, Reference

    chart, last = (
        BarChart(barDir="bar", grouping="stacked", overlap=100, gapWidth=40),
        len(sheet.rows),
    )
    for column, colour in zip(sheet.charted, ("17665A", "C9D0CE"), strict=True):
        chart.add_data(Reference(written, column + 1, 1, column + 1, last), titles_from_data=True)
        chart.series[-1].graphicalProperties.solidFill = colour
    chart.set_categories(Reference(written, 1, 2, 1, last))
    chart.x_axis.scaling.orientation = "maxMin"
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.legend.position = "t"
    chart.width, chart.height = 18, 4 + 0.6 * last  # in centimetres
    return chart


def _fill(written: Any, sheet: Sheet) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font

    wrapped, bold = Alignment("left", "top", wrap_text=True), Font(name="Calibri", bold=True)
    for number, row in enumerate(sheet.rows):
        cells = []
        for value in row:
            cell = WriteOnlyCell(
                written, (_fit(value) or None) if isinstance(value, str) else value
            )
            cell.alignment = wrapped
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl takes "=…" for a formula, "#N/A" for an error
                cell.quotePrefix = bool(_FORMULA.match(cell.value))
            elif isinstance(value, Chance):
                cell.number_format = _CHANCE_FORMAT
            if number in sheet.headers:
                cell.font = bold
            cells.append(cell)
        # LibreOffice does not fit rows to their text when it opens a workbook.
        lines = max(map(_lines, row, sheet.widths), default=1)
        written.row_dimensions[number + 1].height = min(_LINE_POINTS * lines, _MOST_POINTS)
        written.append(cells)


def _lines(cell: Cell, width: int) -> int:
    """About how many it takes in a column. A Chinese character is as wide as two digits."""
    texts = cell.split("\n") if isinstance(cell, str) else [""]
    sizes = (2 * len(text) - len(text.encode("ascii", "ignore")) for text in texts)
    return sum(max(math.ceil(size / (width - 1)), 1) for size in sizes)


def _fit(text: str) -> str:
    text = _UNWRITABLE.sub("\ufffd", text)
    units = text.encode("utf-16-le")
    # One unit is kept free for the apostrophe that CSV may need.
    if len(units) < 2 * _CELL_UNITS:
        return text
    kept = units[: 2 * (_CELL_UNITS - len(_CUT_MARK) - 1)]
    return kept.decode("utf-16-le", errors="ignore") + _CUT_MARK


def _for_csv(cell: Cell) -> Cell:
    """CSV has no cell types: an apostrophe stops Excel from running text, a tab from dating it."""
    if not isinstance(cell, str):
        return cell
    text = _fit(cell)
    if _FORMULA.match(text):
        return f"'{text}"
    return f"{text}\t" if _LIKE_A_DATE.fullmatch(text) else text
