"""What every kind of document becomes: lines that know where they came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from pipeline.text.folding import HAN, mend
from pipeline.words import NOTHING, Words

PICTURE = "\ufffc"
"""Stands where a document has a picture."""
HIDE, UNHIDE = "\ufff9", "\ufffb"
"""Enclose text that a word processor would not print."""
HIDDEN = re.compile(f"{HIDE}([^{HIDE}{UNHIDE}]*){UNHIDE}")
WIDE = f"{HAN}\u3001-\u303f\uff01-\uff5e“”‘’…—"
"""The characters that are written without spaces between them."""

_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufe00-\ufe0f"
    "\ud800-\udfff\U000e0100-\U000e01ef]"
)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\x0b\x0c\x85\u2028\u2029]")
_SYLLABLE = "˙?(?:[ㄅ-ㄙ]?(?:[ㄧ-ㄩ][ㄚ-ㄦ]?|[ㄚ-ㄦ])|[ㄓ-ㄙ])[ˊˇˋ˙]?"
_ZHUYIN = re.compile(f"(?<=[{HAN}]) ?(?:{_SYLLABLE}(?![ㄅ-ㄩ])|[(（](?!ㄨ[)）]){_SYLLABLE}[)）])")
# A list of items keeps the space before each marker, which is all that sets the marker apart.
_ITEM = "[甲乙丙丁戊己庚辛][、.．:：]|[(（][甲乙丙丁戊己庚辛][)）]|[①-⑳]"
_SPACE_IN_CHINESE = re.compile(f"(?<=[{WIDE}]) (?=[{WIDE}])(?!{_ITEM}|）)")
_WRAP = re.compile(f"(?<=[{WIDE}])\n(?!{_ITEM})|\n(?=[{WIDE}])(?!{_ITEM})")
_SENTENCE_END = re.compile(r"(?:^|[。！？!?.][」』”）)]?)$")
_SPACES = re.compile(r"[ \t\n]+")


@dataclass(frozen=True, slots=True)
class Line:
    """A printed line or a paragraph. A table's row is one line, with tabs between its cells."""

    text: str
    place: Words = NOTHING
    page: int | None = None
    heading: int = 0
    """1 for the highest level, and 0 for body text."""
    words: tuple[tuple[float, str], ...] = ()
    """On a page, each word or cell with its centre's distance from the left, for reading grids."""
    asides: tuple[Aside, ...] = ()
    """What stands beside this line, or between it and the next."""
    index: int = 0
    """Its position in a paper that has asides, by which they find their question."""


@dataclass(frozen=True, slots=True)
class Aside:
    """A table, a box or a picture, which is no part of the running text."""

    lines: tuple[Line, ...] = ()
    caption: str = ""
    picture: bytes = field(default=b"", repr=False)
    """A PNG file."""


@dataclass(frozen=True, slots=True)
class Document:
    lines: tuple[Line, ...]
    notes: tuple[Words, ...] = ()
    unreadable_pages: tuple[int, ...] = ()
    """Pages that are pictures in which no text was found."""


def line_place(number: int) -> Words:
    return Words(f"line {number}", f"第 {number} 行")


def page_place(number: int) -> Words:
    return Words(f"page {number}", f"第 {number} 頁")


def unfolded(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with the text of each table and box put where no sentence is under way."""
    waiting: list[Line] = []
    for line in lines:
        if line.heading:
            yield from waiting
            waiting = []
        yield replace(line, asides=()) if line.asides else line
        for aside in line.asides:
            if aside.lines:
                caption = [Line(aside.caption, line.place, line.page)] if aside.caption else []
                gap = Line("", line.place, line.page)
                waiting += (gap, *caption, *unfolded(aside.lines), gap)
        if waiting and (line.heading or _SENTENCE_END.search(line.text)):
            yield from waiting
            waiting = []
    yield from waiting


def plain_lines(text: str) -> tuple[Line, ...]:
    """Pages are counted only where form feeds part them."""
    lines = []
    page = 1 if "\f" in text else None
    for number, line in enumerate(text.split("\n"), 1):
        for turned, part in enumerate(line.split("\f")):
            page = page + 1 if page and turned else page
            lines.append(Line(part, line_place(number), page))
    return tuple(lines)


def row_texts(cells: Sequence[Sequence[str]]) -> list[str]:
    """A table's row as one line, unless its cells hold several paragraphs, as page layouts do."""
    filled = [[text for text in cell if text.strip()] for cell in cells]
    if all(len(cell) <= 1 for cell in filled):
        return ["\t".join("".join(cell) for cell in filled)]
    return [text for cell in filled for text in cell]


def base_text(text: str) -> str:
    """Without pronunciation guides, invisible characters and look-alike code points."""
    text = mend(_ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))
    bare, guides = _ZHUYIN.subn("", text)
    # One symbol alone is more likely the subject of the sentence than a guide to it.
    return bare if guides > 1 else text


def unwrap(text: str) -> str:
    """One line, without the spaces that wrapping and justifying leave inside Chinese."""
    if "\n" in text:
        text = _WRAP.sub("", "\n".join(filter(None, map(str.strip, text.split("\n")))))
    return _SPACE_IN_CHINESE.sub("", _SPACES.sub(" ", text)).strip()


def width(text: str) -> int:
    """Roughly in half-width columns."""
    return (len(text) + len(text.encode(errors="ignore"))) // 2


def wrap_width(texts: Iterable[str]) -> int | None:
    """The width from which a line counts as full, or None if the lines are whole paragraphs."""
    lines = sorted((width(text), text.rstrip()[-1]) for text in texts if text.strip())
    if not lines:
        return None
    full = lines[len(lines) * 9 // 10][0] * 17 // 20
    ends = [end for size, end in lines if size >= full]
    broken = sum(end not in "。！？!?.」』”)）：:" for end in ends)
    return full if full >= 20 and broken * 2 >= len(ends) and broken > 1 else None
