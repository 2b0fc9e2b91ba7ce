"""Parting a question from the key and the explanation that are written with it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pipeline.documents.lines import HIDDEN, HIDE, UNHIDE, unwrap
from pipeline.exams.keys import notation
from pipeline.exams.paper.passages import split_before_passage

_KEY_WORD = (
    "(?:正[確确]|[參参]考|[標标][準准])?(?:答 ?案|解 ?答)|正解|(?i:(?:correct )?answers?|ans)"
)
_EXPLANATION_WORD = (
    "(?:答案|[試试][題题])?(?:解 ?析|[詳详] ?解|解[說说])"
    "|[題题]解|解[題题](?:思路|要[點点])|(?i:explanation)"
)
# These also begin ordinary sentences, so they count only in brackets or after the options.
_REMARK_WORD = "分析|[說说]明|提示|考[點点]|[點点][評评睛]|[專专][題题]|[備备][註注]|解"
_EDGE = r"(?:^|(?<=[\s。？?)）]))"
KEY_LABEL = (
    f"[【\\[〔《〈](?:{_KEY_WORD}|答)[】\\]〕》〉][:：]?"
    f"|{_EDGE}[(（]?(?:{_KEY_WORD}|答)[ \\u3000]*[:：](?=\\s*(?:{notation.VALUE}|\\d)(?![\\w]))"
    f"|(?:{_KEY_WORD})[:：](?= ?{notation.VALUE}[)）。]?$)"
    f"|^(?:{_KEY_WORD})[ \\u3000]*[:：]|^答[:：](?=[(（]1[)）])"
    f"|^(?![A-Za-z])(?:{_KEY_WORD})(?:[ \\t\\u3000]+|$)"
    f"|{_EDGE}(?:{_KEY_WORD})[是為为.]?(?=[ \\u3000]*{notation.VALUE}[。.]?(?:$|\\s))"
)
EXPLANATION_LABEL = (
    f"[【\\[〔《〈](?:\\d+[題题])?(?:{_EXPLANATION_WORD}|{_REMARK_WORD})[】\\]〕》〉][:：]?"
    f"|(?:{_EXPLANATION_WORD})[ \\u3000]*[:：]"
    f"|(?:^|(?<=[\\t\\u3000]))(?![A-Za-z])(?:{_EXPLANATION_WORD})(?:[ \\t\\u3000]+|$)"
)
ANSWER_LABEL = re.compile(
    f"(?=[【\\[〔《〈(（正參参標标答解詳详試试題题AaCcEe])(?:(?P<key>{KEY_LABEL})"
    f"|{EXPLANATION_LABEL})",
    re.MULTILINE,
)
_WORDED_KEY_LABEL = re.compile(f"{_EDGE}(?:{_KEY_WORD}|答) ?[:：]", re.MULTILINE)
REMARK = re.compile(f"(?:{_REMARK_WORD}|答)[:：]|故[選选]")
_KEY = re.compile(
    f"\\s*({notation.VALUE}(?:[(（][對对][)）]|者?[均皆都](?:可|[給给]分))?|\\d(?:[、,]?\\d){{0,7}})"
    "[)）]?(?:[。.．，,；;]|(?=[\\s(（【]|$|解析))"
)
_PART_KEYS = re.compile(r"\s*[(（]1[)）].*[(（]2[)）]", re.DOTALL)
_PART = re.compile(r"[(（](\d{1,2})[)）]")
_CONCLUDES = re.compile("故[選选]|^解[:：]")
_LONGEST_KEY = 40


@dataclass(frozen=True, slots=True)
class Parted:
    body: str
    key: str = ""
    explanation: str = ""
    rest: str = ""
    """Text after the answer that is no part of it."""


def part_answer(text: str, *, worded: bool = False) -> Parted:
    """`worded`: the key is a text of any shape, as that of a blank is."""
    if worded:
        text = _WORDED_KEY_LABEL.sub("\n答案：", text).replace(HIDE, "").replace(UNHIDE, "")
    hidden = [each.strip() for each in HIDDEN.findall(text)]
    text = HIDDEN.sub("", text)
    labels = list(ANSWER_LABEL.finditer(text))
    body = text[: labels[0].start()] if labels else text
    key, remarks, rest = "", [], ""
    for label, end in zip(
        labels, [*(each.start() for each in labels[1:]), len(text)], strict=False
    ):
        content, rest = split_before_passage(text[label.end() : end])
        if label["key"] and not key and worded:
            key, _, after = content.strip().partition("\n\n")
            content, rest = "", f"{after}\n{rest}"
        elif label["key"] and not key:
            key, content = _leading_key(content)
            if key and not REMARK.match(content.strip()):
                content, _, after = content.partition("\n")
                rest = f"{after}\n{rest}"
        remarks.append(content)
    for each in hidden:
        label_end = found.end() if (found := ANSWER_LABEL.match(each)) else 0
        value = _KEY.fullmatch(each, label_end)
        if value and not key:
            key = value[1]
        else:
            remarks.append(each[label_end:])
    return Parted(body, key, unwrap("\n".join(remarks)), rest)


def keys_of_parts(text: str) -> dict[int, str]:
    """What "(1)A；(2)C" says of each part; nothing if the text is not laid out so."""
    if not _PART_KEYS.match(text):
        return {}
    pieces = _PART.split(text)
    return {
        int(number): value.strip(" \n\u3000；;，,。、")
        for number, value in reversed(list(zip(pieces[1::2], pieces[2::2], strict=True)))
    }


def partner_in(answer: str, item: str) -> str:
    """What an answer such as 玉山—最高的山；淡水河—北部 joins to the item."""
    join = re.search(f"(?<!\\w){re.escape(item)} ?[-—–－─→：:]+ ?([^\\s；;，。]+)", answer)
    return join[1].rstrip("、") if join else ""


def _leading_key(content: str) -> tuple[str, str]:
    if _PART_KEYS.match(content) and not re.match(r"\s*[(（]1[)）][、,]?[(（]", content):
        return content.strip(), ""
    if value := _KEY.match(content):
        return value[1], content[value.end() :]
    # The answer may be an option's own words; anything longer is a worked answer.
    line, _, after = content.strip().partition("\n")
    if len(line) > _LONGEST_KEY or _CONCLUDES.search(content.strip()):
        return "", content
    return line.strip(), f"\n{after}"
