"""A textbook's paragraphs to lessons, without the parts that must not become evidence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.corpus.textbooks.paragraphs import LESSON_TITLE, is_title, paragraphs_of
from pipeline.documents.lines import Line

_APPARATUS = re.compile(
    r"[\W\d一二三四五六七八九十]*(?:本[課课章]|[課课][後后]|[隨随]堂|[單单]元|自我|[綜综]合|[學学][習习])?"
    "(?:(?:[練练][習习]|[習习]作|[評评]量|小?[測测][驗验]|[檢检][測测]|作[業业]|[複复][習习][題题]|[習习][題题]"
    "|(?:[選选][擇择]|是非|[問问]答|填充|[單单][選选]|判[斷断]|思考)[題题]|[問问][題题][與与]?[討讨][論论]"
    "|想一想|[動动][動动][腦脑]|[練练]一[練练]|[參参]考(?:答案|[資资]料|文[獻献]|[書书]目)|延伸[閱阅][讀读]"
    "|[註注][釋释解腳脚]|目[錄录次]|版[權权][頁页]?|[編编][輯辑](?:大意|要旨)|[編编]者的[話话]|索引|外部[連链][結接]"
    ")[題题]?|(?i:exercises?|review questions|references|contents|bibliography|further reading))"
    r"(?:[\W\d一二三四五六七八九十]*|[(（].*)"
)
_CONTENTS_ENTRY = re.compile(r".{1,60}?(?:[.…·．‧_-]{3,}|…)\s*\d{1,4}")
_IMPRINT = re.compile(
    "ISBN|版[權权]所有|著作[權权]所有|翻印必究|©|^(?:出版|[發发]行|主[編编]|[編编]著|印刷)[者人社]?[：:]"
)
_FOOTNOTE = re.compile(r"(?:\[\d{1,3}\]|[註注] ?\d{0,2}[：:])")
_SLOT = r"[(（][ \u3000]*[○╳×A-DＡ-Ｄ]?[ \u3000]*[)）]"
_EXERCISE = re.compile(
    f"^{_SLOT}\\s*\\d+[.、．]|^(?:\\d+[.、．]\\s*)?[(（][ \\u3000]+[)）]|[(（][ \\u3000]+[)）]。?$"
    r"|[？?].{0,40}(?:[(（][AＡ][)）].*[(（][BＢ][)）]|A[.、．].*B[.、．]|①.*②)"
    r"|^(?:答案|解答)[：:]"
)
_OPTION = re.compile(r"[(（][A-FＡ-Ｆ1-6][)）]|[A-FＡ-Ｆ][.、．]|[①-⑥]")
_ASKS = re.compile(r"[？?]$|^\d+[.、．].*(?:下列|何者)")
_NUMBERED = re.compile(r"[(（]|\d+[.、．]|[①-⑳]|[A-F][.、．]")
_UNITS = ("課课lesson", "章chapter", "單元单元unit", "節节")
_UNRANKED = 9
_LEAST_PROSE = 30


@dataclass(frozen=True, slots=True)
class Lesson:
    title: str
    paragraphs: tuple[Line, ...]


def split_lessons(lines: Sequence[Line], *, soft_breaks: bool) -> tuple[list[Lesson], list[str]]:
    """The lessons that have any text, and a note for each kind of thing left out."""
    kept, left_out = _lesson_text(list(paragraphs_of(lines, soft_breaks=soft_breaks)))
    starts = _lesson_starts(kept)
    lessons = []
    for start, end in zip((-1, *starts), (*starts, len(kept)), strict=True):
        body = [line for line in kept[start + 1 : end] if not _is_heading(line)]
        if start < 0 and starts and (left_out["imprint"] or not any("。" in p.text for p in body)):
            left_out["front matter"] += len(body)
        elif body:
            lessons.append(Lesson(kept[start].text if start >= 0 else "", tuple(body)))
    notes = [f"left out {n} paragraph{'s' * (n > 1)}: {why}" for why, n in left_out.items() if n]
    return lessons, notes


def _lesson_text(paragraphs: Sequence[Line]) -> tuple[list[Line], Counter[str]]:
    kept: list[Line] = []
    left_out: Counter[str] = Counter()
    skipping: Line | None = None
    in_question = False
    for index, line in enumerate(paragraphs):
        text = line.text
        after = paragraphs[index + 1].text if index + 1 < len(paragraphs) else ""
        if skipping and _ends_apparatus(skipping, line, after):
            skipping = None
        in_question = bool(
            _EXERCISE.search(text[:600])
            or (in_question and _OPTION.match(text))
            or (_ASKS.search(text[:600]) and _OPTION.match(after) and "。" not in after)
        )
        if skipping:
            left_out[f'under "{skipping.text}"'] += 1
        elif len(text) < 60 and _APPARATUS.fullmatch(text.replace(" ", "").replace("\u3000", "")):
            skipping = line
        elif in_question:
            left_out["exercises"] += 1
        elif _CONTENTS_ENTRY.fullmatch(text):
            left_out["table of contents"] += 1
        elif len(text) < 60 and _IMPRINT.search(text):
            left_out["imprint"] += 1
        elif _FOOTNOTE.match(text):
            left_out["footnotes"] += 1
        else:
            kept.append(line)
    return kept, left_out


def _ends_apparatus(opening: Line, line: Line, after: str) -> bool:
    if _is_lesson_title(line) or (line.heading and line.heading <= (opening.heading or _UNRANKED)):
        return True
    if opening.heading or _NUMBERED.match(line.text) or _EXERCISE.search(line.text[:600]):
        return False
    # Plain text has no levels, so a box of exercises ends where prose begins again.
    prose = after if is_title(line.text) else line.text
    asks = re.search("[？?]|[請请]|_{2}|＿", prose) or _NUMBERED.match(prose)
    boxed = is_title(line.text) or re.search("想一想|[腦脑]|[討讨][論论]|目[錄录次]", opening.text)
    return bool(boxed) and len(prose) >= _LEAST_PROSE and prose.endswith("。") and not asks


def _lesson_starts(paragraphs: Sequence[Line]) -> list[int]:
    """At 第N課 or its like, and failing that at the highest level of heading that divides."""
    units = {index: _unit(line) for index, line in enumerate(paragraphs) if _is_lesson_title(line)}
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


def _is_lesson_title(line: Line) -> bool:
    return bool(LESSON_TITLE.fullmatch(line.text)) and not _CONTENTS_ENTRY.fullmatch(line.text)


def _unit(line: Line) -> int:
    title = LESSON_TITLE.fullmatch(line.text)
    word = "".join((title["unit"] or title["leading"]).lower().split()) if title else ""
    return next(rank for rank, words in enumerate(_UNITS) if word in words)


def _is_heading(line: Line) -> bool:
    """Large type alone does not make a sentence a heading."""
    return _is_lesson_title(line) or (bool(line.heading) and "。" not in line.text)
