"""A sheet's rows of text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pipeline.documents.limits import check_cells
from pipeline.words import Words

Position = tuple[int, int]
"""A cell's row and column, from 0."""


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    """The sheet's name; empty for a file that is one table."""
    rows: tuple[tuple[str, ...], ...]
    merged: frozenset[Position] = frozenset()
    """The cells that repeat the one above them, because they are merged with it."""
    hidden: bool = False
    notes: tuple[Words, ...] = ()


def sheet_from(
    path: Path,
    name: str,
    cells: Mapping[Position, str],
    merges: Iterable[tuple[Position, int]],
    *,
    hidden: bool,
) -> Table:
    """`merges` has each merged range's first cell and its height."""
    filled = {position: text for position, text in cells.items() if text}
    height = max((row + 1 for row, _ in filled), default=0)
    merged: set[Position] = set()
    visited = 0
    for (top, column), size in merges:
        if text := cells.get((top, column)):
            covered = [(row, column) for row in range(top + 1, min(top + size, height))]
            check_cells(path, visited := visited + len(covered))
            filled |= dict.fromkeys(covered, text)
            merged.update(covered)
    widths: dict[int, int] = {}
    for row, column in filled:
        widths[row] = max(widths.get(row, 0), column + 1)
    check_cells(path, height + sum(widths.values()))
    rows = (
        tuple(filled.get((row, column), "") for column in range(widths.get(row, 0)))
        for row in range(height)
    )
    return Table(name, tuple(rows), frozenset(merged), hidden)


def column_name(column: int) -> str:
    """A for the first, and AA after Z."""
    earlier, last = divmod(column, 26)
    return (column_name(earlier - 1) if earlier else "") + chr(ord("A") + last)
