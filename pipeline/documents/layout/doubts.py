"""Notes on the characters that OCR was not sure of."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipeline.documents.layout.page import Glyph
from pipeline.documents.layout.region import Region
from pipeline.documents.layout.rows import rows_of
from pipeline.documents.lines import page_place
from pipeline.words import Words

_DOUBTFUL = 0.6
_DOUBTFUL_IN_KEYS = 0.9
_KEY_OR_DIGIT = re.compile(r"[\dA-HＡ-Ｈ①-⑩OXTF○〇╳×✕√✓]")
_CONTEXT = 4
_MOST_SHOWN = 10


def doubts_on(number: int, page: Region) -> Iterator[Words]:
    """Every doubtful key or digit is shown, and the first few of the other characters."""
    vital, others = [], []
    pictured = {part for region in page.family() if region.pictured for part in region.family()}
    for region in page.family():
        if region in pictured or all(
            glyph.confidence >= _DOUBTFUL_IN_KEYS for glyph in region.glyphs
        ):
            continue
        for row in rows_of(region.glyphs):
            for glyph in row:
                if _KEY_OR_DIGIT.match(glyph.text) and glyph.confidence < _DOUBTFUL_IN_KEYS:
                    vital.append(_in_context(glyph, page if len(row) == 1 else region))
                elif glyph.text.isalpha() and glyph.confidence < _DOUBTFUL:
                    others.append(_in_context(glyph, region))
    place = page_place(number)
    if vital:
        yield Words(
            f"{place}: OCR is unsure of these keys or numbers: {', '.join(vital)}",
            f"{place.chinese}：文字辨識對這些答案或數字沒有把握：{'、'.join(vital)}",
        )
    if others:
        shown = [*others[:_MOST_SHOWN], *["…"][: len(others) > _MOST_SHOWN]]
        yield Words(
            f"{place}: OCR is unsure of these characters: {', '.join(shown)}",
            f"{place.chinese}：文字辨識對這些字沒有把握：{'、'.join(shown)}",
        )


def _in_context(glyph: Glyph, region: Region) -> str:
    """A key alone in its cell is shown with its neighbours in the row."""
    level = (g for g in region.all_glyphs() if abs(g.box.middle - glyph.box.middle) < g.size / 2)
    row = sorted(level, key=lambda each: each.box.centre)
    at = row.index(glyph)
    near = row[max(0, at - _CONTEXT) : at + _CONTEXT + 1]
    return "".join(f"[{each.text}]" if each is glyph else each.text for each in near)
