"""A row of question numbers above a row of keys, matched by position."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from pipeline.documents.lines import Line
from pipeline.exams.keys import notation

_NUMBER_ROW = re.compile(
    r"\s*(?P<label>[題题] ?[號号序目次]|(?i:no\.?|question))?[：:\s第題题.\d]+"
)
_KEY_ROW_LABEL = re.compile(
    r"\s*(?:[標标][準准]|正[確确])?(?:答 ?案|解 ?答|(?i:answers?|key))[：:]?"
)
_KEY = re.compile(f"{notation.VALUE}|[#＃／/]")


def read_grid(line: Line, following: Sequence[Line]) -> tuple[list[tuple[int, str]], int] | None:
    """The numbers with their keys, and how many of the following lines the keys took up."""
    head = _NUMBER_ROW.fullmatch(line.text)
    taken = next((n for n, each in enumerate(following[:2], 1) if each.text.strip()), 0)
    if not head or not taken:
        return None
    below = following[taken - 1]
    columns = [(x, int(n[0][:9])) for x, word in _cells(line) if (n := re.search(r"\d+", word))]
    if len(columns) < 2 - bool(head["label"]):
        return None
    if any(after != before + 1 for (_, before), (_, after) in pairwise(columns)):
        return None
    label = _KEY_ROW_LABEL.match(below.text)
    values = [
        (x, value)
        for x, word in _cells(below)
        if (value := _KEY_ROW_LABEL.sub("", word).strip()) and value not in ("答", "案")
    ]
    digits = bool(label or head["label"])
    if not (values or label) or not all(
        _KEY.fullmatch(value) or (digits and value.isdecimal() and len(value) == 1)
        for _, value in values
    ):
        return None
    if not (line.words or "\t" in line.text):
        return list(zip((n for _, n in columns), (v for _, v in values), strict=False)), taken
    found: dict[int, str] = {}
    for x, value in values:
        number = min(columns, key=lambda column: abs(column[0] - x))[1]
        found[number] = found.get(number, "") + value
    return list(found.items()), taken


def _cells(line: Line) -> Sequence[tuple[float, str]]:
    return line.words or list(enumerate(line.text.split("\t" if "\t" in line.text else None)))
