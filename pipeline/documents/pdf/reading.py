"""A PDF's text, read by position."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page

from pipeline.documents import limits
from pipeline.documents.lines import Document, Line
from pipeline.documents.pdf.layout import Glyph, Row, reading_order, rows_of, text_of, words_of
from pipeline.errors import InputError
from pipeline.text.folding import HAN

_MARGIN = 0.1
_HEADING_SCALE = 1.2
_LEAST_TEXT = 10
_UNMAPPED = "\ufffd"
_HAN = re.compile(f"[{HAN}]")
_ZHUYIN = re.compile("[ㄅ-ㄩˊˇˋ˙]")
_LIST_ITEM = re.compile(r"[(（①-⑧⒈-⒛\ue000-\uf8ff]|\w{1,3}[.、．]|[題题]號|答案")
_PAGE_NUMBER = re.compile(r"[-–—\s]*\d{1,4}[-–—\s]*")


@dataclass(frozen=True, slots=True)
class _Sheet:
    number: int
    height: float
    glyphs: tuple[Glyph, ...]
    scanned: bool


def read_pdf(path: Path) -> Document:
    sheets = _load(path)
    glyphs = [glyph for sheet in sheets for glyph in sheet.glyphs]
    if not glyphs or all(sheet.scanned for sheet in sheets):
        raise InputError(f"{path} has no text, so it is probably a scan; run OCR on it first.")
    unmapped = sum(glyph.text == _UNMAPPED for glyph in glyphs)
    if unmapped * 5 > len(glyphs):
        raise InputError(
            f"{path} uses fonts that do not say which characters they draw (unmapped CID fonts); "
            "run OCR on it or use the Word original."
        )
    if _is_vertical(glyphs):
        raise InputError(
            f"{path} is set vertically, which cannot be read; use the Word original, "
            "or copy its text into a .txt file."
        )
    sizes = Counter(round(glyph.size) for glyph in glyphs)
    body = sizes.most_common(1)[0][0]
    large = sorted((size for size in sizes if size >= body * _HEADING_SCALE), reverse=True)
    lines = []
    for sheet, kept in zip(sheets, _without_running_heads(sheets), strict=True):
        for row in reading_order(kept):
            size = round(median(glyph.size for glyph in row))
            words = tuple(((w[0].left + w[-1].right) / 2, text_of(w)) for w in words_of(row))
            level = large.index(size) + 1 if size in large else 0
            lines.append(Line(text_of(row), f"page {sheet.number}", sheet.number, level, words))
    notes = (f"{unmapped} characters have no Unicode value and are shown as {_UNMAPPED}",)
    scans = tuple(sheet.number for sheet in sheets if sheet.scanned)
    return Document(tuple(lines), notes if unmapped else (), scans)


def _load(path: Path) -> list[_Sheet]:
    # pdfminer warns of every irregular font and colour, and none of that concerns the text.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    try:
        with pdfplumber.open(path) as pdf:
            if len(pdf.pages) > limits.PDF_PAGES:
                raise InputError(
                    f"{path} has {len(pdf.pages)} pages and the limit is {limits.PDF_PAGES}; "
                    "split it."
                )
            return [_sheet(page) for page in pdf.pages]
    except (InputError, OSError):
        raise
    except Exception as error:  # pdfminer meets a damaged file with errors of every type
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise InputError(f"{path} is encrypted; save a copy without the password.") from None
        raise InputError(f"{path} is a damaged PDF ({error}); download it again.") from None


def _sheet(page: Page) -> _Sheet:
    glyphs = [
        Glyph(
            _UNMAPPED if char["text"].startswith("(cid:") else char["text"],
            char["x0"],
            char["x1"],
            (char["top"] + char["bottom"]) / 2,
            char["bottom"] - char["top"],
        )
        for char in page.chars
        if char["text"].strip() and not _is_slanted(char["matrix"])
    ]
    if glyphs:
        # Pronunciation guides stand beside their characters in small type and would form rows.
        small = 0.6 * max((g.size for g in glyphs if _HAN.match(g.text)), default=0)
        glyphs = [g for g in glyphs if g.size > small or not _ZHUYIN.match(g.text)]
    scanned = len(glyphs) < _LEAST_TEXT and bool(page.images)
    sheet = _Sheet(page.page_number, page.height, tuple(glyphs), scanned)
    page.close()
    return sheet


def _is_slanted(matrix: Sequence[float]) -> bool:
    """True of a diagonal watermark; italics shear their glyphs but keep the baseline level."""
    along, rise = abs(matrix[0]), abs(matrix[1])
    return min(along, rise) > 0.2 * max(along, rise)


def _is_vertical(glyphs: Sequence[Glyph]) -> bool:
    steps = [
        abs(after.middle - before.middle) > abs(after.left - before.left)
        for before, after in pairwise(glyphs)
        if _HAN.match(before.text) and _HAN.match(after.text)
    ]
    return len(steps) >= _LEAST_TEXT and sum(steps) > 0.7 * len(steps)


def _without_running_heads(sheets: Sequence[_Sheet]) -> Iterator[list[Glyph]]:
    """Drop page numbers, and rows that recur at one height in the top or bottom margin."""
    margins = [
        [
            row
            for row in rows_of(sheet.glyphs)
            if not _MARGIN < row[0].middle / sheet.height < 1 - _MARGIN
        ]
        for sheet in sheets
    ]
    seen = Counter(_signature(row) for rows in margins for row in rows)
    for sheet, rows in zip(sheets, margins, strict=True):
        dropped = [
            row
            for row in rows
            if (_PAGE_NUMBER.fullmatch(text_of(row)) and row in (rows[0], rows[-1]))
            or (seen[_signature(row)] > 1 and not _LIST_ITEM.match(text_of(row)))
        ]
        bands = [(min(g.middle for g in row), max(g.middle for g in row)) for row in dropped]
        yield [g for g in sheet.glyphs if not any(top <= g.middle <= end for top, end in bands)]


def _signature(row: Row) -> tuple[str, int]:
    return re.sub(r"[\d\s]+", "", text_of(row)), round(row[0].middle / 6)
