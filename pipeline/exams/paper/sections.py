"""A paper's section headings, and the counts that they declare."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.documents.lines import Line
from pipeline.exams.draft import KIND_WORD, WRITE_IN, Kind, kind_of
from pipeline.exams.paper.markers import SLOT
from pipeline.exams.paper.passages import has_cue
from pipeline.words import NOTHING, Words

_NUMERAL = "[一二三四五六七八九十壹貳贰參叁肆伍陸陆柒捌玖拾]{1,2}"
_ORDINAL = re.compile(
    f"[【\\[]?(?:第(?P<a>{_NUMERAL}|[IVⅠ-Ⅳ]+|\\d)(?:部[分份]|大[題题]|卷)[、.．:：]?"
    f"|(?P<b>{_NUMERAL})[、.．:：丶,，]|[(（](?P<c>{_NUMERAL})[)）]、?"
    "|(?:(?i:part|section)(?:[IV]+|\\d|[A-D])[.:]?)"
    "|[IVⅠ-Ⅳ]+[.、．]|[甲乙丙]、(?=.{2,4}[題题]部分)|、)"
)
_SCORING = re.compile(
    r"每小?[題题格答個个]\D{0,3}\d|[共占佔計计]\d+[分題题%％]|\d+[分%％][)）]|\d[%％]$"
)
_NAME_ONLY = re.compile(r"[【\[■◎※]?\w{0,6}[題题看]?[】\]]?(?:$|[：:(（，,]|[共每\d])")
_FIRST_QUESTION = re.compile(f"(?:{SLOT}\\s*)?(?:0?[1１]\\s*[.、．]|⒈)")
_INLINE_QUESTION = re.compile(
    f"{SLOT}\\s*\\d+\\s*[.、．]"
    r"|(?<=[\s：:)）題题。])[1１][.、．](?!\d+\s*[分%％])|(?<=[】\]])\s*\d+\s*[.、．]"
)
_NUMBERED = re.compile(f"(?:{SLOT}\\s*)?(?:\\d+\\s*[.、．]|[⒈-⒛])|[(（]?A[)）.、．]|①")
_COUNT = re.compile(r"(?:共[有計计]?|[(（])(\d+)(?:[個个道]?小?)[題题](?![組组])")
_EACH = re.compile(r"每小?[題题](?:各|[占佔])?(\d+(?:\.\d+)?)[分%％]")
_TOTAL = re.compile(r"(?:共[計计]?|[占佔]|合?[計计])(\d+)[分%％]")
_ROMAN = ("", "I", "II", "III", "IV", "V", "VI")
_LONGEST_TITLE = 16


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    kind: Kind
    lines: tuple[Line, ...]
    place: Words = NOTHING


def split_sections(lines: Sequence[Line]) -> list[Section]:
    """The first section has no title: it is whatever stands before the first heading."""
    sections: list[Section] = []
    heading, body = Section("", Kind.UNKNOWN, ()), list[Line]()
    for number, line in enumerate(lines):
        title, rest = split_heading(line.text)
        if not title and _opens_a_run(line, lines[number + 1 : number + 12]):
            title, rest = line.text, ""
        if not title:
            body.append(line)
            continue
        sections.append(replace(heading, lines=tuple(body)))
        kind = kind_of(title)
        # 一、歷史 directly under 壹、是非題 is still true/false.
        if kind is Kind.UNKNOWN and not any(each.text for each in body):
            kind = heading.kind
        if kind is Kind.UNKNOWN and WRITE_IN.search(title):
            kind = Kind.MIXED
        heading = Section(title.strip(), kind, (), line.place)
        body = [replace(line, text=rest)] if rest else []
    return [*sections, replace(heading, lines=tuple(body))]


def split_heading(text: str) -> tuple[str, str]:
    """A heading that names a type or a score, and whatever follows it on its line."""
    compact = _compact(text[:200])
    ordinal = _ORDINAL.match(compact)
    name = compact[ordinal.end() :] if ordinal else compact
    word = KIND_WORD.search(name[: 12 if ordinal else 6])
    if not (ordinal or word) or _NUMBERED.match(text):
        return "", text
    inline = _INLINE_QUESTION.search(text, 3)
    if inline:
        name = name[: len(_compact(text[: inline.start()])) - len(compact) + len(name)]
    if ordinal:
        named = _NAME_ONLY.match(name) and re.match(r"\w{0,8}?(?:[題题看]|[測测][驗验])", name)
        found = bool(named or _SCORING.search(name) or (word and len(name) <= 6) or _english(name))
    else:
        shaped = re.match(r"[【\[■◎※]?\w{2,5}[題题看][】\]]?(?:$|[：:(（]|[共每])", name)
        typed = word and word.start() <= 2 and shaped and not re.search("[？?]|說明|说明", name)
        found = bool(typed) and not has_cue(text)
    if not found:
        return "", text
    return (text[: inline.start()], text[inline.start() :]) if inline else (text, "")


def ordinal_of(title: str) -> int:
    """2 for 二、, 貳、 and 第2部分; 0 for a title without a number."""
    found = _ORDINAL.match(_compact(title))
    numeral = (found["a"] or found["b"] or found["c"] or "") if found else ""
    numeral = unicodedata.normalize("NFKC", numeral)
    if numeral in _ROMAN:
        return _ROMAN.index(numeral)
    return sum(int(unicodedata.numeric(character, 0)) for character in numeral)


def declared_count(text: str) -> int | None:
    """From 共39題, or from 每題2分，共40分 where every question scores the same."""
    text = _compact(text)
    if count := _COUNT.search(text):
        return int(count[1][:9])
    each, total = _EACH.findall(text), _TOTAL.search(text)
    if len(each) != 1 or not total or not float(each[0]):
        return None
    count_by_marks = float(total[1]) / float(each[0])
    return int(count_by_marks) if count_by_marks.is_integer() else None


def _opens_a_run(line: Line, following: Sequence[Line]) -> bool:
    """A short title of any wording is a heading if the numbering starts again below it."""
    if not line.text or len(line.text) > 2 * _LONGEST_TITLE:
        return False
    if not (line.heading or _ORDINAL.match(_compact(line.text))):
        return False
    numbered = next((each.text for each in following if _NUMBERED.match(each.text)), "")
    own = (
        _NUMBERED.match(line.text) or has_cue(line.text) or re.search(r"第 ?\d+ ?[題题]", line.text)
    )
    return bool(_FIRST_QUESTION.match(numbered)) and not own and not line.text.endswith("。")


def _english(name: str) -> bool:
    return name[:12].isascii() and len(name) < 60 and kind_of(name) is not Kind.UNKNOWN


def _compact(text: str) -> str:
    return "".join(text.split())
