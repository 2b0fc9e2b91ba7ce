"""Pages to a document."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median

from pipeline.documents.layout.doubts import doubts_on
from pipeline.documents.layout.flow import Flow
from pipeline.documents.layout.furniture import remove_furniture
from pipeline.documents.layout.page import Glyph, Page, body_size
from pipeline.documents.layout.rows import Row
from pipeline.documents.layout.segmenting import segment
from pipeline.documents.layout.turning import turned
from pipeline.documents.lines import Document, Line

_HEADING_SCALE = 1.2


def read_pages(pages: Iterable[Page]) -> Document:
    """Each page's pixels are let go before the next is taken."""
    regions = {page.number: segment(turned(page)) for page in pages}
    unreadable = tuple(n for n, page in regions.items() if page.parts and not page.all_glyphs())
    remove_furniture(list(regions.values()))
    large = _heading_sizes([glyph for page in regions.values() for glyph in page.all_glyphs()])

    def heading_level(row: Row) -> int:
        size = round(median(glyph.size for glyph in row))
        return large.index(size) + 1 if size in large else 0

    lines: list[Line] = []
    for number, page in regions.items():
        for line in Flow(number, heading_level).lines(page):
            if lines and not line.text:
                lines[-1] = replace(lines[-1], asides=lines[-1].asides + line.asides)
            else:
                lines.append(line)
    notes = tuple(note for number, page in regions.items() for note in doubts_on(number, page))
    return Document(tuple(lines), notes, unreadable)


def _heading_sizes(glyphs: Sequence[Glyph]) -> list[int]:
    least = body_size(glyphs) * _HEADING_SCALE
    return sorted({size for glyph in glyphs if (size := round(glyph.size)) >= least}, reverse=True)
