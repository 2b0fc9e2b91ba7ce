"""A page to its regions, before any line is made."""

from __future__ import annotations

import re

from pipeline.documents.layout import cues
from pipeline.documents.layout.figures import gather_figures
from pipeline.documents.layout.gaps import blanks_on
from pipeline.documents.layout.ink import ink_of
from pipeline.documents.layout.page import Box, Page, body_size
from pipeline.documents.layout.region import Region
from pipeline.documents.layout.rows import rows_of, runs_of, text_of

_LEAST_PROSE = 25
_LONGEST_LABEL = 7
_DEEPEST = 6


def segment(page: Page) -> Region:
    em = body_size(page.glyphs)
    ink = ink_of(page, em)
    root = Region(page.box)
    for grid in sorted(ink.frames, key=lambda grid: -grid.box.area):
        cells = [Region(cell) for cell in grid.cells]
        _home(root, grid.box).parts.append(Region(grid.box, parts=cells, rows=grid.rows))
    for glyph in page.glyphs:
        _home(root, glyph.box, 0.0).glyphs.append(glyph)
    in_tables = {cell for frame in root.family() if _is_table(frame) for cell in frame.parts}
    for piece in ink.pieces:
        home = _home(root, piece)
        # A stroke across a cell parts two headings, or says that the cell is unused.
        if not (home in in_tables and piece in ink.strokes):
            home.pieces.append(piece)
    for rule in ink.rules:
        home = _home(root, rule)
        home.glyphs += blanks_on(rule, home.glyphs, home.pieces, em)
    _settle(root, em)
    for region in root.family():
        if region.pictured:
            region.picture = page.picture(region.box.grown(0.2 * em))
    return root


def _home(root: Region, box: Box, share: float = 0.85) -> Region:
    """The innermost cell that holds the box."""
    region = root
    for _ in range(_DEEPEST):
        cells = (cell for frame in region.parts if frame.box.holds(box) for cell in frame.parts)
        cell = next((c for c in cells if c.box.holds(box) and box.share_in(c.box) >= share), None)
        if cell is None:
            break
        region = cell
    return region


def _settle(region: Region, em: float) -> None:
    for frame in region.parts:
        _settle_frame(frame, em)
    if region.parts or region.pieces or any(g.text in "圖图表" for g in region.glyphs):
        gather_figures(region, em)
    for frame in [part for part in region.parts if _only_decorates(part, region)]:
        region.parts.remove(frame)
        region.glyphs += frame.all_glyphs()


def _settle_frame(frame: Region, em: float) -> None:
    """Tell a table or a box of text from a picture with a border or with grid lines."""
    cells = frame.parts
    table, drawn = _is_table(frame), any(cell.pieces for cell in cells)
    for cell in cells:
        _settle(cell, em)
    runs = (run for cell in cells for run in runs_of(cell.glyphs))
    worded = sum(len(run.glyphs) for run in runs if len(run.text) > _LONGEST_LABEL)
    inner = sum(part.box.area for cell in cells for part in cell.parts if part.pictured)
    pictured = inner > frame.box.area / 2 if table else bool(inner or (drawn and not worded))
    if pictured and worded < _LEAST_PROSE and min(frame.box.width, frame.box.height) > 2.5 * em:
        frame.caption = next((part.caption for part in frame.family() if part.caption), "")
        frame.glyphs, frame.parts, frame.rows, frame.pictured = frame.all_glyphs(), [], (), True


def _is_table(frame: Region) -> bool:
    filled = sum(bool(cell.glyphs) for cell in frame.parts)
    return bool(frame.rows) and filled > 1 and 2 * filled >= len(frame.parts)


def _only_decorates(frame: Region, region: Region) -> bool:
    """Whether a frame is empty, or only sets off a heading or a few words of a sentence."""
    if frame.caption or any(part.pictured for part in frame.family()):
        return False
    rows = rows_of(frame.all_glyphs())
    if len(rows) != 1 or sum(bool(cell.all_glyphs()) for cell in frame.parts) > 2:
        return not rows
    text = text_of(rows[0])
    glosses = re.search("[：:。]", text) and not cues.KEY_OR_GROUP.match(text)
    return not glosses or bool(cues.HEADING.match(text)) or frame.box.width > 0.7 * region.box.width
