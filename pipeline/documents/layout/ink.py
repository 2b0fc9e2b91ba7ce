"""What a page shows besides its text: frames, rules, and the pieces of pictures."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage

from pipeline.documents.layout.grids import Grid, grid_of
from pipeline.documents.layout.page import PIXELS_PER_POINT, Box, Glyph, Page
from pipeline.documents.layout.pixels import Mask, components, mask_of, opened, widened, window

_CONTRAST = 45
_PALE = 170
"""Blanks and most tables' rules are darker than this, and a watermark's strokes are not."""
_MOST_PIECES = 500
_PAGE_HIGH = 0.65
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
    darkest = widened(grey, 3, np.minimum)
    edges, dark = widened(grey, 3) - darkest > _CONTRAST, darkest < _PALE
    ink = Ink()
    if not edges.any():
        return ink
    pixels = em * PIXELS_PER_POINT
    shown = [glyph for glyph in page.glyphs if page.scanned and glyph.size < 2 * em]
    beside_text = edges & ~mask_of((g.box.grown(-0.08 * g.size) for g in shown), edges)
    thick = opened(opened(beside_text, _THICKEST_RULE * pixels, 0), _THICKEST_RULE * pixels, 1)
    level = opened(beside_text & ~thick, _SHORTEST_RULE * pixels, 1)
    # OCR may run a line of text through a table's upright rule, which must survive it.
    upright = opened(edges & ~thick, _SHORTEST_RULE * pixels, 0)
    rest = edges & ~mask_of((_with_underline(glyph, page.scanned) for glyph in page.glyphs), edges)
    for box, own in components(level | upright, em):
        area = window(box)
        if box.height < _THICKEST_RULE * em:
            if dark[area].any():
                ink.rules.append(box)
            continue
        tall = _PAGE_HIGH * len(grey)
        within = _apart_from_page_rules(own, tall, pixels) if len(own) > tall else None
        for inner, part in [(box, own)] if within is None else components(within, em, box):
            inside = window(inner)
            ruled = part & dark[inside] if dark[inside][part].mean() > 0.8 else part
            if grid := grid_of(inner, ruled & level[inside], ruled & upright[inside], em):
                ink.frames.append(grid)
                rest[inside] &= ~widened(part, 5)
        if within is not None:
            rest[area] &= ~widened(own, 5)
    # Widening joins the dashes of a broken line.
    for box, own in components(widened(rest, 3), _SMALLEST_PIECE * em):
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


def _apart_from_page_rules(rules: Mask, tall: float, em: float) -> Mask | None:
    """The rules of the tables that touch a page's border or the line between its columns.

    None if these rules are one long table. Otherwise some tall space lies among them.
    """
    spaces, _ = ndimage.label(~np.pad(rules, 1))
    heights = [0, *(down.stop - down.start for down, _ in ndimage.find_objects(spaces))]
    cells = (np.array(heights) < tall)[spaces] & (spaces > 0)
    if cells.mean() > 0.5 and max(heights[2:], default=0) < tall:
        return None
    return np.asarray(rules & widened(cells, 0.8 * em)[1:-1, 1:-1])


def _is_outline(own: Mask, em: float) -> bool:
    """Whether this is a box with round corners or a dashed border."""
    rim = round(min(_CORNER * em, 0.3 * min(own.shape)))
    if min(own.shape) < 1.3 * em or max(own.shape) < 4 * em or own[rim:-rim, rim:-rim].any():
        return False
    sides = (own[:rim], own[-rim:], own.T[:rim], own.T[-rim:])
    return all(side.any(axis=0).mean() > 0.8 for side in sides)
