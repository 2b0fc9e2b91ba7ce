"""A PDF's pages, each read from its text or by OCR."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from PIL.Image import Image
from pypdfium2 import PdfiumError

from pipeline.documents import limits
from pipeline.documents.archives import damaged_file, encrypted_file
from pipeline.documents.layout.page import Box, Page
from pipeline.documents.layout.reading import read_pages
from pipeline.documents.lines import Document, unfolded
from pipeline.documents.pdf.glyphs import UNMAPPED, Print, print_of
from pipeline.documents.pdf.rendering import LONGEST_SIDE, PRINT_SCALE, Renderer, open_renderer
from pipeline.documents.pdf.unmapped import with_recognised
from pipeline.documents.places import at
from pipeline.documents.scans import messages
from pipeline.documents.scans.reading import scanned_page
from pipeline.errors import InputError
from pipeline.words import Words

_LEAST_TEXT = 10
_STAMP = 60
"""A scanner's app may print as many characters on a page as this."""


def read_pdf(path: Path) -> Document:
    prints = _load(path)
    messages.check_scanned_pages(path, sum(map(_is_scan, prints)))
    if any(each.most_pixels > messages.MOST_PIXELS for each in prints):
        raise messages.too_large(path)
    # A book can do without its cover and the labels of its maps where OCR is not installed.
    use_ocr = messages.has_ocr() or 2 * sum(map(_needs_ocr, prints)) >= len(prints)
    announce = partial(messages.announce_ocr, path, total=len(prints)) if use_ocr else None
    try:
        with open_renderer(path) as renderer:
            document = read_pages(
                _page(number, each, renderer, announce) for number, each in enumerate(prints, 1)
            )
    except PdfiumError as error:
        raise damaged_file(path, error) from None
    text = "".join(line.text for line in unfolded(document.lines))
    if not text:
        raise messages.no_text(path)
    notes = [] if use_ocr or not any(map(_needs_ocr, prints)) else [messages.WITHOUT_OCR]
    if unmapped := text.count(UNMAPPED):
        notes.append(
            Words(
                f"{unmapped} characters have no Unicode value and are shown as {UNMAPPED}",
                f"有 {unmapped} 個字元沒有對應的 Unicode 編碼，以 {UNMAPPED} 表示",
            )
        )
    return replace(document, notes=(*notes, *document.notes))


def _load(path: Path) -> list[Print]:
    # pdfminer warns of every irregular font and colour, and none of that concerns the text.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    with path.open("rb") as file:
        try:
            pages = list(PDFPage.get_pages(file, maxpages=limits.PDF_PAGES + 1))
            if len(pages) <= limits.PDF_PAGES:
                resources = PDFResourceManager()
                return [print_of(page, resources, LONGEST_SIDE) for page in pages]
        except PDFEncryptionError:
            raise encrypted_file(path) from None
        except Exception as error:  # pdfminer meets a damaged file with errors of every type
            raise damaged_file(path, error) from None
    raise InputError(
        Words(
            f"It has more pages than the limit of {limits.PDF_PAGES:,}.",
            f"頁數超過 {limits.PDF_PAGES:,} 頁的上限。",
        ),
        at(path),
        limits.SPLIT_IT,
    )


def _page(
    number: int, own: Print, renderer: Renderer, announce: Callable[[int], None] | None
) -> Page:
    """`announce` is called before OCR is used, and is None to do without OCR."""
    printed = cache(partial(renderer.printed, number))
    glyphs = own.glyphs
    # A drawn page with no characters at all has had its type turned into outlines.
    if announce and (_is_scan(own) or not (glyphs or printed().getcolors(1))):
        announce(number)
        return scanned_page(printed(), number)
    if announce and any(glyph.text == UNMAPPED for glyph in glyphs):
        announce(number)
        glyphs = with_recognised(glyphs, printed())

    def cut(box: Box) -> Image:
        return printed().crop(box.in_pixels(PRINT_SCALE))

    # A scan that was made searchable has its text twice: hidden, and in the picture.
    return Page(number, glyphs, renderer.drawing(number), cut, scanned=own.pictured > 0.5)


def _is_scan(page: Print) -> bool:
    least = _STAMP if page.pictured > 0.5 else _LEAST_TEXT
    return len(page.glyphs) < least and page.pictured > 0.05


def _needs_ocr(page: Print) -> bool:
    unmapped = sum(glyph.text == UNMAPPED for glyph in page.glyphs)
    return _is_scan(page) or not page.glyphs or 5 * unmapped > len(page.glyphs)
