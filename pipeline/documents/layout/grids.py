"""Joined rules to the cells of a table. A box is a table of one cell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from pipeline.documents.layout.page import PIXELS_PER_POINT, Box
from pipeline.documents.layout.pixels import Mask

_DRAWN = 0.8
"""The share of a cell's side that a rule must cover."""


@dataclass(frozen=True, slots=True)
class Grid:
    box: Box
    cells: Sequence[Box]
    rows: Sequence[Sequence[int]]
    """The cell at each place. A merged cell stands at several."""

    @classmethod
    def of_one_cell(cls, box: Box) -> Grid:
        return cls(box, [box], [[0]])


def grid_of(box: Box, level: Mask, upright: Mask, em: float) -> Grid | None:
    """None if the rules, which are given within `box`, enclose nothing, as a chart's axes."""
    slack = max(2, round(0.3 * em * PIXELS_PER_POINT))
    if min(level.shape) < 4 * slack:
        return None
    ys, xs = _lattice(level, upright.T, slack)
    top, bottom = (_drawn(level, y, 0, None, slack) for y in (ys[0], ys[-1]))
    sides = [_drawn(upright.T, x, 0, None, slack) for x in xs]
    closed = min(sides[0], sides[-1]) > 0.6 or max(sides[1:-1], default=0) > 0.6
    if min(top, bottom) < 0.5 or max(top, bottom) < _DRAWN or not closed:
        return None
    across, down = list(pairwise(xs)), list(pairwise(ys))
    cells: list[Box] = []
    rows = [[-1] * len(across) for _ in down]
    for row, column in product(range(len(down)), range(len(across))):
        if rows[row][column] >= 0:
            continue
        right, below = column + 1, row + 1
        while (
            right < len(across)
            and rows[row][right] < 0
            and _drawn(upright.T, xs[right], *down[row], slack) < _DRAWN
        ):
            right += 1
        while below < len(down) and _drawn(level, ys[below], xs[column], xs[right], slack) < _DRAWN:
            below += 1
        for spanned in rows[row:below]:
            spanned[column:right] = [len(cells)] * (right - column)
        edges = np.array([xs[column], ys[row], xs[right], ys[below]]) / PIXELS_PER_POINT
        cells.append(Box(*(edges + (box.left, box.top) * 2).tolist()))
    # A stray stroke that parts no cells would only repeat a row or a column.
    columns = dict.fromkeys(zip(*rows, strict=True))
    return Grid(box, cells, list(dict.fromkeys(zip(*columns, strict=True))))


def _lattice(level: Mask, upright: Mask, slack: int) -> tuple[list[int], list[int]]:
    """The rules that reach from one rule to another, which a watermark's strokes do not."""
    masks = (level, upright)
    found = [_positions(mask, slack) for mask in masks]
    kept = [
        {own[0], own[-1], *(at for at in own if _drawn(mask, at, 0, None, slack) > 0.5)}
        for mask, own in zip(masks, found, strict=True)
    ]
    for axis in (0, 1, 0, 1):
        sides = list(pairwise(sorted(kept[1 - axis])))
        kept[axis] |= {
            at
            for at in set(found[axis]) - kept[axis]
            if any(_drawn(masks[axis], at, *side, slack) > 0.95 for side in sides)
        }
    return sorted(kept[0]), sorted(kept[1])


def _positions(rules: Mask, slack: int) -> list[int]:
    """Where the level rules lie, with both ends. A double rule counts once."""
    filled = np.flatnonzero(rules.any(axis=1))
    groups = np.split(filled, np.flatnonzero(np.diff(filled) > slack) + 1) if len(filled) else []
    last = len(rules) - 1
    inner = [round(float(np.average(group, weights=rules[group].sum(axis=1)))) for group in groups]
    return [0, *(at for at in inner if 2 * slack < at < last - 2 * slack), last]


def _drawn(rules: Mask, at: int, start: int, end: int | None, slack: int) -> float:
    return float(rules[max(0, at - slack) : at + slack + 1, start:end].any(axis=0).mean())
