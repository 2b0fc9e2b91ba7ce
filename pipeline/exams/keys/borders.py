"""Where a list of keys begins and ends, and the headings within it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pipeline.documents.lines import Line
from pipeline.exams.blanks import has_blank
from pipeline.exams.draft import KIND_WORD
from pipeline.exams.keys.columns import read_columns
from pipeline.exams.keys.entries import ENTRY, bare_keys, pairs_in, worded_in
from pipeline.exams.keys.grids import read_grid
from pipeline.exams.keys.labels import Label, is_title, label_in, label_named
from pipeline.exams.keys.notation import LETTER
from pipeline.exams.paper.answers import ANSWER_LABEL, EXPLANATION_LABEL
from pipeline.exams.paper.markers import SLOT
from pipeline.exams.paper.passages import has_cue
from pipeline.exams.paper.sections import ordinal_of, split_heading

QUESTION = re.compile(f"(?P<slot>{SLOT})?\\s*+(?:(?P<number>\\d{{1,5}})\\s*+[.、．]|[⒈-⒛])")
OPTIONS = re.compile(
    r"(?:[(（][AＡ][)）]|[AＡ][.、．]|①).{0,500}(?:[(（][BＢ][)）]|[BＢ][.、．]|②)", re.DOTALL
)
_HEADING = re.compile(
    r"[【\[(（=-]*(?P<name>[^。？?，]{0,40}?)(?:[試试][題题卷])?(?:[參参]考|[標标][準准]|正[確确])?"
    r"(?:答案|解答|(?i:answer(?:s|key)))(?:[與与及和](?:[試试][題题])?"
    r"(?:解析|[詳详]解|[評评]分(?:[標标][準准]|[參参]考|[說说]明))|[卷表欄栏區区頁页]|解析|一[覽览]表)?"
    r"(?:[(（][^()（）]{1,20}[)）])?[】\]）)：:=-]*|(?:[題题][號号]答案)+"
)
# 2.(A)玉山 is a key with its option's words, unless more options follow.
_STATEMENT_SLOT = re.compile(f"\\s*+(?![(（] ?(?:\\d|{LETTER})){SLOT}")
_CUT = re.compile(r"(?<=[：:）)、】\s])(?=\S)|(?<=[題题科案])(?=[\dA-L(（○√×╳])")
_EXPLAINED = re.compile(EXPLANATION_LABEL)
_LONGEST_TITLE = 60
_SHORT_TITLE = 8


def opens_keys(line: Line, following: Sequence[Line], before: str) -> bool:
    """`before` is the line above. A heading such as 解答 may also open one question's answer."""
    if len(line.text) > 80 or not _HEADING.fullmatch("".join(line.text.split())):
        return False
    headed = False
    for offset, later in enumerate(following):
        for _, text in title_cuts(later.text.strip(), inside=True):
            first = ENTRY.match(text)
            if pairs_in(text, later.place, trusted=True) or (first and first["number"] == "1"):
                return not text.startswith(("(", "（")) or not _is_label(line, offset)
            if len(text) > 4 and bare_keys(text, several=False) and list(text) != sorted(set(text)):
                return True
        if read_grid(later, following[offset + 1 :]) or read_columns(following, offset, True):
            return True
        title, text = split_heading(later.text)
        headed |= bool(title)
        if QUESTION.match(text.strip()):
            worded = worded_in(text.strip(), later.place) if headed or has_blank(before) else []
            asked = resumes_questions(later, following[offset + 1 :]) or "？" in text
            return bool(worded) and (headed or worded[0].number == 1) and not asked
    return False


def _is_label(line: Line, distance: int) -> bool:
    return not distance and bool(ANSWER_LABEL.match(line.text))


def resumes_questions(line: Line, following: Sequence[Line]) -> bool:
    if has_cue(line.text):
        return True
    start = QUESTION.match(line.text)
    if not start or ANSWER_LABEL.search(line.text, start.end(), start.end() + 8):
        return False
    body = [line.text]
    for later in following:
        if QUESTION.match(later.text) or ANSWER_LABEL.match(later.text):
            break
        body.append(later.text)
    slotted = start["slot"] or _STATEMENT_SLOT.match(line.text, start.end())
    options = OPTIONS.search("\n".join(body)[:2000])
    chooses = options and (options[0][0] != "①" or "？" in line.text)
    return bool(slotted or chooses or has_blank(line.text))


def title_cuts(text: str, inside: bool) -> Iterator[tuple[str, str]]:
    """The line whole, then each way to part it into a heading and what may be keys."""
    yield "", text
    if text[:1].isdecimal() or not (inside or "答案" in text[:_LONGEST_TITLE]):
        return
    for cut in _CUT.finditer(text, 1, _LONGEST_TITLE):
        title = text[: cut.start()].strip()
        if any(heading_in(title, sure=True)) and (inside or "答案" in title):
            yield title, text[cut.start() :]


def heading_in(text: str, *, sure: bool) -> tuple[str, Label]:
    """The section and the paper that a line of a key list names.

    Unless it is `sure` that no explanation is under way, the line must look like a heading.
    """
    text = " ".join(text.split())
    title = split_heading(text)[0]
    named = _HEADING.fullmatch(text.replace(" ", "")) if len(text) <= 80 else None
    if not (title or named):
        short = len(text) <= _SHORT_TITLE
        if not (is_title(text) and (sure or short)) or "，" in text or _EXPLAINED.search(text):
            return "", frozenset()
    kind = KIND_WORD.search(text, 0, _SHORT_TITLE)
    section = text if title or ordinal_of(text) or kind else ""
    subject = named and not section and re.fullmatch(r"(\w{2,8})科", named["name"] or "")
    return section, label_in(text) or label_named(subject[1] if subject else "")
