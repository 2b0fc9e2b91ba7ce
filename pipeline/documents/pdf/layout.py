"""Glyphs on a page to rows in reading order, one column after another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

Row = list["Glyph"]

_WORD_GAP = 0.2
_GUTTER = 0.9
_MOST_CROSSING = 0.3
_MOST_SPLITS = 3
_QUESTION = re.compile(r"(?:[(（][^()（）]{0,5}[)）]\s*)?(?:\d+\s*[.、． ]|[⒈-⒛])\D{5}")
_OPTION = re.compile(r"[(（]\s*\w\s*[)）]|[A-HＡ-Ｈ][.、．) ]|[①-⑧○\ue000-\uf8ff]")


@dataclass(frozen=True, slots=True)
class Glyph:
    text: str
    left: float
    right: float
    middle: float
    """The distance of its centre from the top of the page."""
    size: float


def rows_of(glyphs: Sequence[Glyph]) -> list[Row]:
    rows: list[Row] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.middle):
        first = rows[-1][0] if rows else None
        if first and glyph.middle - first.middle < 0.55 * max(glyph.size, first.size):
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    return [_without_overprint(sorted(row, key=lambda glyph: glyph.left)) for row in rows]


def words_of(row: Row, gap: float = _WORD_GAP) -> list[Row]:
    """The stretches of a row that gaps wider than `gap` ems part."""
    words = [[row[0]]]
    for before, glyph in pairwise(row):
        if glyph.left - before.right > gap * max(glyph.size, before.size):
            words.append([])
        words[-1].append(glyph)
    return words


def text_of(row: Row) -> str:
    return " ".join("".join(glyph.text for glyph in word) for word in words_of(row))


def reading_order(glyphs: Sequence[Glyph], splits: int = _MOST_SPLITS) -> list[Row]:
    rows = rows_of(glyphs)
    gutter = _gutter(rows) if splits and len(rows) > 1 else None
    if gutter is None:
        return rows
    ordered: list[Row] = []
    # A title across the page closes the columns above it and opens new ones below.
    for across, band in groupby(rows, key=lambda row: _crosses(_spans(row), gutter)):
        if across:
            ordered += band
            continue
        inside = [glyph for row in band for glyph in row]
        ordered += reading_order([each for each in inside if each.left < gutter], splits - 1)
        ordered += reading_order([each for each in inside if each.left >= gutter], splits - 1)
    return ordered


def _gutter(rows: Sequence[Row]) -> float | None:
    spans = [_spans(row) for row in rows]
    left, right = min(row[0][0] for row in spans), max(row[-1][1] for row in spans)
    # A gutter lies just left of where the rows of a column begin.
    starts = {round(start) - 2.0 for row in spans for start, _ in row}
    crossings = sorted(
        (sum(_crosses(row, x) for row in spans), abs(x - (left + right) / 2), x)
        for x in starts
        if x > left + 0.25 * (right - left)
    )
    for crossing, _, x in crossings[:12]:
        if crossing > max(_MOST_CROSSING * len(rows), 2):
            break
        free = [row for row, own in zip(rows, spans, strict=True) if not _crosses(own, x)]
        beyond = rows_of([glyph for row in free for glyph in row if glyph.left >= x])
        if _is_column(beyond, x, x - left):
            return x
    return None


def _is_column(rows: Sequence[Row], edge: float, neighbour_width: float) -> bool:
    """Whether this is running text, and not a table's cells or options set side by side."""
    texts = [text_of(row) for row in rows]
    if not rows or sum(map(len, texts)) < 3 * sum(len(text.split()) for text in texts):
        return False
    near = [
        text for text, row in zip(texts, rows, strict=True) if row[0].left < edge + 4 * row[0].size
    ]
    if any(map(_QUESTION.match, near)):
        return True
    if len(near) < 2 or 2 * sum(bool(_OPTION.match(text)) for text in near) >= len(near):
        return False
    lengths = [spans[0][1] - spans[0][0] for spans in map(_spans, rows)]
    return median(lengths) > 0.35 * neighbour_width and median(map(len, texts)) >= 8


def _spans(row: Row) -> list[tuple[float, float]]:
    return [(stretch[0].left, stretch[-1].right) for stretch in words_of(row, _GUTTER)]


def _crosses(spans: Sequence[tuple[float, float]], x: float) -> bool:
    return any(start < x < end for start, end in spans)


def _without_overprint(row: Row) -> Row:
    """Bold type is often the same glyph drawn again, a hair to the side."""
    return row[:1] + [
        glyph
        for before, glyph in pairwise(row)
        if glyph.text != before.text or glyph.left - before.left > 0.1 * glyph.size
    ]
