"""Text that stands between questions: a group's shared passage, or instructions."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pipeline.documents.lines import HIDDEN, PICTURE, unwrap

_TO = r"\s*[題题]?\s*(?:[-–—－~～至到、,，和與与及]+\s*第?\s*\d{1,5}\s*[題题]?\s*){1,8}"
_RANGE = f"第?\\s*(?<!\\d)\\d{{1,5}}{_TO}"
RANGE_CUE = re.compile(
    f"(?:回答|完成|作答|[題题][組组][：:]?\\s*[(（]?)\\s*(?:下[列面]|以下)?\\s*(?P<after>{_RANGE})"
    r"(?:(?<=[題题])|小[題题]|(?<=\s)|(?=[)）：:。]|$))"
    f"|(?P<before>{_RANGE})[為为是]?\\s*[題题][組组]"
    f"|(?i:questions?\\s+(?P<english>\\d{{1,5}}\\s*(?:[-–~]|to|and)\\s*\\d{{1,5}}))",
    re.MULTILINE,
)
_OPEN_CUE = re.compile(
    "(?:回答|完成)(?:下[列面]|以下)?的?各?小?[問问]?[題题]"
    "|[閱阅][讀读](?:下[列面文]|以下|短文|材料)"
    "|^[【\\[(（]?[題题][組组]|(?i:read the (?:following|passage))",
    re.MULTILINE,
)
_HINT = re.compile("回答|完成|作答|[題题][組组]|[閱阅][讀读]|(?i:question|read the)")
_ONLY_CUE = re.compile(
    r"\W*(?:[請请根依據据此閱阅讀读下上列以面文短章選选後后並并資资材料]"
    r"|[，,])*\W*(?:[一二三四五六七八九十\d]\W*)?"
)
_INSTRUCTION = re.compile(
    "[學学]年度|[試试][卷題题]|考[試试生]|[測测][驗验]"
    "|[評评]量|答[案題题][卷卡紙纸]|[鉛铅][筆笔]|作答(?!第)"
    "|每小?[題题]|[班姓座得][級级名號号分][：:]|^[說说]明[：:]|注意事[項项]|[選选]出"
)
GLOSS = re.compile(
    r"\s*+(?:[＊*※📖&][^：:，。]{1,16}[：:]|[(（【]?(?:[註注](?:[釋释解]| ?\d)?|[備备][註注]"
    r"|(?:[資资]料|[圖图]片)[來来]源)[：:)）】])"
)
_REFERS_BACK = re.compile("[上本此該该題题短]文|文中|上述|材料|[資资]料|(?i:passage)")
_SENTENCE_END = ("。", "！", "？", "」", ".", "")
_LEAST_PASSAGE = 20
_MOST_UNNAMED = 5


@dataclass(frozen=True, slots=True)
class Group:
    passage: str
    numbers: range | None
    """The questions that the passage names as its own."""
    announced: bool

    def covers(self, number: int | None, stem: str, taken: int, in_group_section: bool) -> bool:
        """Whether the passage belongs to a question that comes after `taken` others."""
        if self.numbers is not None:
            return number in self.numbers if number else taken < len(self.numbers)
        if in_group_section or taken == 0 or (self.announced and taken < _MOST_UNNAMED):
            return True
        return taken < _MOST_UNNAMED and bool(_REFERS_BACK.search(stem))


def has_cue(text: str) -> bool:
    return bool(_HINT.search(text) and (RANGE_CUE.search(text) or _OPEN_CUE.search(text)))


def group_in(text: str, *, needs_cue: bool) -> Group | None:
    """The passage in loose text. Before the first question, only a cue tells it from a title."""
    lines = [line for line in HIDDEN.sub("", text).split("\n") if line.strip()]
    lines = _without_glosses(lines)
    cued = next((number for number, line in enumerate(lines) if has_cue(line)), None)
    if cued is None and needs_cue:
        return None
    if cued is not None and _without_cue(lines[cued]) == "" and len(lines) > cued + 1:
        before = lines[:cued]
        shorter = sum(map(len, before)) < sum(map(len, lines[cued + 1 :]))
        if needs_cue or shorter or any(map(is_instruction, before)):
            lines, cued = lines[cued:], 0
    opening = lines[: cued if cued is not None else 3]
    told = [number for number, line in enumerate(opening) if is_instruction(line)]
    lines = lines[told[-1] + 1 :] if told else lines
    ranged = RANGE_CUE.search("\n".join(lines))
    numbers = [int(each) for each in re.findall(r"\d+", ranged[0])] if ranged else []
    passage = unwrap("\n".join(_without_cue(line) if has_cue(line) else line for line in lines))
    announced = (
        cued is not None or passage.startswith("◎") or passage.endswith(("請問：", "请问："))
    )
    passage = passage.lstrip("◎ ")
    if cued is None and (len(passage) < _LEAST_PASSAGE or not re.search("[。，.,]", passage)):
        return None
    if not passage and not numbers:
        return None
    return Group(passage, range(numbers[0], numbers[-1] + 1) if numbers else None, announced)


def _without_glosses(lines: list[str]) -> list[str]:
    """A footnote that opens loose text explains the question above it."""
    start, open_note = 0, False
    while start < len(lines) and (open_note or GLOSS.match(lines[start])):
        if has_cue(lines[start]):
            break
        open_note = not lines[start].rstrip().endswith(_SENTENCE_END[:-1])
        start += 1
    return lines[start:]


def split_before_passage(text: str) -> tuple[str, str]:
    """Cut free-running text, such as an explanation, where the next group's passage begins."""
    if "\n" not in text.strip() or not has_cue(text):
        return text, ""
    lines = text.split("\n")
    start = next((n for n, line in enumerate(lines) if n and has_cue(line)), None)
    if start is None:
        return text, ""
    if _without_cue(lines[start]):
        while start > 1 and lines[start - 1][-1:] not in _SENTENCE_END:
            start -= 1
    return "\n".join(lines[:start]), "\n".join(lines[start:])


def split_before_group(text: str, number: int) -> tuple[str, str]:
    """Cut where a line opens the group that starts with this number, whatever comes after it."""
    for cue in RANGE_CUE.finditer(text) if _HINT.search(text) else ():
        if int(re.findall(r"\d+", cue[0])[0]) == number:
            start = text.rfind("\n", 0, cue.end() - len(cue[0].lstrip())) + 1
            line = text[start:].partition("\n")[0]
            opens = _without_cue(line) != line
            return (text[:start], text[start:]) if start and opens else (text, "")
    return text, ""


def is_instruction(line: str) -> bool:
    """Whether the line speaks of the exam itself, as titles and rubrics do."""
    return len(line) < 120 and bool(_INSTRUCTION.search(line))


def _without_cue(line: str) -> str:
    """Nothing if the line only announces a group; a cue within a sentence stays."""
    bare = _OPEN_CUE.sub("", RANGE_CUE.sub("", line))
    if PICTURE not in bare and _ONLY_CUE.fullmatch(bare[:60]):
        return ""
    leading = RANGE_CUE.match(line.lstrip())
    return line.lstrip()[leading.end() :].lstrip(" ：:") if leading else line
