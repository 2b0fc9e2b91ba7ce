"""What OCR recognised, as glyphs like a PDF's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count, pairwise
from statistics import median
from typing import TYPE_CHECKING

from pipeline.documents.layout.page import Box, Glyph
from pipeline.documents.scans.ocr import Strip
from pipeline.text.folding import HAN

if TYPE_CHECKING:
    from opencc import OpenCC

_HAN = re.compile(f"[{HAN}]")
_SIZE_OF_THICKNESS = 0.75
_RARE_BIG5 = b"\xc9"
"""From here on Big5 holds rare characters, some of which are also Simplified forms, as 种 is."""


def glyphs_of(strips: Sequence[Strip], scale: float) -> list[Glyph]:
    """`scale` is the points to a pixel."""
    pitches = [_pitch(strip) for strip in strips]
    # The detector's margins vary, so sizes close to the usual one are taken to be the same.
    usual = median(
        [pitch for strip, pitch in zip(strips, pitches, strict=True) if pitch for _ in strip.text]
        or [_SIZE_OF_THICKNESS * strip.thickness for strip in strips]
        or [0.0]
    )
    order = count()
    glyphs = []
    for strip, pitch in zip(strips, pitches, strict=True):
        next(order)  # OCR's order of strips says nothing of which continues which
        guess = _SIZE_OF_THICKNESS * strip.thickness
        size = min(pitch, strip.thickness) if pitch else guess
        if (0.92 if pitch else 0.7) < size / usual < (1.18 if pitch else 1.4):
            size = usual
        spaced = [
            m.start() > 0 and strip.text[m.start() - 1].isspace()
            for m in re.finditer(r"\S", strip.text)
        ]
        boxes = _boxes(strip, size)
        for text, box, space, sure in zip(
            _characters(strip), boxes, spaced, strip.confidences, strict=True
        ):
            points = Box(*(edge * scale for edge in box))
            glyphs.append(Glyph(text, points, size * scale, next(order), space, sure))
    return _in_one_script(glyphs)


def _characters(strip: Strip) -> str:
    return "".join(strip.text.split())


def _pitch(strip: Strip) -> float | None:
    """The step from one Han character to the next, which shows the size of the type."""
    placed = zip(
        _characters(strip), (centre[strip.vertical] for centre in strip.centres), strict=True
    )
    steps = [
        b - a for (one, a), (other, b) in pairwise(placed) if _HAN.match(one) and _HAN.match(other)
    ]
    steps = [step for step in steps if step < 1.3 * median(steps)]
    return sum(steps) / len(steps) if len(steps) > 2 else None


def _boxes(strip: Strip, size: float) -> Iterator[Box]:
    """Centres are known only roughly, so neighbours meet halfway unless they are well apart."""
    halves = [
        size / (4 if unicodedata.east_asian_width(char) in ("Na", "H") else 2)
        for char in _characters(strip)
    ]
    centres = [centre[strip.vertical] for centre in strip.centres]
    starts = [centre - half for centre, half in zip(centres, halves, strict=True)]
    ends = [centre + half for centre, half in zip(centres, halves, strict=True)]
    for at in range(1, len(centres)):
        if starts[at] - ends[at - 1] < 0.6 * size:
            meeting = min(max((starts[at] + ends[at - 1]) / 2, centres[at - 1]), centres[at])
            starts[at] = ends[at - 1] = meeting
    for start, end, (x, y) in zip(starts, ends, strip.centres, strict=True):
        if strip.vertical:
            yield Box(x - size / 2, start, x + size / 2, end)
        else:
            yield Box(start, y - size / 2, end, y + size / 2)


def _in_one_script(glyphs: list[Glyph]) -> list[Glyph]:
    """The model knows both scripts, and now and then reads 業 as 业 on a Traditional page."""
    han = [glyph for glyph in glyphs if _HAN.match(glyph.text)]
    foreign = {
        "s2tw": {g for g in han if not b"" < g.text.encode("cp950", "ignore") < _RARE_BIG5},
        "t2s": {g for g in han if not g.text.encode("gb2312", "ignore")},
    }
    (conversion, strays), (_, others) = sorted(foreign.items(), key=lambda pair: len(pair[1]))
    if 3 * len(strays) > len(others):
        return glyphs
    return [
        replace(glyph, text=_converter(conversion).convert(glyph.text))
        if glyph in strays
        else glyph
        for glyph in glyphs
    ]


@cache
def _converter(name: str) -> OpenCC:
    from opencc import OpenCC

    return OpenCC(name)
