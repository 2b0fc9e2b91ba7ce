"""The characters that a PDF page prints, without watermarks and pronunciation guides."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import atan2, degrees
from typing import Any

from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.layout import LTChar, LTContainer
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import int_value
from pdfminer.utils import Matrix, apply_matrix_rect

from pipeline.documents.layout.page import Box, Glyph
from pipeline.documents.layout.watermarks import without_watermarks
from pipeline.documents.symbols import drawn
from pipeline.text.folding import HAN

UNMAPPED = "\ufffd"
_HAN = re.compile(f"[{HAN}]")
_ZHUYIN = re.compile("[ㄅ-ㄩˊˇˋ˙]")
_DINGBATS = re.compile("(?i)wingdings[ -]?([23]?)")
_SLANT = 11
"""Degrees. Italics shear their glyphs and keep the baseline level."""


@dataclass(frozen=True, slots=True)
class Print:
    """What is on a page, within its crop box."""

    glyphs: list[Glyph]
    pictured: float
    """The share of the page that images cover."""
    most_pixels: int
    """In one image."""


class _Device(PDFLayoutAnalyzer):
    """Collects characters and images. Drawings are left to the renderer, which clips them."""

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        super().begin_page(page, ctm)
        crop, media = (apply_matrix_rect(ctm, box) for box in (page.cropbox, page.mediabox))
        self.shown = Box(*map(max, crop[:2], media[:2]), *map(min, crop[2:], media[2:]))
        self.pictured, self.most_pixels = 0.0, 0
        self.mute_fonts: set[str] = set()

    def paint_path(self, *_: Any, **__: Any) -> None:
        pass

    def render_image(self, name: str, stream: Any) -> None:
        self.pictured += self.shown.share_in(Box(*self.cur_item.bbox))
        width, height = (
            int_value(stream.get_any((side[0], side), 0)) for side in ("Width", "Height")
        )
        self.most_pixels = max(self.most_pixels, width * height)

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        if font.unicode_map is None:
            self.mute_fonts.add(font.fontname)
        return UNMAPPED


def print_of(page: PDFPage, resources: PDFResourceManager, longest_side: float) -> Print:
    """A page that is larger than `longest_side` is measured as if it were reduced to that."""
    device = _Device(resources)
    PDFPageInterpreter(resources, device).process_page(page)
    left, bottom, right, top = device.shown
    zoom = longest_side / max(longest_side, right - left, top - bottom)
    shown = Box(0, 0, (right - left) * zoom, (top - bottom) * zoom)
    chars: dict[Glyph, LTChar] = {}
    spaced = False
    for char in _chars(device.cur_item):
        text = _text_of(char, device.mute_fonts)
        if not text.strip():
            spaced = True
            continue
        edges = (char.x0 - left, top - char.y1, char.x1 - left, top - char.y0)
        box = Box(*(edge * zoom for edge in edges))
        size = box.width if _angle(char) % 180 == 90 else char.size * zoom
        if shown.holds(box) and size > 0:
            chars[Glyph(text, box, size, len(chars), spaced)] = char
        spaced = False
    glyphs = without_watermarks(_level(chars), {g for g, char in chars.items() if _is_pale(char)})
    return Print(_without_zhuyin(_without_overprint(glyphs)), device.pictured, device.most_pixels)


def _chars(item: Any) -> Iterator[LTChar]:
    for each in item:
        if isinstance(each, LTChar):
            yield each
        elif isinstance(each, LTContainer):
            yield from _chars(each)


def _text_of(char: LTChar, mute_fonts: set[str]) -> str:
    """A Wingdings character that stands for no text is an icon, and comes back as nothing."""
    text, font = char.get_text(), _DINGBATS.search(str(char.fontname))
    # Some codes of a font that names no characters happen to be those of Latin ones.
    square = char.width > 0.95 * char.height
    if font is None and char.fontname in mute_fonts and square and text < "\u2400":
        return UNMAPPED
    if font is None or len(text) != 1 or 0xFF < ord(text) < 0xE000 or text == UNMAPPED:
        return text
    symbol = drawn(f"wingdings {font[1]}".strip(), text)
    return "" if symbol == text else symbol


def _angle(char: LTChar) -> int:
    """Of the baseline; one that is nearly level or upright counts as being so."""
    angle = degrees(atan2(char.matrix[1], char.matrix[0]))
    right_angle = 90 * round(angle / 90)
    return (right_angle if abs(angle - right_angle) < _SLANT else round(angle)) % 360


def _level(chars: dict[Glyph, LTChar]) -> list[Glyph]:
    """Without diagonal text, and without labels that are turned against the page's Chinese."""
    angles = {glyph: _angle(char) for glyph, char in chars.items()}
    square = [glyph for glyph in chars if angles[glyph] % 90 == 0]
    counts = Counter(angles[glyph] for glyph in square)
    usual = max(counts, key=counts.__getitem__, default=0)
    # In vertical text, brackets and Latin words are turned and still part of the line.
    return [g for g in square if angles[g] == usual or not _HAN.match(g.text)]


def _is_pale(char: LTChar) -> bool:
    """White is not: it is used for text on a dark ground, and for hidden keys."""
    colour = char.graphicstate.ncolor
    parts = [
        p
        for p in (colour if isinstance(colour, tuple) else (colour,))
        if isinstance(p, int | float)
    ]
    if len(parts) == 4:
        parts = [(1 - part) * (1 - parts[3]) for part in parts[:3]]
    known = char.ncs.name.startswith(("Device", "Cal", "ICC")) and char.ncs.name != "DeviceN"
    return known and bool(parts) and 0.6 < sum(parts) / len(parts) < 0.99


def _without_overprint(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Bold type is often the same glyph drawn again, a hair to the side."""
    kept = []
    seen: dict[tuple[str, int], list[Box]] = defaultdict(list)
    for glyph in glyphs:
        row = round(glyph.box.top / 4)
        near = (box for step in (-1, 0, 1) for box in seen.get((glyph.text, row + step), ()))
        if not any(glyph.box.share_in(box) > 0.7 for box in near):
            kept.append(glyph)
            seen[glyph.text, row].append(glyph.box)
    return kept


def _without_zhuyin(glyphs: list[Glyph]) -> list[Glyph]:
    """Pronunciation guides stand beside their characters in small type and would form rows."""
    small = 0.6 * max((glyph.size for glyph in glyphs if _HAN.match(glyph.text)), default=0)
    return [glyph for glyph in glyphs if glyph.size > small or not _ZHUYIN.match(glyph.text)]
