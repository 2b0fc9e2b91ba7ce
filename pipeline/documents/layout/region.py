"""A part of a page that is read on its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pipeline.documents.layout.page import Box, Glyph


@dataclass(slots=True, eq=False)
class Region:
    """A page, a frame, one of a frame's cells, or a figure."""

    box: Box
    glyphs: list[Glyph] = field(default_factory=list)
    """Those that belong to none of its parts."""
    parts: list[Region] = field(default_factory=list)
    """A frame's cells; the frames and figures within anything else."""
    rows: Sequence[Sequence[int]] = ()
    """In a frame, which of its parts stands at each place."""
    pieces: list[Box] = field(default_factory=list)
    """Ink that is not yet part of a figure."""
    caption: str = ""
    pictured: bool = False
    picture: bytes = b""

    def family(self) -> Iterator[Region]:
        yield self
        for part in self.parts:
            yield from part.family()

    def all_glyphs(self) -> list[Glyph]:
        return [glyph for region in self.family() for glyph in region.glyphs]
