"""Wiki tables to sentences: one for each row, with the column's name before each value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pipeline.corpus.wikipedia.wikitext.lists import on_one_line

# A span repeats its text, so without bounds a small table could fill the memory.
_MOST_COLUMNS = 50
_LONGEST_REPEATED = 200
_DEEPEST = 5
_SPAN = re.compile(r"(row|col)span\s*=\s*[\"']?(\d{1,4})", re.IGNORECASE)
_HEADING_SEAM = re.compile(r"!!|\|\|")


@dataclass(slots=True, eq=False)
class _Cell:
    is_heading: bool
    lines: list[str]
    rows: int
    columns: int
    text: str = ""


def without_tables(lines: Iterable[str]) -> Iterator[str]:
    """Each table becomes one line. One that is never closed ends at the next heading."""
    tables: list[list[list[_Cell]]] = []
    for line in lines:
        mark = line.lstrip(": \t")
        if mark.startswith("{|"):
            if len(tables) < _DEEPEST:
                tables.append([[]])
        elif not tables:
            yield line
        elif line.startswith("=="):
            yield from map(_sentences, tables)
            yield line
            tables = []
        elif mark.startswith("|}"):
            text = _sentences(tables.pop())
            yield from _continued(tables, text + mark[2:])
        elif mark.startswith("|-"):
            tables[-1].append([])
        elif mark.startswith("!"):
            tables[-1][-1] += (_cell(text, True) for text in _HEADING_SEAM.split(mark[1:]))
        elif mark.startswith("|"):
            if not mark.startswith("|+"):
                tables[-1][-1] += (_cell(text, False) for text in mark[1:].split("||"))
        else:
            yield from _continued(tables, line)
    yield from map(_sentences, tables)


def _continued(tables: Sequence[list[list[_Cell]]], line: str) -> Iterator[str]:
    """Add the line to the cell that is open, or yield it if none is."""
    if tables and tables[-1][-1]:
        tables[-1][-1][-1].lines.append(line)
    else:
        yield line


def _cell(markup: str, is_heading: bool) -> _Cell:
    attributes, bar, text = markup.partition("|")
    if not bar:
        return _Cell(is_heading, [markup], 1, 1)
    spans = {kind.lower(): max(int(count), 1) for kind, count in _SPAN.findall(attributes)}
    return _Cell(is_heading, [text], spans.get("row", 1), min(spans.get("col", 1), _MOST_COLUMNS))


def _sentences(table: Sequence[list[_Cell]]) -> str:
    names: dict[int, str] = {}
    said = []
    under_headings = False
    for row in _grid(table):
        cells = set(row.values())
        if len(cells) > 1 and all(cell.is_heading for cell in cells):
            above = names if under_headings else {}
            names = {at: _name(above.get(at, ""), cell.text) for at, cell in row.items()}
            under_headings = True
            continue
        under_headings = False
        # A cell across the whole row is a remark, which belongs to no column.
        is_remark = len(cells) == 1 and len(row) > 1
        named: dict[_Cell, str] = {}
        for at, cell in sorted(row.items()):
            name = "" if is_remark else names.get(at)
            if cell.text:
                named.setdefault(cell, f"{name}：{cell.text}" if name else cell.text)
        if named:
            said.append("，".join(named.values()).rstrip("。") + "。")
    return "".join(said)


def _name(above: str, own: str) -> str:
    """Headings on several rows name a column together: 人口 over 2020年."""
    return (above if above.endswith(own) else above + own)[:_LONGEST_REPEATED]


def _grid(table: Sequence[list[_Cell]]) -> Iterator[dict[int, _Cell]]:
    """Each row's cells by column, with those that reach down from the rows above."""
    row: dict[int, _Cell] = {}
    for cells in filter(None, table):
        for cell in set(row.values()):
            cell.rows -= 1
            if len(cell.text) > _LONGEST_REPEATED:
                cell.text = ""
        row = {at: cell for at, cell in row.items() if cell.rows > 0 and at < _MOST_COLUMNS}
        at = 0
        for cell in cells:
            cell.text = on_one_line("\n".join(cell.lines))
            while at in row:
                at += 1
            row.update(dict.fromkeys(range(at, at + cell.columns), cell))
        yield row
