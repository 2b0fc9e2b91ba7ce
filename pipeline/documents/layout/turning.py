"""A vertical or sideways page, turned so that its lines run from left to right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from PIL import Image

from pipeline.documents.layout.page import MARGIN, Box, Glyph, Page

_VERTICAL_FORMS = str.maketrans(
    "︐︑︒︓︔︕︖︙︱︵︶︹︺︻︼︽︾︿﹀﹁﹂﹃﹄",
    "，、。：；！？…—（）〔〕【】《》〈〉「」『』",
)


def turned(page: Page) -> Page:
    """A quarter turn anticlockwise makes the rightmost column the first row."""
    turns = _quarter_turns(page.glyphs)
    if turns == 1:
        page = replace(page, glyphs=_without_level_heads(page))
    for _ in range(turns):
        page = _turned_once(page)
    return page


def _quarter_turns(glyphs: Sequence[Glyph]) -> int:
    """The way in which one letter mostly follows another: right, down, left or up."""
    steps: Counter[int] = Counter()
    for before, after in pairwise(glyphs):
        across, down = after.box.centre - before.box.centre, after.box.middle - before.box.middle
        near = 0.2 * after.size < max(abs(across), abs(down)) < 1.6 * after.size
        # Capitals and digits also stand one above the other in a table of keys.
        if near and after.text.isalpha() and not after.text.isupper():
            steps[(2 * (across < 0)) if abs(across) > abs(down) else (1 + 2 * (down < 0))] += 1
    turns = max(range(4), key=steps.__getitem__)
    return turns if steps[turns] > max(5, 0.6 * steps.total()) else 0


def _without_level_heads(page: Page) -> list[Glyph]:
    """A vertical page's running heads and number are written across, beyond its columns' ends."""
    stacked = [
        glyph.box
        for before, after in pairwise(page.glyphs)
        if abs(after.box.centre - before.box.centre) < 0.2 * after.size
        if before.box.gap_down(after.box) < after.size
        for glyph in (before, after)
    ]
    top = min([MARGIN * page.box.height, *(box.top - box.width for box in stacked)])
    bottom = max([(1 - MARGIN) * page.box.height, *(box.bottom + box.width for box in stacked)])
    return [glyph for glyph in page.glyphs if top < glyph.box.middle < bottom]


def _turned_once(page: Page) -> Page:
    width = page.box.width
    glyphs = [
        replace(
            glyph,
            text=glyph.text.translate(_VERTICAL_FORMS),
            box=Box(
                glyph.box.top, width - glyph.box.right, glyph.box.bottom, width - glyph.box.left
            ),
        )
        for glyph in page.glyphs
    ]

    def cut(box: Box) -> Image.Image:
        return page.cut(Box(width - box.bottom, box.left, width - box.top, box.right))

    drawing = page.drawing.transpose(Image.Transpose.ROTATE_90)
    return replace(page, glyphs=glyphs, drawing=drawing, cut=cut)
