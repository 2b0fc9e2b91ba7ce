"""Text that is printed across a page and is no part of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

from pipeline.documents.layout.page import Glyph, body_size

_LARGE = 2
"""In ems."""
_SAMPLE = 20


def without_watermarks(glyphs: Sequence[Glyph], pale: Collection[Glyph] = ()) -> list[Glyph]:
    """A watermark is large and pale, or is one of the two and lies across other text."""
    em = body_size([glyph for glyph in glyphs if glyph not in pale] or glyphs)
    styles = defaultdict(list)
    for glyph in glyphs:
        large = glyph.size >= _LARGE * em
        styles[large and round(glyph.size), glyph in pale].append(glyph)
    plain = styles.pop((False, False), [])
    marks: set[Glyph] = set()
    for (size, is_pale), own in styles.items():
        sample = own[:: len(own) // _SAMPLE + 1]
        across = sum(any(g.box.share_in(mark.box) > 0.4 for g in plain) for mark in sample)
        if (size and is_pale) or across > len(sample) // 10:
            marks.update(own)
    return [glyph for glyph in glyphs if glyph not in marks]
