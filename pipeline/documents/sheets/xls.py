"""Workbooks of Excel 97 to 2003."""

from __future__ import annotations

import io
import struct
from pathlib import Path

import xlrd

from pipeline.documents.archives import damaged_file, encrypted_file
from pipeline.documents.sheets.number_formats import BUILT_IN, shown_number
from pipeline.documents.sheets.table import Table, sheet_from

_REFUSALS = (xlrd.XLRDError, xlrd.compdoc.CompDocError)
_STUMBLES = (ArithmeticError, AssertionError, LookupError, TypeError, ValueError, struct.error)
"""How the library fails on damage that it does not check for."""


def read_xls(path: Path) -> list[Table]:
    try:
        book = xlrd.open_workbook(
            path, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
        )
        return [_table(path, book, sheet) for sheet in book.sheets()]
    except (*_REFUSALS, *_STUMBLES) as error:
        if "encrypted" in str(error):
            raise encrypted_file(path) from None
        raise damaged_file(path, error) from None


def _table(path: Path, book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> Table:
    cells = {
        (row, column): _shown(book, sheet.cell(row, column))
        for row in range(sheet.nrows)
        for column, value in enumerate(sheet.row_values(row))
        if value != ""
    }
    merges = [((top, left), bottom - top) for top, bottom, left, _ in sheet.merged_cells]
    return sheet_from(path, sheet.name, cells, merges, hidden=bool(sheet.visibility))


def _shown(book: xlrd.Book, cell: xlrd.sheet.Cell) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        number = book.xf_list[cell.xf_index].format_key
        code = BUILT_IN.get(number) or book.format_map[number].format_str or ""
        return shown_number(float(cell.value), code, bool(book.datemode))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[int(cell.value)]
    return str(cell.value)
