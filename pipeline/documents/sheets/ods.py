"""OpenDocument spreadsheets, which store the text that each cell shows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from odfdo import Element

from pipeline.documents.limits import check_cells
from pipeline.documents.open_document import Text, opened
from pipeline.documents.sheets.table import Position, Table, sheet_from

_ROWS = "table:table-row | .//table:table-header-rows/table:table-row"
_ROWS += " | .//table:table-row-group/table:table-row | .//table:table-rows/table:table-row"


def read_ods(path: Path) -> list[Table]:
    with opened(path) as document:
        text = Text(document)
        return [
            _table(path, sheet, text, hidden=not document.get_table_displayed(sheet))
            for sheet in document.body.tables
        ]


def _table(path: Path, sheet: Element, text: Text, *, hidden: bool) -> Table:
    cells: dict[Position, str] = {}
    merges: list[tuple[Position, int]] = []
    for row, rows in _spread(sheet.get_elements(_ROWS), "table:number-rows-repeated"):
        for cell, columns in _spread(row.children, "table:number-columns-repeated"):
            if shown := _shown(cell, text):
                check_cells(path, len(cells) + len(rows) * len(columns))
                cells |= dict.fromkeys(product(rows, columns), shown)
                if height := cell.get_attribute_integer("table:number-rows-spanned"):
                    merges += (((rows[0], column), height) for column in columns)
    name = sheet.get_attribute_string("table:name") or ""
    return sheet_from(path, name, cells, merges, hidden=hidden)


def _spread(elements: list[Element], repeats: str) -> Iterator[tuple[Element, range]]:
    """One element stands for a run of equal rows or cells."""
    start = 0
    for element in elements:
        end = start + (element.get_attribute_integer(repeats) or 1)
        yield element, range(start, end)
        start = end


def _shown(cell: Element, text: Text) -> str:
    """Programs other than spreadsheets may write only the value."""
    if cell.tag == "table:covered-table-cell":
        return ""
    values = (f"office:{kind}value" for kind in ("", "string-", "boolean-", "date-"))
    shown = "\n".join(line.text for line in text.blocks(cell))
    return shown or next(filter(None, map(cell.get_attribute_string, values)), "")
