"""Characters whose font does not say what they are, recognised from their look."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from pipeline.documents.layout.page import Box, Glyph, around
from pipeline.documents.pdf.glyphs import UNMAPPED
from pipeline.documents.pdf.rendering import PRINT_SCALE
from pipeline.documents.scans.glyphs import glyphs_of
from pipeline.documents.scans.ocr import recognise

_BORDER = 10


def with_recognised(glyphs: Sequence[Glyph], printed: Image.Image) -> list[Glyph]:
    """Only those characters are shown to OCR, since the rest are known exactly."""
    unknown = [glyph for glyph in glyphs if glyph.text == UNMAPPED]
    sheet = Image.new("RGB", printed.size, "white")
    for glyph in unknown:
        area = glyph.box.grown(0.1 * glyph.size).in_pixels(PRINT_SCALE)
        sheet.paste(printed.crop(area), area[:2])
    left, top, right, bottom = around(g.box for g in unknown).grown(_BORDER).in_pixels(PRINT_SCALE)
    part = sheet.crop((left, top, min(right, sheet.width), min(bottom, sheet.height)))
    x, y = left / PRINT_SCALE, top / PRINT_SCALE
    found: dict[Glyph, list[Glyph]] = {glyph: [] for glyph in unknown}
    for seen in glyphs_of(recognise(part, level=True).strips, 1 / PRINT_SCALE):
        box = Box(seen.box.left + x, seen.box.top + y, seen.box.right + x, seen.box.bottom + y)
        owner = max(unknown, key=lambda glyph: box.share_in(glyph.box))
        if box.share_in(owner.box):
            found[owner].append(seen)
    for before, glyph, after in zip([None, *unknown], unknown, [*unknown[1:], None], strict=False):
        # OCR places a character only roughly, so a narrow one may have gone to its neighbour.
        if not found[glyph] and before and len(found[before]) > 1:
            found[glyph].append(found[before].pop())
        elif not found[glyph] and after and len(found[after]) > 1:
            found[glyph].append(found[after].pop(0))
    return [
        replace(glyph, text="".join(s.text for s in own), confidence=min(s.confidence for s in own))
        if (own := found.get(glyph))
        else glyph
        for glyph in glyphs
        if glyph not in found or found[glyph] or not _is_space(glyph, printed)
    ]


def _is_space(glyph: Glyph, printed: Image.Image) -> bool:
    inside = printed.crop(glyph.box.grown(-0.1 * glyph.box.width).in_pixels(PRINT_SCALE))
    return len(inside.getcolors(1) or ()) == 1
