"""The grammar's first step: everything in a text that could be a question's number."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto

from pipeline.documents.lines import HIDDEN, PICTURE
from pipeline.exams.keys import notation
from pipeline.exams.paper.tags import TYPE

_PAD = "[ \\t\\u3000_＿]{0,12}"
_SLOT_KEY = (
    f"(?:{notation.VOID}|{notation.TRUTH}|(?:{notation.LETTER}[、, ]?){{1,8}}"
    f"|[①-⑩]{{1,5}}|[1-9１-９])"
)
SLOT = (
    f"(?:[(（\\[【]{_PAD}(?:{_SLOT_KEY}{_PAD})?[)）\\]】]"
    f"|[_＿]{{2,12}}(?:{_SLOT_KEY}[_＿]{{1,12}})?)"
)
_SLOT_BEFORE = re.compile(f"({SLOT})[ \\t\\u3000]*\\Z")
_SLOT_AFTER = re.compile(f"[ \\t\\u3000]*[(（]{_PAD}(?:{notation.TRUTH}{_PAD})?[)）]")
_HALF_SLOT = re.compile(r"([A-E]?) ?[)）] ?\Z")
_KEY_CELL = re.compile(f"({_SLOT_KEY})[ \\t\\u3000]{{1,4}}\\Z")
_NUMBER = re.compile(
    r"(?P<one>[⒈-⒛])"
    r"|[(（](?P<bracketed>\d{1,3})[)）][.、．]?"
    r"|(?:第 ?(?P<named>\d{1,5}) ?[題题](?! ?[至到~～、-]|[為为組组])"
    r"|(?:Q|Question ?|[題题]目? ?|[問问][題题] ?)(?P<prefixed>\d{1,5})(?=[.、．:： ]))[.、．:：]?"
    r"|(?<![\d.,:/第圖图表])(?<![圖图表] )(?P<plain>\d{1,5})"
    r"(?: ?(?P<stop>[.、．])(?!\d+ ?[題题為为])|(?P<closed>[)）])|(?=[ \t\u3000(（【\[]|$))"
    f"|^(?P<slot>[(（]{_PAD}(?:{notation.TRUTH}{_PAD}|(?<=\\s){_SLOT_KEY}\\s+)?[)）])"
    r"(?=[ \t\u3000]*[^\s\d(（⒈-⒛①-⑳A-LＡ-Ｌ。，、第])",
    re.MULTILINE,
)
_LINE_OPENING = re.compile(f"(?:\\A|\\n)[ \\t\\u3000*{PICTURE}]*(?:{TYPE} ?)?\\Z")
_TYPE = re.compile(f"[ \\t\\u3000]{{0,4}}{TYPE}")
_DECIMAL = re.compile(r"\d(?!\d{2,3} ?年|\d ?世[紀纪])")
_WINDOW = 40


class Style(Enum):
    SLOTTED = auto()
    """Beside an answer slot, or a one-character number: nothing else looks like it."""
    PLAIN = auto()
    """`7.` at the start of a line."""
    BARE = auto()
    """`7 ` at the start of a line."""
    GLUED = auto()
    """`7.` within a line."""
    DECIMAL = auto()
    """`7.5`, which is seldom question 7."""
    BRACKETED = auto()
    """`(7)`, which is more often an option or a part of a question."""


@dataclass(frozen=True, slots=True)
class Marker:
    start: int
    end: int
    number: int | None
    """None for a slot that has lost its number."""
    style: Style
    slot: str | None = None
    """What the slot before the number holds; None if there is no slot."""


def slot_content(slot: str) -> str:
    return slot.strip(" \t\u3000_＿()（）[]【】")


def find_markers(text: str) -> list[Marker]:
    visible = HIDDEN.sub(lambda match: " " * len(match[0]), text)
    markers: list[Marker] = []
    for match in _NUMBER.finditer(visible):
        marker = _marker(visible, match)
        if marker:
            # In `(3)1.` the bracket turns out to have been the next number's slot.
            if markers and markers[-1].end > marker.start:
                markers.pop()
            markers.append(marker)
    return markers


def _marker(text: str, match: re.Match[str]) -> Marker | None:
    start, end = match.span()
    if match["slot"]:
        return Marker(start, end, None, Style.SLOTTED, slot_content(match["slot"]))
    digits = match["plain"] or match["bracketed"] or match["named"] or match["prefixed"]
    number = int(digits) if digits else ord(match["one"]) - ord("⒈") + 1
    start, slot, whole_slot = _slot_before(text, start, bool(match["stop"]))
    opens_line = bool(_LINE_OPENING.search(text[max(0, start - _WINDOW) : start]))
    punctuated = bool(match["stop"] or match["one"] or (opens_line and _TYPE.match(text, end)))
    if match["bracketed"] or match["closed"]:
        style = Style.BRACKETED if opens_line or slot == "" else None
    elif _is_part_of_a_figure(match) and not _surely_a_slot(slot, whole_slot):
        style = Style.DECIMAL if opens_line or slot is not None else None
    elif not (punctuated or opens_line):
        style = None
    elif match["plain"] and not punctuated:
        sure = _surely_a_slot(slot, whole_slot) or _SLOT_AFTER.match(text, end)
        style = Style.SLOTTED if sure else Style.BARE
    elif whole_slot or (opens_line and _SLOT_AFTER.match(text, end)):
        style = Style.SLOTTED
    else:
        style = Style.PLAIN if opens_line else Style.GLUED
    return Marker(start, end, number, style, slot) if style and number else None


def _is_part_of_a_figure(match: re.Match[str]) -> bool:
    """3.5 公里, or 3、4 月."""
    after = _DECIMAL.match(match.string, match.end()) if match["stop"] else None
    if not after or match["stop"] != "、":
        return bool(after)
    return match.string.startswith(str(int(match["plain"]) + 1), match.end())


def _surely_a_slot(slot: str | None, whole: bool) -> bool:
    """A letter or a digit in brackets could also be an option's label."""
    return whole and slot is not None and (not slot or bool(re.fullmatch(notation.TRUTH, slot)))


def _slot_before(text: str, start: int, stopped: bool) -> tuple[int, str | None, bool]:
    """Where the marker really starts, what its slot holds, and whether the slot is whole."""
    offset = max(0, start - _WINDOW)
    before = text[offset:start]
    if not before or before[-1] == "\n":
        return start, None, False
    if slot := _SLOT_BEFORE.search(before):
        return offset + slot.start(), slot_content(slot[1]), True
    # A key may also stand in the margin or in a table's first cell, without brackets.
    cell = _KEY_CELL.search(before) if stopped or before[-1] == "\t" else None
    if cell and before[: cell.start()][-1:] in ("", "\n") and not cell[1].isdecimal():
        return offset + cell.start(), cell[1], False
    # OCR often loses a slot's opening bracket.
    half = _HALF_SLOT.search(before)
    if half and not re.search(r"[(（][^)）\n]*\Z", before[: half.start()]):
        return offset + half.start(), half[1], False
    return start, None, False
