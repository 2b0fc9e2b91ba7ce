"""A PDF page as pixels."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from pipeline.documents.layout.page import PIXELS_PER_POINT

LONGEST_SIDE = 1224
"""In points, a little over A3. A larger page is reduced to it."""
PRINT_SCALE = 200 / 72

# PDFium may be called by one thread at a time, even for different files.
_lock = threading.RLock()


class Renderer:
    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf

    def printed(self, number: int) -> Image.Image:
        """The page in RGB, at PRINT_SCALE."""
        with self._page(number) as page:
            return _rendered(page, PRINT_SCALE).convert("RGB")

    def drawing(self, number: int) -> Image.Image:
        """The page in grey, without its text and its annotations."""
        with self._page(number) as page:
            for text in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_TEXT]):
                pdfium.raw.FPDFTextObj_SetTextRenderMode(
                    text, pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE
                )
            return _rendered(page, PIXELS_PER_POINT, draw_annots=False).convert("L")

    @contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        with _lock:
            page = self._pdf[number - 1]
            try:
                yield page
            finally:
                page.close()


@contextmanager
def open_renderer(path: Path) -> Iterator[Renderer]:
    with _lock:
        pdf = pdfium.PdfDocument(path)
    try:
        yield Renderer(pdf)
    finally:
        with _lock:
            pdf.close()


def _rendered(page: pdfium.PdfPage, scale: float, **options: bool) -> Image.Image:
    zoom = LONGEST_SIDE / max(LONGEST_SIDE, *page.get_size())
    bitmap = page.render(scale=scale * zoom, **options)
    image: Image.Image = bitmap.to_pil().copy()
    bitmap.close()
    return image
