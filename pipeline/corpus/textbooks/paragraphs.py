"""A textbook's printed lines to whole paragraphs and headings."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pipeline.corpus.textbooks.furniture import CLOSED, LESSON_TITLE, without_furniture
from pipeline.documents.lines import HIDDEN, PICTURE, Line, base_text, unwrap, width, wrap_width

_NOTE_MARK = re.compile(
    r"(?<=\S)(?:\[(?:[註注] ?)?\d{1,3}\]|[(（〔【][註注] ?\d{0,2}[)）〕】])|(?<=[。，])[¹²³⁴-⁹⁰]+"
)
_YEAR = re.compile(r"(?:[西公]元前?|民[國国])? ?\d{1,4} ?年?(?: ?[-–—～~至] ?\d{1,4} ?年?)?")
_LIST_ITEM = re.compile(
    r"[(（][\w\s]{0,3}[)）]|\d+[.、．](?!\d)|[A-D][.、．]|[①-⑳•●■◆※]|[一二三四五六七八九十]、"
)
_SHORT = 24


def paragraphs_of(lines: Sequence[Line], *, soft_breaks: bool) -> Iterator[Line]:
    """`soft_breaks`: only a blank line ends a paragraph, as in Markdown."""
    texts = base_text("\n".join(line.text for line in lines)).split("\n")
    lines = [
        replace(line, text=_NOTE_MARK.sub("", HIDDEN.sub("", text).replace(PICTURE, "")).rstrip())
        for line, text in zip(lines, texts, strict=True)
    ]
    lines = list(_with_years_attached(without_furniture(lines)))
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
    closed = CLOSED.search(before.text)
    if full is not None and width(before.text) >= full:
        # A sentence that ends in the last column says nothing; one that ends short of it does.
        return not closed or width(before.text) >= full * 1.14
    broken = soft_breaks or before.page != line.page or width(before.text) > _SHORT * 2
    return broken and not closed and not is_title(before.text)


def _with_years_attached(lines: Iterable[Line]) -> Iterator[Line]:
    """A timeline's year, on its own line or as a heading, opens the paragraph that it dates."""
    years: list[Line] = []
    for line in lines:
        if _YEAR.fullmatch(line.text.strip()):
            years.append(replace(line, heading=0))
            line = Line("")
        elif years and LESSON_TITLE.fullmatch(line.text.strip()):
            yield from (*years, Line(""))
            years = []
        elif years and line.text and not line.heading:
            line = replace(line, text=" ".join(each.text.strip() for each in (*years, line)))
            years = []
        yield line
    yield from years
