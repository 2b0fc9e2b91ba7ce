"""A textbook's paragraphs to lessons, without the parts that must not become evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.corpus.textbooks.apparatus import IMPRINT, is_lesson_title, lesson_text
from pipeline.corpus.textbooks.furniture import LESSON_TITLE
from pipeline.corpus.textbooks.paragraphs import is_title, paragraphs_of
from pipeline.documents.lines import Line
from pipeline.words import Words

_UNITS = ("課课lesson", "章chapter", "單元单元unit", "節节")


@dataclass(frozen=True, slots=True)
class Lesson:
    title: str
    paragraphs: tuple[Line, ...]


def split_lessons(lines: Sequence[Line], *, soft_breaks: bool) -> tuple[list[Lesson], list[Words]]:
    """The lessons that have any text, and a note for each kind of thing left out."""
    kept, left_out = lesson_text(list(paragraphs_of(lines, soft_breaks=soft_breaks)))
    starts = _lesson_starts(kept)
    lessons = []
    for start, end in zip((-1, *starts), (*starts, len(kept)), strict=True):
        body = [line for line in kept[start + 1 : end] if not _is_heading(line)]
        if start < 0 and starts and (left_out[IMPRINT] or not any("。" in p.text for p in body)):
            left_out[Words("front matter", "課文之前的內容")] += len(body)
        elif body:
            lessons.append(Lesson(kept[start].text if start >= 0 else "", tuple(body)))
    return lessons, [_note(count, why) for why, count in left_out.items() if count]


def _note(count: int, why: Words) -> Words:
    plural = "s" * (count > 1)
    return Words(f"left out {count} paragraph{plural}: {why}", f"略過 {count} 段：{why.chinese}")


def _lesson_starts(paragraphs: Sequence[Line]) -> list[int]:
    """At 第N課 or its like, and failing that at the highest level of heading that divides."""
    units = {index: _unit(line) for index, line in enumerate(paragraphs) if is_lesson_title(line)}
    if units:
        chosen = min(units.values())
        level = min(paragraphs[i].heading for i, unit in units.items() if unit == chosen)
        return [
            index
            for index, line in enumerate(paragraphs)
            if (index in units and (units[index] == chosen or units[index] < len(_UNITS) - 1))
            or 0 < line.heading <= level
        ]
    for level in sorted({line.heading for line in paragraphs} - {0}):
        starts = [index for index, line in enumerate(paragraphs) if 0 < line.heading <= level]
        below = paragraphs[starts[0] + 1 : starts[0] + 2]
        # A lone title with another heading directly under it is the book's and not a lesson's.
        if len(starts) > 1 or not (below and below[0].heading):
            return starts
    titled = len(paragraphs) > 1 and is_title(paragraphs[0].text) and "。" in paragraphs[1].text
    return [0] if titled else []


def _unit(line: Line) -> int:
    title = LESSON_TITLE.fullmatch(line.text)
    word = "".join((title["unit"] or title["leading"]).lower().split()) if title else ""
    return next(rank for rank, words in enumerate(_UNITS) if word in words)


def _is_heading(line: Line) -> bool:
    """Large type alone does not make a sentence a heading."""
    return is_lesson_title(line) or (bool(line.heading) and "。" not in line.text)
