"""A key table with a row for each question and a column for each subject, or for other things."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pipeline.documents.lines import Line
from pipeline.exams.keys.cells import (
    KEY_HEAD,
    NUMBER_HEAD,
    OTHER_HEAD,
    Cell,
    cells_of,
    is_key,
    is_laid_out,
    nearest,
)
from pipeline.exams.keys.entries import Entry
from pipeline.exams.keys.labels import Label, label_in, label_named
from pipeline.words import Words

_NUMBER = re.compile(r"第?(\d{1,5})(?:\.0|[題题.、．])?")
_ROW = re.compile(f"\\s*+{_NUMBER.pattern}\\s")
_HEADING = re.compile(r"\s*+[^\s。？，(（\d][^\s。？，]{0,19}\s[^。？，]{1,200}")
_EXPLANATION_HEAD = re.compile("(?:[試试][題题])?解析|[詳详]解|[說说]明|(?i:explanation)")
_TALLEST_HEADER = 5
_WIDEST = 60


def read_columns(
    lines: Sequence[Line], start: int, trusted: bool
) -> tuple[list[Entry], int] | None:
    """The entries of the table whose header is at `start`, and how many more lines it took up."""
    if not _HEADING.fullmatch(lines[start].text):
        return None
    first = _next_row(lines, start + 1)
    if first is None or not any(is_key(cell.text) for cell in cells_of(lines[first])[1:]):
        return None
    header = lines[start:first]
    if not (trusted or any(NUMBER_HEAD.search(line.text) for line in header)):
        return None
    indexes = list(_rows(lines, first))
    rows = [lines[index] for index in indexes]
    columns = _columns(rows, header)
    if len(columns) > _WIDEST:
        return None
    names = _names(header, columns)
    labels = _labels(names)
    # One list of keys with nothing beside it is read line by line, as any other list is.
    others = sum(not NUMBER_HEAD.search(name) for name in names[1:]) > len(labels)
    if not labels or (len(set(labels.values())) == 1 and not others):
        return None
    # A merged cell comes once for each row and column that it spans.
    found = (entry for row in rows for entry in _entries(row, columns, names, labels))
    entries = {(entry.number, entry.key, entry.label): entry for entry in found}.values()
    order = list(dict.fromkeys(labels.values()))
    return sorted(entries, key=lambda entry: order.index(entry.label)), indexes[-1] - start


def _next_row(lines: Sequence[Line], start: int) -> int | None:
    for index in range(start, min(start + _TALLEST_HEADER + 1, len(lines))):
        if _ROW.match(lines[index].text):
            return index
        if re.search(r"[。？]|\A\s*+\d{1,3}[-.、．~～]", lines[index].text):
            break
    return None


def _rows(lines: Sequence[Line], first: int) -> Iterator[int]:
    """The table goes on past a page's title unless its numbers fall. A new header opens another."""
    index: int | None = first
    last = 0
    while index is not None and (number := int(_NUMBER.findall(lines[index].text)[0])) >= last:
        yield index
        start, index, last = index + 1, _next_row(lines, index + 1), number
        if index and any(NUMBER_HEAD.search(line.text) for line in lines[start:index]):
            return


def _columns(rows: Sequence[Line], header: Sequence[Line]) -> list[Cell]:
    """The fullest row shows best where the columns are, unless the header has more of them."""
    if "\t" in rows[0].text:
        return [
            Cell(x, "") for x in range(max(line.text.count("\t") for line in (*header, *rows)) + 1)
        ]
    return max([*map(cells_of, rows), cells_of(header[-1])], key=len)


def _names(header: Sequence[Line], columns: Sequence[Cell]) -> list[str]:
    names = [""] * len(columns)
    for line in header:
        cells = cells_of(line)
        keyed = [n for n, column in enumerate(columns) if n and not _NUMBER.fullmatch(column.text)]
        if len(cells) < 2:
            continue
        if "\t" in line.text or line.words:
            places = [nearest(columns, cell.x) for cell in cells]
        elif len(cells) == len(keyed):
            places = keyed
        else:
            places = list(range(len(columns) - len(cells), len(columns)))
        for place, cell in zip(places, cells, strict=True):
            if place >= 0:
                names[place] += f" {cell.text}"
    return [name.strip() for name in names]


def _labels(names: Sequence[str]) -> dict[int, Label]:
    """The columns of keys. A subject above 題號 and 答案 may be written over the first alone."""
    labels = {}
    above: Label = frozenset()
    headed = any(KEY_HEAD.search(name) for name in names[1:])
    for column, name in enumerate(names):
        if not column or NUMBER_HEAD.search(name):
            above = label_in(name) or above
        elif KEY_HEAD.search(name):
            labels[column] = label_in(name) or above
        elif label_in(name) or not (
            headed or OTHER_HEAD.fullmatch(name) or _EXPLANATION_HEAD.fullmatch(name)
        ):
            labels[column] = label_named(name)
    return labels


def _entries(
    row: Line, columns: Sequence[Cell], names: Sequence[str], labels: dict[int, Label]
) -> Iterator[Entry]:
    cells = cells_of(row)
    number = int(_NUMBER.findall(row.text)[0])
    if len(cells) == len(columns):
        texts = dict(enumerate(cell.text for cell in cells))
    elif is_laid_out(row):
        texts = {}
        for cell in cells:
            column = nearest(columns, cell.x)
            texts[column] = texts.get(column, "") + cell.text
    else:
        fault = Words(
            f"the row of number {number} has empty cells, and nothing shows which they are",
            f"第 {number} 題那一列有空格，但看不出空的是哪幾欄",
        )
        yield from (
            Entry(number, "", row.place, label=each, fault=fault) for each in labels.values()
        )
        return
    remark = "".join(text for n, text in texts.items() if _EXPLANATION_HEAD.fullmatch(names[n]))
    for column, text in texts.items():
        if column not in labels:
            if NUMBER_HEAD.search(names[column]) and (own := _NUMBER.fullmatch(text)):
                number = int(own[1])
        elif is_key(text) or any(map(str.isalnum, text)):
            yield Entry(number, text, row.place, explanation=remark, label=labels[column])
