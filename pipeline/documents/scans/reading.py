"""Scans and photos of pages, through OCR and the same layout as a PDF's."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps

from pipeline.documents.archives import damaged_file
from pipeline.documents.layout.page import PIXELS_PER_POINT, Page
from pipeline.documents.layout.reading import read_pages
from pipeline.documents.layout.watermarks import without_watermarks
from pipeline.documents.lines import Document
from pipeline.documents.scans.glyphs import glyphs_of
from pipeline.documents.scans.messages import (
    LONGEST_SIDE,
    MOST_PIXELS,
    announce_ocr,
    check_scanned_pages,
    no_text,
    too_large,
)
from pipeline.documents.scans.ocr import recognise
from pipeline.documents.scans.straightening import straightened

_WORKING_PIXELS = 8_000_000
"""An A3 sheet at 200 dpi. A larger picture is reduced to this, which is all that OCR can use."""
_POINTS_PER_PIXEL = 72 / 200


def read_picture(path: Path) -> Document:
    document = read_pages(_pages(path))
    if not any(line.text or any(a.lines for a in line.asides) for line in document.lines):
        raise no_text(path)
    return document


def scanned_page(image: Image.Image, number: int) -> Page:
    """`image` is in RGB."""
    recognition = recognise(image)
    level = straightened(image, recognition.degrees)
    # A small picture keeps all its pixels, so that its rules and its type stay apart.
    scale = max(_POINTS_PER_PIXEL, min(1 / PIXELS_PER_POINT, 842 / max(image.size)))
    size = [max(1, round(side * scale * PIXELS_PER_POINT)) for side in level.size]
    return Page(
        number,
        without_watermarks(glyphs_of(recognition.strips, scale)),
        level.convert("L").resize((size[0], size[1]), Image.Resampling.BOX),
        lambda box: level.crop(box.in_pixels(1 / scale)),
        scanned=True,
    )


def _pages(path: Path) -> Iterator[Page]:
    for number, (image, total) in enumerate(_images(path), 1):
        announce_ocr(path, number, total)
        yield scanned_page(image, number)


def _images(path: Path) -> Iterator[tuple[Image.Image, int]]:
    """Each page, with the number of pages. Only a TIFF has several; other frames are previews."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            file = Image.open(path)
        with file:
            total = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
            check_scanned_pages(path, total)
            for number in range(total):
                file.seek(number)
                if file.width * file.height > MOST_PIXELS or max(file.size) > LONGEST_SIDE:
                    raise too_large(path)
                yield _on_white(ImageOps.exif_transpose(file)), total
    except Image.DecompressionBombError:
        raise too_large(path) from None
    except (OSError, SyntaxError, ValueError) as error:
        if getattr(error, "errno", None):
            raise
        raise damaged_file(path, error) from None


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("RGB")
    zoom = (_WORKING_PIXELS / (image.width * image.height)) ** 0.5
    image.thumbnail((image.width * zoom, image.height * zoom), Image.Resampling.LANCZOS)
    return image
