"""A row of question numbers above a row of keys, or above a row for each subject."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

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
from pipeline.exams.keys.entries import TO, Entry, bare_keys, in_turn, ranged
from pipeline.exams.keys.labels import label_in, label_named

_NUMBER_ROW = re.compile(
    f"\\s*+(?P<label>(?:科目[/／\\\\ ]?)?(?:{NUMBER_HEAD.pattern})|科目)?"
    "[-–—－~～：:\\s第題题.\\d]++"
)
_NUMBERS = re.compile(f"(\\d{{1,5}})(?:{TO}(\\d{{1,5}}))?")
_WIDEST = 200
_LONGEST_NAME = 10


def read_grid(line: Line, following: Sequence[Line]) -> tuple[list[Entry], int] | None:
    """The entries, and how many of the following lines their keys took up."""
    head = _NUMBER_ROW.fullmatch(line.text)
    columns = [cell for cell in cells_of(line) if _NUMBERS.search(cell.text)] if head else []
    if not head or not 2 - bool(head["label"]) <= len(columns) <= _WIDEST:
        return None
    spans = [_span(cell.text) for cell in columns]
    if any(after.start != before.stop for before, after in pairwise(spans)):
        return None
    entries: list[Entry] = []
    taken = 0
    for offset, row in enumerate(following, 1):
        if not row.text.strip():
            continue
        name, cells = _named(cells_of(row))
        if OTHER_HEAD.fullmatch(name):
            continue
        plain = not name or bool(KEY_HEAD.fullmatch(name))
        if (taken and plain) or not _holds_keys(row, name, cells, bool(head["label"])):
            break
        label = frozenset() if plain else label_named(name)
        entries += (replace(each, label=label) for each in _row(row, cells, columns, spans))
        taken = offset
        if plain:
            break
    return (entries, taken) if taken else None


def _span(text: str) -> range:
    first, last = _NUMBERS.findall(text)[0]
    return range(int(first), int(last or first) + 1)


def _named(cells: list[Cell]) -> tuple[str, list[Cell]]:
    """A row's own heading, and the cells after it."""
    count = next((n for n, cell in enumerate(cells[:2]) if _are_keys(cell.text)), 1)
    if [cell.text for cell in cells[:2]] == ["答", "案"]:
        count = 2
    name = "".join(cell.text for cell in cells[:count])
    glued = KEY_HEAD.match(name)
    if glued and glued.end() < len(name):
        return glued[0], [Cell(cells[0].x, name[glued.end() :]), *cells[count:]]
    return name.rstrip("：:"), cells[count:]


def _are_keys(text: str) -> bool:
    return is_key(text) or bool(bare_keys(text, several=False))


def _holds_keys(row: Line, name: str, cells: Sequence[Cell], headed: bool) -> bool:
    """Numbers above numbers or words are some other table, unless the headings say otherwise."""
    if KEY_HEAD.fullmatch(name):
        return "\t" in row.text or all(_are_keys(cell.text) for cell in cells)
    if not cells or len(name) > _LONGEST_NAME or NUMBER_HEAD.fullmatch(name):
        return False
    if name and not (headed or label_in(name)):
        return False
    return all(_are_keys(cell.text) and (headed or not cell.text.isdecimal()) for cell in cells)


def _row(
    row: Line, cells: Sequence[Cell], columns: Sequence[Cell], spans: Sequence[range]
) -> list[Entry]:
    keys = [cell.text for cell in cells]
    if len(keys) != len(columns):
        if not keys:
            return []
        if not (is_laid_out(row) and _is_aligned(row, cells, columns)):
            numbers = range(spans[0].start, spans[-1].stop)
            return ranged(numbers, " ".join(keys), row.place)
        keys = [""] * len(columns)
        for cell in cells:
            keys[nearest(columns, cell.x)] += cell.text
    return [
        entry
        for span, key in zip(spans, keys, strict=True)
        if key
        for entry in (
            ranged(span, key, row.place) if len(span) > 1 else in_turn(span, [key], row.place)
        )
    ]


def _is_aligned(row: Line, cells: Sequence[Cell], columns: Sequence[Cell]) -> bool:
    """Spaces typed by hand prove a key's column only by standing right under its number."""
    return bool(row.words or "\t" in row.text) or all(
        abs(columns[nearest(columns, cell.x)].x - cell.x) <= 1 for cell in cells
    )
