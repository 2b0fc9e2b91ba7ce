"""A textbook's printed lines to whole paragraphs and headings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pipeline.documents.lines import HIDDEN, PICTURE, Line, base_text, unwrap, width, wrap_width

LESSON_TITLE = re.compile(
    r"(?:第\s*[\d一二三四五六七八九十百]+\s*(?P<unit>[課课章節节]|[單单]\s*元)"
    r"|(?P<leading>[單单]元|(?i:lesson|chapter|unit))\s*[\d一二三四五六七八九十]+)[^。，；]{0,40}"
)
_NOTE_MARK = re.compile(
    r"(?<=\S)(?:\[(?:[註注] ?)?\d{1,3}\]|[(（〔【][註注] ?\d{0,2}[)）〕】])|(?<=[。，])[¹²³⁴-⁹⁰]+"
)
_PAGE_NUMBER = re.compile(r"[-–—\s]*\d{1,4}[-–—\s]*|第\s*\d+\s*[頁页](?:\W*共\s*\d+\s*[頁页])?")
_LIST_ITEM = re.compile(
    r"[(（][\w\s]{0,3}[)）]|\d+[.、．](?!\d)|[A-D][.、．]|[①-⑳•●■◆※]|[一二三四五六七八九十]、"
)
_CLOSED = re.compile(r"[。！？!?.：:…][」』”’）)]*$")
_SHORT = 24


def paragraphs_of(lines: Sequence[Line], *, soft_breaks: bool) -> Iterator[Line]:
    """`soft_breaks`: only a blank line ends a paragraph, as in Markdown."""
    texts = base_text("\n".join(line.text for line in lines)).split("\n")
    lines = [
        replace(line, text=_NOTE_MARK.sub("", HIDDEN.sub("", text).replace(PICTURE, "")).rstrip())
        for line, text in zip(lines, texts, strict=True)
    ]
    lines = _without_furniture(lines)
    full = wrap_width(line.text for line in lines if not line.heading)
    pending: list[Line] = []
    for line in (*lines, Line("")):
        if pending and not _continues(pending[-1], line, full, soft_breaks):
            text = "\n".join(each.text for each in pending)
            yield replace(pending[0], text=_joined(text))
            pending = []
        if line.text:
            pending.append(line)


def is_title(text: str) -> bool:
    """A short line with no sentence in it."""
    return width(text) <= _SHORT and not re.search("[。，；！,;]|[.：:]$", text)


def _joined(text: str) -> str:
    if LESSON_TITLE.fullmatch(text.strip()):
        return " ".join(text.split())
    return " | ".join(filter(None, map(unwrap, text.split("\t"))))


def _continues(before: Line, line: Line, full: int | None, soft_breaks: bool) -> bool:
    if not line.text or before.heading or line.heading or "\t" in before.text.strip():
        return False
    if any(LESSON_TITLE.fullmatch(each.text.strip()) for each in (before, line)):
        return False
    if line.text.startswith(("\u3000", "  ", "\t")) or _LIST_ITEM.match(line.text):
        return False
    closed = _CLOSED.search(before.text)
    if full is not None and width(before.text) >= full:
        # A sentence that ends in the last column says nothing; one that ends short of it does.
        return not closed or width(before.text) >= full * 1.14
    broken = soft_breaks or before.page != line.page or width(before.text) > _SHORT * 2
    return broken and not closed and not is_title(before.text)


def _without_furniture(lines: Sequence[Line]) -> list[Line]:
    """Page numbers, and short lines that recur beside them or at the edges of pages."""
    filled = [index for index, line in enumerate(lines) if line.text]
    numbers = {index for index in filled if _PAGE_NUMBER.fullmatch(lines[index].text)}
    edges = {
        index
        for pair in pairwise(filled)
        if numbers.intersection(pair) or lines[pair[0]].page != lines[pair[1]].page
        for index in pair
        if len(lines[index].text) < 40 and "。" not in lines[index].text
    } | set(filled[:1])
    signatures = {index: re.sub(r"^[\d\s]+|[\d\s]+$", "", lines[index].text) for index in edges}
    seen = Counter(signatures.values())
    titles: set[str] = set()
    dropped = set(numbers)
    for index in sorted(edges - numbers):
        signature = signatures[index]
        # A running head may repeat the lesson's title, whose first appearance must stay.
        first_title = signature not in titles and LESSON_TITLE.fullmatch(signature)
        titles.add(signature)
        if seen[signature] > 1 and not first_title and not lines[index].heading:
            dropped.add(index)
    kept: list[Line] = []
    interrupted = False
    for index, line in enumerate(lines):
        if index in dropped:
            while kept and not kept[-1].text:
                kept.pop()
            interrupted = bool(kept) and not _CLOSED.search(kept[-1].text)
            kept += [] if interrupted else [Line("")]
        elif line.text or not interrupted:
            kept.append(line)
            interrupted = False
    return kept
