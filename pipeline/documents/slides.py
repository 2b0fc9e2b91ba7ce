"""A pptx file's slides, each read from top to bottom."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lxml.etree import _Element as Element
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture
from pptx.slide import Slide

from pipeline.documents.archives import damaged_file, local_name, open_archive
from pipeline.documents.lines import HIDE, PICTURE, UNHIDE, Document, Line, row_texts
from pipeline.documents.list_labels import list_label
from pipeline.documents.symbols import drawn
from pipeline.documents.typography import raised, typeset, underlined
from pipeline.documents.word.equations import math_text
from pipeline.words import Words

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)
_SERIES = {
    "alphaUc": "upperLetter",
    "alphaLc": "lowerLetter",
    "romanUc": "upperRoman",
    "romanLc": "lowerRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_PUNCTUATION = {"ParenBoth": "({}) ", "ParenR": "{}) ", "Plain": "{} "}
_SAME_ROW = 150_000
"""Shapes whose tops differ by less (about 4 mm, in EMU) stand side by side."""


def read_slides(path: Path) -> Document:
    lines: list[Line] = []
    notes: list[Words] = []
    with open_archive(path), path.open("rb") as file:
        try:
            for number, slide in enumerate(Presentation(file).slides, 1):
                place = Words(f"slide {number}", f"第 {number} 張投影片")
                if slide.element.get("show") in ("0", "false"):
                    notes.append(
                        Words(
                            f"{place} is hidden and was left out",
                            f"{place.chinese}是隱藏的，已略過",
                        )
                    )
                    continue
                for text, heading in (*_slide_texts(slide), ("", 0)):
                    lines += (Line(part, place, number, heading) for part in text.split("\n"))
        except (AttributeError, PythonPptxError) as error:  # the first, if a part is missing
            raise damaged_file(path, error) from None
    return Document(tuple(lines), tuple(notes))


def _slide_texts(slide: Slide) -> Iterator[tuple[str, int]]:
    """Each paragraph with its level as a heading. The speaker's notes count as hidden text."""
    # A shape that holds an equation is wrapped, and the library would pass over it.
    for wrapper in slide.element.findall(".//{*}AlternateContent"):
        for shape in wrapper.findall("{*}Choice/{*}sp"):
            wrapper.addprevious(shape)
    title = slide.shapes.title
    if title is not None:
        yield from ((text, 1) for text in _shape_texts([title]))
    yield from ((text, 0) for text in _shape_texts(s for s in slide.shapes if s != title))
    if slide.has_notes_slide and (frame := slide.notes_slide.notes_text_frame):
        yield from ((HIDE + text + UNHIDE, 0) for text in frame.text.splitlines() if text.strip())


def _shape_texts(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in _in_reading_order(shapes):
        if shape.is_placeholder and shape.placeholder_format.type in _FURNITURE:
            continue
        if isinstance(shape, GroupShape):
            yield from _shape_texts(shape.shapes)
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            for row in shape.element.iter("{*}tr"):
                yield from row_texts([list(_paragraphs(cell)) for cell in row.iter("{*}tc")])
        elif isinstance(shape, Picture | GraphicFrame):
            yield PICTURE
        else:
            yield from _paragraphs(shape.element)


def _in_reading_order(shapes: Iterable[Any]) -> Iterator[Any]:
    rows: list[list[Any]] = []
    for shape in sorted(shapes, key=lambda each: each.top or 0):
        if not rows or (shape.top or 0) - (rows[-1][0].top or 0) > _SAME_ROW:
            rows.append([])
        rows[-1].append(shape)
    for row in rows:
        yield from sorted(row, key=lambda each: each.left or 0)


def _paragraphs(box: Element) -> Iterator[str]:
    counts: dict[int, tuple[str, int]] = {}
    for paragraph in box.iterfind("{*}txBody/{*}p"):
        if text := typeset("".join(map(_run_text, paragraph))):
            yield _label(paragraph, counts) + text


def _run_text(run: Element) -> str:
    name = local_name(run)
    if name in ("br", "m"):
        return "\n" if name == "br" else math_text(run)
    text, style = run.findtext("{*}t") or "", run.find("{*}rPr")
    if style is None:
        return text
    if (font := style.find("{*}sym")) is not None:  # it draws only the private characters
        text = re.sub("[\uf000-\uf0ff]+", lambda run: drawn(font.get("typeface", ""), run[0]), text)
    if re.match("[1-9]", style.get("baseline", "")):
        return raised(text)
    return text if style.get("u", "none") == "none" else underlined(text)


def _label(paragraph: Element, counts: dict[int, tuple[str, int]]) -> str:
    """An automatic number. A list goes on until a paragraph of its level is not in it."""
    style, numbered = paragraph.find("{*}pPr"), paragraph.find("{*}pPr/{*}buAutoNum")
    level = 0 if style is None else int(style.get("lvl", "0"))
    previous, count = counts.get(level, ("", 0))
    for ended in [each for each in counts if each >= level]:
        del counts[ended]
    if numbered is None:
        return ""
    scheme = numbered.get("type", "")
    number = count + 1 if scheme == previous else int(numbered.get("startAt", "1"))
    counts[level] = scheme, number
    series = next((name for start, name in _SERIES.items() if scheme.startswith(start)), "")
    around = next((form for end, form in _PUNCTUATION.items() if scheme.endswith(end)), "{}. ")
    return around.format(list_label(series, number))
