"""A docx file's body, in document order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from pipeline.documents.archives import open_archive, read_xml
from pipeline.documents.lines import HIDE, PICTURE, UNHIDE, Document, Line, row_texts
from pipeline.documents.list_labels import CIRCLED
from pipeline.documents.word.numbering import Numbering, Styles, W
from pipeline.errors import InputError

_SKIPPED = frozenset({"pPr", "rPr", "del", "moveFrom", "rt", "Fallback"})
_CHARACTERS = {"tab": " ", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
_DRAWINGS = frozenset({"drawing", "pict", "object"})
_ENCLOSED = re.compile(r"eq\s*\\o\s*(?:\\a[clr])?\s*\(\s*[○◯□]\s*[,，;]\s*(\w+)\s*\)", re.I)
_OVERPRINTED = re.compile(r"eq\b.*\\o.*\\s\s*\\up.*\)\s*[,，;]([^()]*)\)", re.I)
_SYMBOLS = {
    "wingdings": dict(zip(range(0x81, 0x96), CIRCLED[:10] + " " + CIRCLED[:10], strict=True))
    | {0xA1: "○", 0xFB: "╳", 0xFC: "√"},
    "wingdings 2": dict(zip(range(0x6A, 0x7F), CIRCLED[:10] + " " + CIRCLED[:10], strict=True))
    | {0x4F: "╳", 0x50: "√"},
}


def read_word(path: Path) -> Document:
    with open_archive(path) as archive:
        names = set(archive.namelist())
        parts = {
            name: read_xml(archive, f"word/{name}.xml") if f"word/{name}.xml" in names else None
            for name in ("styles", "numbering")
        }
        main = min(filter(re.compile(r"word/document\d*\.xml").fullmatch, names), default=None)
        if main is None:
            raise InputError(f"{path} is not a Word document; save it as .docx.")
        root = read_xml(archive, main)
        styles = Styles(parts["styles"])
        paged = root.find(f".//{W}lastRenderedPageBreak") is not None
        body = _Body(styles, Numbering(parts["numbering"], styles), paged)
        blocks = list(body.blocks(root))
    embedded = root.find(f".//{W}altChunk") is not None
    remedy = "open it in Word and save it again"
    if not any(line.text.replace(PICTURE, "").strip() for line in blocks):
        if embedded:
            raise InputError(f"{path} holds only an embedded file (altChunk); {remedy}.")
        if any(PICTURE in line.text for line in blocks):
            raise InputError(f"{path} holds only pictures, like a scan; run OCR on it first.")
        raise InputError(f"{path} holds no text; check that it was saved.")
    lines = (
        Line(text, f"paragraph {number}", block.page if body.page > 1 else None, block.heading)
        for number, block in enumerate(blocks, 1)
        for text in block.text.split("\n")
    )
    notes = (f"an embedded file (altChunk) was not read; {remedy}",) if embedded else ()
    return Document(tuple(lines), notes)


class _Body:
    def __init__(self, styles: Styles, numbering: Numbering, paged: bool) -> None:
        self.page = 1
        self._styles = styles
        self._numbering = numbering
        # Word records where it last broke the pages; other writers leave only the forced breaks.
        self._paged = paged
        self._fields: list[str] = []

    def blocks(self, parent: Element) -> Iterator[Line]:
        for child in parent:
            name = _name(child)
            if name == "p":
                label, page = self._numbering.label(child), self.page
                text = (label + self._text(child)).replace(UNHIDE + HIDE, "")
                page += text.lstrip().startswith("\f")
                level = self._styles.heading_level(child)
                yield Line(text.replace("\f", ""), page=page, heading=level)
            elif name == "tr":
                page = self.page
                cells = [
                    [line.text for line in self.blocks(cell)]
                    for cell in child
                    if _name(cell) in ("tc", "sdt")
                ]
                self.page = min(self.page, page + 1) if len(cells) > 1 else self.page
                yield from (Line(text, page=page) for text in row_texts(cells))
            elif name not in _SKIPPED:
                yield from self.blocks(child)

    def _text(self, element: Element) -> str:
        name = _name(element)
        if name in _SKIPPED:
            return ""
        if name == "t":
            return element.text or ""
        if name == "lastRenderedPageBreak" or element.get(f"{W}type") == "page":
            turned = self._paged == (name == "lastRenderedPageBreak")
            self.page += turned
            return "\f" * turned
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "sym":
            return _symbol(element.get(f"{W}font", ""), chr(int(element.get(f"{W}char", "20"), 16)))
        if name in _DRAWINGS:
            return self._drawing(element)
        if name in ("fldChar", "instrText"):
            return self._field(element)
        text = "".join(map(self._text, element))
        if name == "fldSimple":
            return _equation(element.get(f"{W}instr", "")) or text
        return self._styled(element, text) if name == "r" and text else text

    def _styled(self, run: Element, text: str) -> str:
        fonts = run.find(f"{W}rPr/{W}rFonts")
        if fonts is not None and (font := fonts.get(f"{W}ascii", "")).lower() in _SYMBOLS:
            text = "".join(_symbol(font, character) for character in text)
        hidden = self._styles.inherited(run, "rPr/rStyle", "rPr/vanish")
        if hidden is None:
            paragraph = next(run.iterancestors(f"{W}p"))
            hidden = self._styles.inherited(paragraph, "pPr/pStyle", "rPr/vanish")
        if hidden in (None, "0", "false", "off"):
            return text
        return "\n".join(HIDE + part + UNHIDE for part in text.split("\n"))

    def _drawing(self, element: Element) -> str:
        box = element.find(f".//{W}txbxContent")
        if box is None:
            return PICTURE
        return "\n" + "\n".join(line.text for line in self.blocks(box)) + "\n"

    def _field(self, element: Element) -> str:
        """A field's code spreads over many runs, and an equation field has no stored result."""
        kind = element.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append("")
        elif self._fields and kind is None:
            self._fields[-1] += element.text or ""
        elif self._fields and kind == "end":
            return _equation(self._fields.pop())
        return ""


def _equation(code: str) -> str:
    if enclosed := _ENCLOSED.search(code):
        inside = enclosed[1]
        if inside.isdecimal() and 0 < int(inside) <= len(CIRCLED):
            return CIRCLED[int(inside) - 1]
        return f"({inside})"
    guided = _OVERPRINTED.match(code.strip())
    return guided[1] if guided else ""


def _symbol(font: str, character: str) -> str:
    return _SYMBOLS.get(font.lower(), {}).get(ord(character) & ~0xF000, character)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
