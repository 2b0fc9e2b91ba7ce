"""OpenDocument text (odt), and the paragraphs that its spreadsheets share with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import odfdo
from odfdo import Element

from pipeline.documents.archives import encrypted_file, open_archive
from pipeline.documents.lines import HIDE, PICTURE, UNHIDE, Document, Line, row_texts
from pipeline.documents.list_labels import LETTERED, list_label
from pipeline.documents.places import numbered_paragraphs
from pipeline.documents.symbols import drawn
from pipeline.documents.typography import raised, typeset, underlined

_SKIPPED = frozenset(
    {"text:tracked-changes", "text:note", "text:ruby-text", "text:number", "office:annotation"}
    | {"text:table-of-content", "svg:title", "svg:desc"}
)
_PARAGRAPHS = ("text:p", "text:h")
_CHARACTERS = {"text:tab": " ", "text:line-break": "\n"}
_SERIES = LETTERED | {"①": "decimalEnclosedCircle", "一": "chineseCounting"}
_SERIES |= {"甲": "ideographTraditional", "壹": "ideographLegalTraditional"}
_MOST_SPACES = 40
_DEEPEST_STYLE = 20


def read_open_text(path: Path) -> Document:
    with opened(path) as document:
        return Document(numbered_paragraphs(Text(document).blocks(document.body)))


@contextmanager
def opened(path: Path) -> Iterator[odfdo.Document]:
    with open_archive(path) as archive:
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
            raise encrypted_file(path)
        document = odfdo.Document(path)
        if "styles.xml" not in archive.namelist():  # optional in the standard, not in the library
            document.set_part("styles.xml", b"<styles/>")
        yield document


class Text:
    """Counts list items, so it must be shown the elements in document order."""

    def __init__(self, document: odfdo.Document) -> None:
        self._document = document
        self._style: Any = cache(document.get_style)
        self._properties = cache(self._inherited)
        self._counts: dict[str, dict[int, int]] = {}
        self._label = ""

    def blocks(self, parent: Element, list_style: str = "", depth: int = 0) -> Iterator[Line]:
        for child in parent.children:
            tag = child.tag
            if tag in _PARAGRAPHS:
                label, self._label = self._label, ""
                heading = child.get_attribute_integer("text:outline-level") or tag == "text:h"
                text = typeset(self._text(child)).replace(UNHIDE + HIDE, "")
                yield Line(label + text, heading=int(heading))
            elif tag == "text:list":
                yield from self._list(child, list_style, depth + 1)
            elif tag == "table:table-row":
                cells = [[line.text for line in self.blocks(cell)] for cell in child.children]
                yield from map(Line, row_texts(cells))
            elif tag not in _SKIPPED:
                yield from self.blocks(child, list_style, depth)

    def _list(self, listing: Element, outer_style: str, depth: int) -> Iterator[Line]:
        style = listing.get_attribute_string("text:style-name") or outer_style
        goes_on = listing.get_attribute("text:continue-list")
        if depth == 1 and not (goes_on or listing.get_attribute("text:continue-numbering")):
            self._counts.pop(style, None)
        for item in listing.children:
            # An item that opens with a list is only there to hold the deeper level.
            if item.tag == "text:list-item" and all(
                e.tag in _PARAGRAPHS for e in item.children[:1]
            ):
                self._label = self._number(item, style, depth)
            yield from self.blocks(item, style, depth)

    def _number(self, item: Element, style: str, depth: int) -> str:
        definition = self._style("list", style) if style else None
        level: Any = definition and definition.get_level_style(depth)
        notation = level and level.get_attribute_string("style:num-format")
        counts = self._counts.setdefault(style, {})
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]
        if not notation:
            return ""
        following = counts.get(depth) or level.get_attribute_integer("text:start-value") or 1
        number = item.get_attribute_integer("text:start-value") or following
        counts[depth] = number + 1
        before, after = (level.get_attribute_string(f"style:num-{e}fix") for e in ("pre", "suf"))
        return f"{before or ''}{list_label(_SERIES.get(notation[0], ''), number)}{after or ''} "

    def _text(self, element: Element) -> str:
        tag = element.tag
        if tag in _SKIPPED or tag in _CHARACTERS:
            return _CHARACTERS.get(tag, "")
        if tag == "text:s":
            return " " * min(element.get_attribute_integer("text:c") or 1, _MOST_SPACES)
        if tag.startswith("draw:"):
            texts = [line.text for line in self.blocks(element) if line.text.strip()]
            pictured = element.get_element("draw:image | draw:frame/draw:image") is not None
            return "\n".join([PICTURE * pictured, *texts, ""]) if texts else PICTURE
        text = element.text.replace("\n", " ")
        text += "".join(self._text(child) + (child.tail or "") for child in element.children)
        name = element.get_attribute_string("text:style-name")
        return _styled(text, self._properties(tag, name)) if name and text else text

    def _inherited(self, tag: str, name: str) -> dict[str, Any]:
        style = self._style("paragraph" if tag in _PARAGRAPHS else "text", name)
        properties: dict[str, Any] = {}
        for _ in range(_DEEPEST_STYLE):
            if style is not None:
                properties = (style.get_properties("text") or {}) | properties
                style = self._document.get_parent_style(style)
        return properties


def _styled(text: str, properties: dict[str, Any]) -> str:
    text = drawn(properties.get("style:font-name", ""), text)
    if properties.get("text:display") == "none":
        return "\n".join(HIDE + part + UNHIDE for part in text.split("\n"))
    if properties.get("style:text-position", "0").startswith(("super", *"123456789")):
        return raised(text)
    is_plain = properties.get("style:text-underline-style", "none") == "none"
    return text if is_plain else underlined(text)
