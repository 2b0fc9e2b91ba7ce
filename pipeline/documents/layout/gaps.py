"""What is drawn within a line of text: a blank to fill in, or a small picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pipeline.documents.layout.page import Box, Glyph
from pipeline.documents.lines import PICTURE

_BLANK = "____"
_LONGEST_BLANK = 25
"""In ems. A longer rule sets off a running head or a section."""


def blanks_on(rule: Box, glyphs: Sequence[Glyph], pieces: Sequence[Box], em: float) -> list[Glyph]:
    """A glyph for each stretch of the rule that underlines nothing, if it is in a line of text."""
    row = [glyph for glyph in glyphs if 0.2 * em < rule.middle - glyph.box.middle < 0.9 * em]
    near = min(row, key=lambda glyph: glyph.box.gap_across(rule), default=None)
    if near is None or near.box.gap_across(rule) > 1.2 * em or rule.width > _LONGEST_BLANK * em:
        return []
    over = [glyph.box for glyph in row if glyph.box.gap_across(rule) < 0]
    underlines = sum(box.width for box in over) > 0.5 * rule.width
    if underlines or any(rule.share_in(piece) > 0.5 for piece in pieces):
        return []
    return [
        Glyph(_BLANK, Box(left, near.box.top, right, near.box.bottom), near.size, near.order)
        for left, right in _uncovered(rule, over)
        if right - left > 0.8 * em
    ]


def picture_within(glyphs: Sequence[Glyph], piece: Box, em: float) -> Glyph | None:
    """A symbol that is drawn and not typed, between two characters of a sentence."""
    if not 0.5 * em < piece.height < 2 * em:
        return None
    row = [g for g in glyphs if abs(g.box.middle - piece.middle) < 0.4 * em]
    near = [glyph for glyph in row if glyph.box.gap_across(piece) < 0.8 * em]
    before = [glyph for glyph in near if glyph.box.centre < piece.left]
    after = [glyph for glyph in near if glyph.box.centre > piece.right]
    if not (before and after) or len(before) + len(after) < len(near):
        return None
    return picture_after(before[-1], piece)


def picture_after(glyph: Glyph, picture: Box) -> Glyph:
    right = max(glyph.box.right + 1, picture.right)
    box = Box(glyph.box.right, glyph.box.top, right, glyph.box.bottom)
    return Glyph(PICTURE, box, glyph.size, glyph.order)


def _uncovered(rule: Box, boxes: Sequence[Box]) -> Iterator[tuple[float, float]]:
    left = rule.left
    for box in sorted(boxes):
        yield left, box.left
        left = max(left, box.right)
    yield left, rule.right
