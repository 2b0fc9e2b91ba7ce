"""A page as the layout code takes it. Distances are in points, from the top left."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from PIL import Image

PIXELS_PER_POINT = 2
MARGIN = 0.12
"""The share of a page's height, at the top and at the bottom, where running heads stand."""
_PICTURE_SIDE = 1000


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def grown(self, by: float) -> Box:
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, other: Box) -> bool:
        """Whether the other's centre is inside."""
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom

    def gap_across(self, other: Box) -> float:
        """Negative where one is above the other."""
        return max(self.left, other.left) - min(self.right, other.right)

    def gap_down(self, other: Box) -> float:
        """Negative where they are side by side."""
        return max(self.top, other.top) - min(self.bottom, other.bottom)

    def gap(self, other: Box) -> float:
        return max(self.gap_across(other), self.gap_down(other))

    def share_in(self, other: Box) -> float:
        shared = min(0, self.gap_across(other)) * min(0, self.gap_down(other))
        return shared / self.area if self.area else float(other.holds(self))

    def in_pixels(self, scale: float = PIXELS_PER_POINT) -> tuple[int, int, int, int]:
        left, top, right, bottom = (max(0, round(edge * scale)) for edge in self)
        return left, top, right, bottom


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True, eq=False)
class Glyph:
    text: str
    box: Box
    size: float
    order: int = 0
    """Its place in the order in which the page was drawn or recognised."""
    spaced: bool = False
    """Whether a space was written before it."""
    confidence: float = 1.0


def body_size(glyphs: Iterable[Glyph]) -> float:
    """The em by which distances are judged."""
    return max(1.0, median([glyph.size for glyph in glyphs] or [12.0]))


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    glyphs: Sequence[Glyph]
    drawing: Image.Image
    """The page in grey at PIXELS_PER_POINT, in which rules and pictures are sought."""
    cut: Callable[[Box], Image.Image]
    """A part of the page as it is printed."""
    scanned: bool = False
    """Whether the drawing shows the text too."""

    @property
    def box(self) -> Box:
        return Box(0, 0, *(side / PIXELS_PER_POINT for side in self.drawing.size))

    def picture(self, box: Box) -> bytes:
        image, file = self.cut(box), io.BytesIO()
        image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
        image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")
        return file.getvalue()
