"""The main text of an HTML page, and of the pages that make up an EPUB."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from lxml import etree, html

from pipeline.documents.archives import open_archive, read_xml
from pipeline.documents.encodings import decode
from pipeline.documents.lines import PICTURE, Document, Line, row_texts, unwrap
from pipeline.documents.list_labels import list_label
from pipeline.errors import InputError

_SKIPPED = re.compile("head|script|style|noscript|template|nav|footer|rt|rp|button|select|svg")
_BLOCK = re.compile(
    "p|div|li|ul|ol|dl|dt|dd|h[1-6]|table|caption|section|article|aside|header|main|body|form"
    "|blockquote|figure|figcaption|pre|hr|br|center"
)
_SKIPPED_ROLE = re.compile(
    r"(?:^|[\s:]|doc-)(?:(?:foot|end|rear)notes?|noteref|toc|cover|titlepage|frontmatter|colophon"
    r"|copyright-page|bibliography|navigation|navbar|breadcrumbs?|sidebar|references?"
    r"|mw-editsection|exercises?)(?:\s|$)"
)
_LIST_STYLES = {"A": "upperLetter", "a": "lowerLetter", "I": "upperRoman", "i": "lowerRoman"}
_NOTE_MARK = re.compile(r"\[?[註注]?\s*\d+\]?")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_SELF_CLOSED = re.compile(r"<(title|script|style|span|a|div)(\s[^<>]*)?/>")


def read_html(text: str) -> Document:
    return Document(tuple(_Page().lines(text)))


def read_epub(path: Path, encoding: str | None) -> Document:
    with open_archive(path) as archive:
        rootfile = read_xml(archive, "META-INF/container.xml").find(".//{*}rootfile")
        package_name = "" if rootfile is None else rootfile.get("full-path", "")
        package = read_xml(archive, package_name)
        listed = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        front = {
            reference.get("href")
            for reference in package.iterfind(".//{*}reference")
            if _SKIPPED_ROLE.search(reference.get("type", ""))
        }
        locked = set()
        if "META-INF/encryption.xml" in archive.namelist():
            ciphers = read_xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
            locked = {unquote(cipher.get("URI", "")) for cipher in ciphers}
        page = _Page()
        lines: list[Line] = []
        for entry in package.iterfind(".//{*}itemref"):
            item = listed[entry.get("idref")]
            href = item.get("href", "")
            name = posixpath.normpath(posixpath.join(package_name, "..", unquote(href)))
            if name in locked:
                raise InputError(f"{path} is encrypted (DRM); ask its publisher for an open copy.")
            aside = entry.get("linear") == "no" or "nav" in item.get("properties", "").split()
            if not aside and href not in front and "html" in item.get("media-type", "html"):
                text, _ = decode(archive.read(name), f"{path}, {name}", encoding)
                lines += (replace(line, place=f"{name}, {line.place}") for line in page.lines(text))
    return Document(tuple(lines))


class _Page:
    """Keeps the printed page's number from one file of a book to the next."""

    def __init__(self) -> None:
        self._number: int | None = None

    def lines(self, text: str) -> Iterator[Line]:
        text = _SELF_CLOSED.sub(r"<\1\2></\1>", _XML_DECLARATION.sub("", text))
        try:
            root = html.document_fromstring(text)
        except etree.ParserError:
            return
        main = root.find(".//main")
        yield from self._blocks(root if main is None else main)

    def _blocks(self, element: html.HtmlElement) -> Iterator[Line]:
        pending: list[Line] = []
        for piece in (*self._pieces(element, 0), None):
            if piece is not None:
                pending.append(piece)
                continue
            first = next((each for each in pending if each.text.strip()), None)
            if first:
                cells = "".join(each.text for each in pending).split("\t")
                tidy = [" ".join(cell.split()) if first.heading else unwrap(cell) for cell in cells]
                yield replace(first, text="\t".join(tidy))
            pending = []

    def _pieces(self, element: html.HtmlElement, heading: int) -> Iterator[Line | None]:
        """Runs of text, with None wherever a line ends."""
        tag = element.tag
        if not isinstance(tag, str):
            return
        roles = " ".join(element.get(name, "") for name in ("epub:type", "role", "class"))
        if "pagebreak" in roles:
            label = element.get("title") or element.get("aria-label") or element.text or ""
            digits = re.search(r"\d{1,5}", label or element.get("id", ""))
            self._number = int(digits[0]) if digits else self._number
            return
        if _is_skipped(element, roles):
            return
        place = f"line {element.sourceline}"
        heading = int(tag[1]) if re.fullmatch("h[1-6]", tag) else heading
        if tag == "tr":
            cells = [[line.text for line in self._blocks(cell)] for cell in element]
            for text in row_texts(cells):
                yield from (None, Line(text, place, self._number), None)
            return
        edge = [None] if _BLOCK.fullmatch(tag) else []
        yield from edge
        for child in (None, *element):
            if child is not None:
                yield from self._pieces(child, heading)
            text = (element.text if child is None else child.tail) or ""
            text = (_label(element) if child is None else "") + text.replace("\t", " ")
            for number, part in enumerate(text.split("\n") if tag == "pre" else [text]):
                yield from [None] * bool(number)
                yield Line(part, place, self._number, heading)
        yield from edge


def _is_skipped(element: html.HtmlElement, roles: str) -> bool:
    if element.tag == "sup" and _NOTE_MARK.fullmatch(element.text_content().strip()):
        return element.find(".//a") is not None or "[" in element.text_content()
    style = element.get("style", "").replace(" ", "")
    hidden = "hidden" in element.attrib or "display:none" in style
    if element.tag in ("html", "body"):
        roles = element.get("epub:type", "")
    return hidden or bool(_SKIPPED.fullmatch(element.tag) or _SKIPPED_ROLE.search(roles))


def _label(element: html.HtmlElement) -> str:
    """What a browser draws for the element: a picture, or a list item's number."""
    parent = element.getparent()
    if element.tag != "li" or parent.tag != "ol":
        return PICTURE if element.tag == "img" else ""
    previous = next(element.itersiblings("li", preceding=True), None)
    if not element.get("value", "").isdecimal():
        start = parent.get("start", "")
        first = int(start) if start.isdecimal() else 1
        number = first if previous is None else int(previous.get("value", "0")) + 1
        element.set("value", str(number))
    style = _LIST_STYLES.get(parent.get("type", ""), "")
    return f"{list_label(style, int(element.get('value')))}. "
