"""CSV, TSV and the like."""

from __future__ import annotations

import csv
import io
import re
from itertools import islice
from pathlib import Path

from pipeline.documents import limits
from pipeline.documents.places import at, row_place
from pipeline.documents.sheets.table import Table
from pipeline.errors import InputError
from pipeline.words import Words

_SEPARATORS = ",\t;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 50


def read_delimited(path: Path, text: str, separator: str = "") -> Table:
    csv.field_size_limit(limits.FILE_BYTES)
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    elif not separator:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text[:100_000], each))
    rows, cells = [], 0
    for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
        rows.append(tuple(row) if any(row) else ())
        limits.check_cells(path, cells := cells + (len(rows[-1]) or 1))
    # A quote that never closes swallows every later row into one cell.
    last = rows[-1][-1] if rows and rows[-1] else ""
    if text.count('"') % 2 and last.count("\n") and last.count(separator) > 1:
        what = Words("A quote is never closed.", "有個引號沒有成對。")
        raise InputError(what, at(path, row_place("", len(rows))), Words("Close it.", "請補上。"))
    return Table("", tuple(rows))


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many of the first rows agree on a number of cells above one, and that number."""
    rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    sizes = [len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1]
    return len(sizes), max((sizes.count(size) * size for size in sizes), default=0)
