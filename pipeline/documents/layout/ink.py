"""What a page shows besides its text: frames, rules, and the pieces of pictures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage

from pipeline.documents.layout.grids import Grid, Mask, grid_of, window
from pipeline.documents.layout.page import PIXELS_PER_POINT, Box, Glyph, Page

_CONTRAST = 45
_MOST_PIECES = 500
_STROKE = 7
"""A thin line's width in pixels, once its edges are found and widened."""
# The rest are in ems.
_SHORTEST_RULE = 1.4
_THICKEST_RULE = 0.5
_SMALLEST_PIECE = 0.6
_CORNER = 0.8


@dataclass(slots=True)
class Ink:
    frames: list[Grid] = field(default_factory=list)
    pieces: list[Box] = field(default_factory=list)
    strokes: set[Box] = field(default_factory=set)
    """The pieces that are no more than a line or two."""
    rules: list[Box] = field(default_factory=list)
    """Level lines that are part of no frame: underlines and blanks."""


def ink_of(page: Page, em: float) -> Ink:
    """Only edges count as ink, so a shaded box is a frame, and a photo's shadows are nothing."""
    grey = np.asarray(page.drawing)
    edges = ndimage.maximum_filter(grey, 3) - ndimage.minimum_filter(grey, 3) > _CONTRAST
    ink = Ink()
    if not edges.any():
        return ink
    pixels = em * PIXELS_PER_POINT
    shown = [glyph for glyph in page.glyphs if page.scanned and glyph.size < 2 * em]
    beside_text = edges & ~_mask((g.box.grown(-0.08 * g.size) for g in shown), edges)
    thick = _opened(_opened(beside_text, _THICKEST_RULE * pixels, 0), _THICKEST_RULE * pixels, 1)
    level = _opened(beside_text & ~thick, _SHORTEST_RULE * pixels, 1)
    # OCR may run a line of text through a table's upright rule, which must survive it.
    upright = _opened(edges & ~thick, _SHORTEST_RULE * pixels, 0)
    rest = edges & ~_mask((_with_underline(glyph, page.scanned) for glyph in page.glyphs), edges)
    for box, own in _components(level | upright, em):
        area = window(box)
        if box.height < _THICKEST_RULE * em:
            ink.rules.append(box)
        elif grid := grid_of(box, own & level[area], own & upright[area], em):
            ink.frames.append(grid)
            rest[area] &= ~ndimage.maximum_filter(own, 5)
    # Widening joins the dashes of a broken line.
    for box, own in _components(ndimage.maximum_filter(rest, 3), _SMALLEST_PIECE * em):
        if _is_outline(own, pixels):
            ink.frames.append(Grid.of_one_cell(box))
        elif min(box.width, box.height) > _THICKEST_RULE * em:
            ink.pieces.append(box)
            if own.sum() < 2 * _STROKE * np.hypot(*own.shape):
                ink.strokes.add(box)
    ink.pieces = sorted(ink.pieces, key=lambda box: -box.area)[:_MOST_PIECES]
    return ink


def _with_underline(glyph: Glyph, scanned: bool) -> Box:
    """OCR places a glyph only roughly, so its ink may also lie to either side."""
    wide = glyph.box.grown(0.25 * glyph.size)
    return wide if scanned else wide._replace(left=glyph.box.left, right=glyph.box.right)


def _mask(boxes: Iterable[Box], like: Mask) -> Mask:
    mask = np.zeros_like(like)
    for box in boxes:
        mask[window(box)] = True
    return mask


def _opened(mask: Mask, length: float, axis: int) -> Mask:
    """The stretches that are at least so long."""
    size = round(length) | 1
    kept = ndimage.minimum_filter1d(mask, size, axis, mode="constant")
    return np.asarray(ndimage.maximum_filter1d(kept, size, axis))


def _components(mask: Mask, least: float) -> Iterator[tuple[Box, Mask]]:
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
        edges = (across.start, down.start, across.stop, down.stop)
        box = Box(*(edge / PIXELS_PER_POINT for edge in edges))
        if max(box.width, box.height) >= least:
            yield box, labels[down, across] == label


def _is_outline(own: Mask, em: float) -> bool:
    """Whether this is a box with round corners or a dashed border."""
    rim = round(min(_CORNER * em, 0.3 * min(own.shape)))
    if min(own.shape) < 1.3 * em or max(own.shape) < 4 * em or own[rim:-rim, rim:-rim].any():
        return False
    sides = (own[:rim], own[-rim:], own.T[:rim], own.T[-rim:])
    return all(side.any(axis=0).mean() > 0.8 for side in sides)
