"""Glyphs to rows, runs and words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low

from pipeline.documents.layout.page import Box, Glyph, around
from pipeline.text.folding import HAN

Row = list[Glyph]

_WORD_GAP = 0.2
_WIDEST_SLOT = 3.2
_WIDEST_TRACKING = 1.1
_HAN = re.compile(f"[{HAN}]")


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    """Glyphs that were set together on one line: a line of a paragraph, an option, a label."""

    glyphs: Sequence[Glyph]
    text: str
    box: Box
    size: float

    @classmethod
    def of(cls, row: Row) -> Run:
        return cls(row, text_of(row), around(g.box for g in row), median(g.size for g in row))


def rows_of(glyphs: Iterable[Glyph], reach: float = 0.55) -> list[Row]:
    """`reach` is how far, in ems, a glyph may stand from its row's middle."""
    rows: list[Row] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.box.middle):
        usual = rows[-1][len(rows[-1]) // 2] if rows else None
        if usual and glyph.box.middle - usual.box.middle < reach * max(glyph.size, usual.size):
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    return [_left_to_right(row) for row in rows]


def runs_of(glyphs: Iterable[Glyph]) -> list[Run]:
    """From the top down. A label beside a line was drawn at another time, and so stays apart."""
    drawn: list[Row] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.order):
        if drawn and _follows(drawn[-1][-1], glyph, 0.9):
            drawn[-1].append(glyph)
        else:
            drawn.append([glyph])
    opened = {row[0]: row for row in drawn}
    joined: list[Row] = []
    for starts in rows_of(opened, 0.35):
        joined.append(opened[starts[0]])
        for start in starts[1:]:
            if _follows(joined[-1][-1], start, 0.35):
                joined[-1] += opened[start]
            else:
                joined.append(opened[start])
    return [Run.of(row) for row in joined]


def words_of(row: Row) -> list[Row]:
    """Letter-spacing, which shows between Han characters, parts no words."""
    pairs = [
        (gap, glyph.spaced)
        for before, glyph in pairwise(row)
        if _HAN.match(before.text) and _HAN.match(glyph.text)
        if (gap := _gap(before, glyph)) < _WIDEST_TRACKING
    ]
    tracking = max(0.0, median_low([gap for gap, _ in pairs] or [0.0]))
    typed = len(pairs) > 1 and all(spaced for _, spaced in pairs)
    words = [[row[0]]]
    for before, glyph in pairwise(row):
        apart = (glyph.spaced and not typed) or _gap(before, glyph) > _WORD_GAP + tracking
        if apart and not (before.text.endswith("_") and glyph.text in "，。、；？！"):
            words.append([])
        words[-1].append(glyph)
    return words


def text_of(row: Row) -> str:
    return " ".join("".join(glyph.text for glyph in word) for word in words_of(row))


def _left_to_right(row: Row) -> Row:
    """Glyphs that overlap, as a circle and its digit do, keep the order in which they came."""
    drawn = sorted(row, key=lambda glyph: glyph.order)
    places = {glyph: glyph.box.left for glyph in drawn}
    for before, glyph in pairwise(drawn):
        if glyph.order == before.order + 1 and places[before] - places[glyph] < 0.7 * glyph.size:
            places[glyph] = max(places[glyph], places[before])
    return sorted(drawn, key=places.__getitem__)


def _gap(before: Glyph, glyph: Glyph) -> float:
    return (glyph.box.left - before.box.right) / max(glyph.size, before.size)


def _follows(before: Glyph, glyph: Glyph, widest_gap: float) -> bool:
    if before.text in "(（" or glyph.text in ")）":
        widest_gap = _WIDEST_SLOT
    level = abs(glyph.box.middle - before.box.middle) < 0.45 * max(glyph.size, before.size)
    return level and -1 < _gap(before, glyph) < widest_gap
