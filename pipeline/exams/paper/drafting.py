"""One section's lines to its drafts, each with the loose text that follows it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from pipeline.documents.lines import Line
from pipeline.exams.blanks import has_blank, masked
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.paper.blocks import read_block
from pipeline.exams.paper.matching import asks_to_match, read_matching
from pipeline.exams.paper.passages import is_instruction, split_before_group
from pipeline.exams.paper.sections import Section
from pipeline.exams.paper.sequences import question_starts

Found = tuple[Draft | None, str]
"""None stands for the section's opening, which is loose text alone."""
_Read = tuple[int, Draft | None, str]

_VISIBLE = re.compile(r"\S")
_BLANK_BEFORE_NUMBER = re.compile(r"([(（][^()（）]{0,30}[)）])\s*(\d+ ?[.、．])(.*)")


def section_drafts(
    section: Section, blank: Draft, previous: int, full_width: int | None
) -> Iterator[Found]:
    """`previous` is the last number of the section before."""
    if section.kind in (Kind.MATCHING, Kind.FILL_IN) or asks_to_match(section.title):
        # The list may share the heading's line.
        lines = [Line(section.title, section.place), *section.lines]
        if matched := read_matching(_text(lines), blank):
            return _placed(((offset, draft, "") for offset, draft in matched), lines)
    lines = list(section.lines)
    if section.kind is Kind.FILL_IN:
        lines = [replace(line, text=_number_first(line.text)) for line in lines]
    return _placed(_numbered(_text(lines), blank, previous, full_width), lines)


def _text(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _placed(read: Iterable[_Read], lines: Sequence[Line]) -> Iterator[Found]:
    ends = list(accumulate(len(line.text) + 1 for line in lines))
    for offset, draft, loose in read:
        if draft is None:
            yield None, loose
        else:
            line = lines[min(bisect_right(ends, offset), len(ends) - 1)]
            yield replace(draft, place=line.place, line=line.index), loose


def _numbered(text: str, blank: Draft, previous: int, full_width: int | None) -> Iterator[_Read]:
    starts = question_starts(text, blank.kind, previous)
    ends = [*(start.start for start in starts), len(text)]
    opening = list(read_block(text[: ends[0]], blank, full_width))
    if _is_unnumbered_question(opening[0][1], bool(starts), len(opening)):
        yield from ((_visible(text, offset), draft, loose) for offset, draft, loose in opening)
    else:
        yield 0, None, text[: ends[0]]
    number = 0
    for marker, end in zip(starts, ends[1:], strict=True):
        number = marker.number or number + 1
        draft = replace(blank, number=number, key=marker.slot or "", slot=marker.slot is not None)
        block, group = split_before_group(text[marker.end : end], number + 1)
        *read, (start, last, after) = read_block(block, draft, full_width)
        for offset, question, loose in (*read, (start, last, f"{after}\n{group}")):
            yield _visible(text, marker.end + offset) if offset else marker.start, question, loose


def _visible(text: str, offset: int) -> int:
    first = _VISIBLE.search(text, offset)
    return first.start() if first else offset


def _number_first(text: str) -> str:
    """Brackets before the number are the question's blank, unless it has another."""
    found = _BLANK_BEFORE_NUMBER.fullmatch(text)
    if not found:
        return text
    brackets, number, stem = found.groups()
    return number + brackets * (masked(stem) == stem) + stem


def _is_unnumbered_question(draft: Draft, numbered_follow: bool, count: int) -> bool:
    """A cover or a passage may hold a list, so unnumbered text must show more than labels."""
    asks = draft.stem.endswith(("？", "?")) or draft.slot
    if draft.key:
        return bool(draft.options) or not numbered_follow
    if draft.kind is Kind.FILL_IN:
        return has_blank(draft.stem) and not numbered_follow
    if not draft.options or is_instruction(draft.stem[-30:]):
        return False
    return asks or count > 1 or not (numbered_follow or draft.unsplit)
