"""CSV, TSV, xlsx and Parquet files as rows of cells."""

from __future__ import annotations

import csv
import datetime
import io
import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pipeline.documents import limits
from pipeline.errors import InputError

_SEPARATORS = ",\t;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 50


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    """The sheet's name; empty for a file that is one table."""
    rows: tuple[tuple[str, ...], ...]


def read_delimited(path: Path, text: str, separator: str = "") -> Table:
    csv.field_size_limit(limits.FILE_BYTES)
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    elif not separator:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text[:100_000], each))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    table = _table(path, "", reader)
    # A quote that never closes swallows every later row into one cell.
    last = table.rows[-1][-1] if table.rows and table.rows[-1] else ""
    if text.count('"') % 2 and last.count("\n") and last.count(separator) > 1:
        raise InputError(f"{path}, row {len(table.rows)}: a quote is never closed; close it.")
    return table


def read_workbook(path: Path) -> list[Table]:
    from openpyxl import load_workbook

    from pipeline.documents.archives import open_archive

    with open_archive(path), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no text
        tables = []
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs record the wrong size
            rows = ([_shown(cell) for cell in row] for row in sheet.iter_rows())
            tables.append(_table(path, sheet.title, rows))
        return tables


def read_parquet(path: Path) -> list[dict[str, Any]]:
    from pyarrow import ArrowException, parquet

    try:
        with path.open("rb") as file:
            source = parquet.ParquetFile(file)
            facts = source.metadata
            groups = map(facts.row_group, range(facts.num_row_groups))
            limits.check_unpacked(path, sum(group.total_byte_size for group in groups))
            _check_cells(path, facts.num_rows * facts.num_columns)
            return source.read(use_threads=False).to_pylist()
    except (ArrowException, OSError) as error:
        raise InputError(f"{path} is a damaged Parquet file ({error}); export it again.") from None


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many of the first rows agree on a number of cells above one, and that number."""
    rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    sizes = [len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1]
    return len(sizes), max((sizes.count(size) * size for size in sizes), default=0)


def _table(path: Path, name: str, rows: Iterable[Sequence[str]]) -> Table:
    kept, cells = [], 0
    for row in rows:
        cells += len(row) or 1
        _check_cells(path, cells)
        kept.append(tuple(row))
    return Table(name, tuple(kept))


def _check_cells(path: Path, cells: int) -> None:
    if cells > limits.TABLE_CELLS:
        raise InputError(f"{path} has more than {limits.TABLE_CELLS:,} cells; split it.")


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, where typing an option made it a number or a date."""
    value = cell.value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        if "月" in cell.number_format:
            year = f"{value.year}年" if "y" in cell.number_format else ""
            return f"{year}{value.month}月" + (f"{value.day}日" * ("d" in cell.number_format))
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.10g}%" if "%" in cell.number_format else f"{value:.15g}"
    return "" if value is None else str(value).replace("_x000D_", "")
