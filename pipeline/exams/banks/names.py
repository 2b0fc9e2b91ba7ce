"""The field that a column's heading or a JSON key stands for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

OPTION, MARK = "#", "?"
"""Before a label: that option's text, and whether that option is right."""

_IS_RIGHT = "是否(?:正[確确]|[為为]答案)|iscorrect"
_NAMES = {
    "id": "id|qid|questionid|no|number|[題题編编序][號号]",
    "question": "questions?(?:text)?|qtext|q|stem|prompt|(?:[題题][目幹干]"
    "|[問问試试][題题])(?:[內内]容|[敘叙]述)?|子[題题](?:[題题][目幹干])?",
    "options": "options?|choices?|(?:答案|[備备候][選选])?[選选][項项]|[備备][選选]答案",
    "answer": "(?:correct|right)?(?:answers?|ans)(?:key|index"
    "|idx)?|correct(?:option|choice)?|key|label"
    "|gold|target|(?:正[確确]|[標标][準准]|[參参]考)?(?:答案|解答)|正解|正[確确][選选][項项]",
    "type": "(?:question)?type|[題题]型|(?:[題题]目|[試试][題题])?[類类]型",
    "passage": "passage|context|article|文章|短文|材料|[選选]文|[閱阅][讀读](?:材料|文章|文本)"
    "|(?:[題题][組组]|共[用同]|大[題题])(?:文章|文本|材料|[內内]容|[題题][幹干目]|[敘叙]述|[說说]明)",
    "explanation": "explanation|analysis|solution|rationale|(?:答案"
    "|[試试][題题])?(?:解析|[詳详]解|解[說说]|[說说]明)",
    "lesson": "lesson|[課课]次",
    "evidence": "evidence",
    "negated": "negated",
    "flags": "flags",
    "accepted": "accepted",
}
_NAME = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items()))
_NUMERALS = "一二三四五六七八"
_OPTION_NAME = re.compile(
    f"(?P<before>{_IS_RIGHT}|correct)?(?:option|opt|choice|answer|[選选][項项]|答案|空格?)?"
    f"(?P<label>[a-l]|\\d|[{_NUMERALS}])(?:[選选][項项])?(?P<after>{_IS_RIGHT}|correct|正[確确])?"
)
_RIGHT_OR_NOT = re.compile(f"{_IS_RIGHT}|correct|正[確确]")
_DECORATION = re.compile(r"(?<=\S) ?\([^()]{2,}\)|(?<=\S) [-–] \D.*|^content\.|[\W_]")
_LONGEST_HEADING = 100


@lru_cache(maxsize=1024)
def field_name(heading: str) -> str:
    """Empty for a heading that is not known."""
    name = bare_heading(heading)
    if known := _NAME.fullmatch(name):
        return known.lastgroup or ""
    option = _OPTION_NAME.fullmatch(name)
    if not option:
        return ""
    label = _NUMERALS.find(option["label"]) + 1 or option["label"]
    return f"{MARK if option['before'] or option['after'] else OPTION}{label}"


def bare_heading(heading: str) -> str:
    """Without case, punctuation and hints, such as Kahoot's "Question - max 120 characters"."""
    words = unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING]).lower().split()
    return _DECORATION.sub("", " ".join(words))


def asks_if_right(heading: str) -> bool:
    return bool(_RIGHT_OR_NOT.fullmatch(bare_heading(heading)))


def headings_of(record: Mapping[str, Any]) -> dict[str, str]:
    """The key that supplies each field: the field's own name, or else the first that means it."""
    headings: dict[str, str] = {}
    for heading, value in record.items():
        name = field_name(heading)
        if name and value is not None and (name == heading or name not in headings):
            headings[name] = heading
    # Beside a column Q and no column B, A is the answer and not the first option.
    if f"{OPTION}a" in headings and f"{OPTION}b" not in map(field_name, record):
        headings.setdefault("answer", headings.pop(f"{OPTION}a"))
    if isinstance(record.get(headings.get("options", "")), list | Mapping):
        return {name: heading for name, heading in headings.items() if name[0] != OPTION}
    return headings


def named_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    return {name: record[heading] for name, heading in headings_of(record).items()}
