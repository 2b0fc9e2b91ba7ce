"""The main text of an HTML page, as a browser shows it."""

from __future__ import annotations

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from selectolax.lexbor import LexborNode as Node

from pipeline.documents import limits
from pipeline.documents.encodings import decode
from pipeline.documents.lines import PICTURE, Document, Line, row_texts, unwrap
from pipeline.documents.list_labels import LETTERED, list_label
from pipeline.documents.places import at, numbered_paragraphs
from pipeline.documents.typography import BLANK, fraction, raised, typeset, underlined
from pipeline.errors import InputError
from pipeline.words import Words

_SKIPPED = re.compile(
    "head|script|style|noscript|template|nav|footer|rt|rp|button|select|svg|del|iframe|annotation"
    "|title|noframes|noembed"
)
_BLOCK = re.compile(
    "p|div|li|ul|ol|dl|dt|dd|h[1-6]|table|caption|section|article|aside|header|main|body|form"
    "|blockquote|figure|figcaption|pre|hr|br|center|fieldset|legend|details|summary"
)
_SKIPPED_ROLE = re.compile(
    r"(?:^|[\s:]|doc-)(?:(?:foot|end|rear)notes?|noteref|toc|cover|titlepage|frontmatter|colophon"
    r"|copyright-page|bibliography|navigation|navbar|breadcrumbs?|sidebar|references?"
    r"|mw-editsection|exercises?)(?:\s|$)"
)
_CSS_LABELS = {
    **dict.fromkeys(("upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("cjk-ideographic", "trad-chinese-informal"), "chineseCounting"),
    "cjk-heavenly-stem": "ideographTraditional",
    "decimal": "decimal",
}
_LIST_STYLE = re.compile(f"list-style(?:-type)?\\s*:[^;]{{0,40}}?({'|'.join(_CSS_LABELS)})")
_MOST_WRAPPERS = 4
_NOTE_MARK = re.compile(r"\[?[註注]?\s*\d+\]?")
_SELF_CLOSED = re.compile(r"<(title|script|style|span|a|div|iframe|textarea)(\s[^<>]*)?/>")
_NESTING_TAG = re.compile(r"<(/?)(?!(?:[bh]r|p|li|t[dhr]|d[dt]|img|input|col)\b)[a-z]", re.I)

# A visit to a node hands each visit that it needs back to a loop, where it would otherwise
# recurse: unclosed tags nest a page deeper than Python's stack goes.
_Visit: TypeAlias = Iterator["_Visit"]


def read_html(name: Path | str, text: str) -> Document:
    return Document(Pages().lines(name, text))


def read_web_archive(path: Path, encoding: str | None) -> Document:
    """A page saved as one file (MHT), which is a mail message."""
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    body = message.get_body(("html",))
    data = body and body.get_payload(decode=True)
    text, notes = decode(data if isinstance(data, bytes) else b"", str(path), encoding)
    return replace(read_html(path, text), notes=notes)


def is_skipped_role(role: str) -> bool:
    return bool(_SKIPPED_ROLE.search(role))


class Pages:
    """Keeps the printed page's number from one file of a book to the next."""

    def __init__(self) -> None:
        self._number: int | None = None
        self._done: list[Line] = []
        self._open: list[Line] = []
        self._list_styles: dict[int, str] = {}
        self._counts: dict[int, int] = {}

    def lines(self, name: Path | str, text: str) -> tuple[Line, ...]:
        _check_nesting(name, text)
        page = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", text))
        self._done, self._list_styles, self._counts = [], _list_styles(page), {}
        root = page.css_first("main") or page.root
        visits = [self._visit(root, 0)] if root else []
        while visits:
            if inner := next(visits[-1], None):
                visits.append(inner)
            else:
                visits.pop()
        self._end_line()
        return numbered_paragraphs(self._done)

    def _visit(self, node: Node, heading: int, verbatim: bool = False) -> _Visit:
        tag, attributes = node.tag or "", node.attrs
        roles = " ".join(attributes.get(name) or "" for name in ("epub:type", "role", "class"))
        if "pagebreak" in roles:
            label = attributes.get("title") or attributes.get("aria-label") or node.text()
            digits = re.search(r"\d{1,5}", label or attributes.get("id") or "")
            self._number = int(digits[0]) if digits else self._number
        elif _is_skipped(node, roles):
            return
        elif tag == "tr":
            yield self._row(node)
        elif text := _formatted(node):
            self._write(text, heading)
        else:
            heading = int(tag[1]) if re.fullmatch("h[1-6]", tag) else heading
            if is_block := _BLOCK.fullmatch(tag):
                self._end_line()
            self._write(self._label(node) if tag == "li" else "", heading)
            yield self._content(node, heading, verbatim or tag == "pre")
            if is_block:
                self._end_line()

    def _content(self, node: Node, heading: int, verbatim: bool) -> _Visit:
        for child in node.iter(include_text=True):
            if child.is_element_node:
                yield self._visit(child, heading, verbatim)
            elif child.is_text_node:
                text = (child.text_content or "").replace("\t", " ")
                first, *others = text.split("\n") if verbatim else [text]
                self._write(first, heading)
                for other in others:
                    self._end_line()
                    self._write(other, heading)

    def _row(self, row: Node) -> _Visit:
        self._end_line()
        above, cells = self._done, []
        for cell in row.iter():
            if cell.is_element_node:
                self._done = []
                yield self._visit(cell, 0)
                self._end_line()
                cells.append([line.text for line in self._done])
        self._done = above
        above += (Line(text, page=self._number) for text in row_texts(cells) if text.strip())

    def _write(self, text: str, heading: int) -> None:
        if text:
            self._open.append(Line(text, page=self._number, heading=heading))

    def _end_line(self) -> None:
        first = next((piece for piece in self._open if piece.text.strip()), None)
        if first:
            text = typeset("".join(piece.text for piece in self._open))
            tidy = " ".join(text.split()) if first.heading else unwrap(text)
            self._done.append(replace(first, text=tidy))
        self._open = []

    def _label(self, item: Node) -> str:
        """The number that a browser draws before a list's item."""
        listing = item.parent
        assert listing
        style = self._list_styles.get(item.mem_id) or self._list_styles.get(listing.mem_id)
        if not style and listing.tag != "ol":
            return ""
        following = self._counts.get(listing.mem_id) or _number_in(listing, "start") or 1
        number = _number_in(item, "value") or following
        self._counts[listing.mem_id] = number + 1
        return f"{list_label(style or LETTERED.get(listing.attrs.get('type') or '', ''), number)}. "


def _formatted(node: Node) -> str:
    """The text of an element that is drawn as more than its content; else nothing."""
    match node.tag:
        case "img":
            return PICTURE
        case "input" if node.attrs.get("type") in (None, "text"):
            return BLANK
        case "sup" | "u" if text := _sole_text(node):
            return raised(text) if node.tag == "sup" else underlined(text)
        case "mfrac" | "msup" if len(parts := [each.text(strip=True) for each in node.iter()]) == 2:
            return fraction(*parts) if node.tag == "mfrac" else parts[0] + raised(parts[1])
    return ""


def _sole_text(node: Node) -> str:
    """Its text, if that is all it holds: one that is never closed holds the rest of the page."""
    inner = node.child
    for _ in range(_MOST_WRAPPERS):
        if inner is None or inner.next is not None or inner.is_text_node:
            break
        inner = inner.child
    return (inner.text_content or "") if inner and inner.next is None else ""


def _is_skipped(node: Node, roles: str) -> bool:
    tag, attributes = node.tag or "", node.attrs
    if tag == "sup" and _NOTE_MARK.fullmatch(node.text(strip=True)):
        return node.css_first("a") is not None or "[" in node.text()
    style = (attributes.get("style") or "").replace(" ", "")
    hidden = "hidden" in attributes or "display:none" in style
    if tag in ("html", "body"):
        roles = attributes.get("epub:type") or ""
    return hidden or bool(_SKIPPED.fullmatch(tag)) or is_skipped_role(roles)


def _list_styles(page: LexborHTMLParser) -> dict[int, str]:
    """The kind of label that CSS gives each list or item."""
    styles: dict[int, str] = {}
    for rule in "".join(sheet.text() for sheet in page.css("style")).split("}"):
        selector, _, declarations = rule.rpartition("{")
        if found := _LIST_STYLE.search(declarations):
            with suppress(
                SelectolaxError
            ):  # a browser, too, passes over a rule that it cannot read
                styles |= {node.mem_id: _CSS_LABELS[found[1]] for node in page.css(selector)}
    for node in page.css("[style*=list-style]"):
        if found := _LIST_STYLE.search(node.attrs.get("style") or ""):
            styles[node.mem_id] = _CSS_LABELS[found[1]]
    return styles


def _number_in(node: Node, attribute: str) -> int | None:
    value = node.attrs.get(attribute) or ""
    return int(value) if value.isdecimal() and len(value) < 9 else None


def _check_nesting(name: Path | str, text: str) -> None:
    """The time that building a page takes grows with the square of its depth."""
    if sum(-1 if closing else 1 for closing in _NESTING_TAG.findall(text)) > limits.UNCLOSED_TAGS:
        most = f"{limits.UNCLOSED_TAGS:,}"
        what = Words(f"More than {most} tags are never closed.", f"沒有結束的標籤超過 {most} 個。")
        raise InputError(what, at(name), limits.SPLIT_IT)
