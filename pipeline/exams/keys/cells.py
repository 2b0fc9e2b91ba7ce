"""A line of a key table to its cells, each with its place across the page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.documents.lines import Line, width
from pipeline.exams.keys.entries import KEY

NUMBER_HEAD = re.compile(r"[題题] ?[號号序目次]|[序編编][號号]|(?i:no\.?|question|number|id)")
KEY_HEAD = re.compile(
    r"(?:[標标][準准]|正[確确]|[參参]考)?(?:答 ?案|解 ?答|(?i:answers?|key))[：:]?"
)
OTHER_HEAD = re.compile(
    "[配得計计]分|分[數数值]|[備备][註注]|[題题]型|[頁页][碼码數数]|出[處处]|[難难]易?度|[單单]元|章[節节]"
    "|知[識识][點点]|答[對对]率|(?i:points?|marks?|score)"
)
_KEY = re.compile(f"{KEY}|\\d")
# 題 號 and 社 會 are one cell each.
_WORD = re.compile(r"(?<!\S)[^\W\dA-Za-z對对錯错略Ａ-Ｚ①-⑩〇ㄨˇ] [^\W\dA-Za-z](?!\S)|\S+")


class Cell(NamedTuple):
    x: float
    text: str


def cells_of(line: Line) -> list[Cell]:
    """The filled cells: by their count between tabs, or by their centre on a page or in a text."""
    if "\t" in line.text:
        cells = (Cell(x, text.strip(" \u3000_")) for x, text in enumerate(line.text.split("\t")))
        return [cell for cell in cells if cell.text]
    if line.words:
        return [Cell(*word) for word in line.words]
    found, x, end = [], 0, 0
    for word in _WORD.finditer(line.text):
        x += width(line.text[end : word.start()])
        found.append(Cell(x + width(word[0]) / 2, word[0].replace(" ", "")))
        x, end = x + width(word[0]), word.end()
    return found


def is_laid_out(line: Line) -> bool:
    """Whether an empty cell leaves a gap. Between single spaces it leaves none."""
    return bool(line.words or re.search(r"\t|\S(?:  |\u3000)", line.text))


def is_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text.upper()))


def nearest(columns: Sequence[Cell], x: float) -> int:
    return min(range(len(columns)), key=lambda column: abs(columns[column].x - x))
