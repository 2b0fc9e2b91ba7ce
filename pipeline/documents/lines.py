"""What every kind of document becomes: lines that know where they came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pipeline.text.folding import HAN, mend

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
_SYLLABLE = "˙?(?:[ㄅ-ㄙ][ㄧ-ㄩ]?[ㄚ-ㄦ]?|[ㄧ-ㄩ][ㄚ-ㄦ]?|[ㄚ-ㄦ])[ˊˇˋ˙]?"
_ZHUYIN = re.compile(f"(?<=[{HAN}]) ?(?:{_SYLLABLE}(?![ㄅ-ㄩ])|[(（]{_SYLLABLE}[)）])")
# A list of items keeps the space before each marker, which is all that sets the marker apart.
_ITEM = "[甲乙丙丁戊己庚辛][、.．:：]|[(（][甲乙丙丁戊己庚辛][)）]|[①-⑳]"
_SPACE_IN_CHINESE = re.compile(f"(?<=[{WIDE}]) (?=[{WIDE}])(?!{_ITEM}|）)")
_WRAP = re.compile(f"(?<=[{WIDE}])\n(?!{_ITEM})|\n(?=[{WIDE}])(?!{_ITEM})")
_SPACES = re.compile(r"[ \t\n]+")


@dataclass(frozen=True, slots=True)
class Line:
    """A printed line or a paragraph. A table's row is one line, with tabs between its cells."""

    text: str
    place: str = ""
    page: int | None = None
    heading: int = 0
    """1 for the highest level, and 0 for body text."""
    words: tuple[tuple[float, str], ...] = ()
    """In a PDF, each word with its distance from the left edge, for reading grids."""


@dataclass(frozen=True, slots=True)
class Document:
    lines: tuple[Line, ...]
    notes: tuple[str, ...] = ()
    unreadable_pages: tuple[int, ...] = ()


def plain_lines(text: str) -> tuple[Line, ...]:
    """Pages are counted only where form feeds part them."""
    lines = []
    page = 1 if "\f" in text else None
    for number, line in enumerate(text.split("\n"), 1):
        for turned, part in enumerate(line.split("\f")):
            page = page + 1 if page and turned else page
            lines.append(Line(part, f"line {number}", page))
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
