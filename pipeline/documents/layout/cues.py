"""The wording that settles what geometry alone leaves open."""

from __future__ import annotations

import re

SLOT = re.compile(r"[(（][^()（）]{0,5}[)）]\s*(?:\d{1,3}\s*[.、．]|[⒈-⒛])")
NUMBER = re.compile(
    r"(?:[(（][^()（）]{0,5}[)）]\s*)?(?:\d{1,3}\s*[.、．](?!\d(?!\d{2,3} ?年))|[⒈-⒛])"
)
QUESTION = re.compile(f"(?:{NUMBER.pattern}|\\d{{1,3}} (?![年學学])(?=\\D{{5}})).{{5}}")
LETTER = r"[(（]\s*[A-HＡ-Ｈ]\s*[)）]|[\ue18c-\ue190Ⓐ-Ⓗ]"
OPTION = re.compile(f"{LETTER}|[(（]\\s*\\w\\s*[)）]|[A-HＡ-Ｈ][.、．) ]|[①-⑧○\\ue000-\\uf8ff]")
LETTERED = re.compile(f"{LETTER}|(?<![A-Za-z])[A-HＡ-Ｈ][.．、](?![A-Z])")
HEADING = re.compile(r"第?[一二三四五六七八九十壹貳參肆]+(?:[、．.]|部分)")
KEY_OR_GROUP = re.compile(
    r"\W?(?:正[確确]|參考|参考)?(?:答案|解答|解析|[詳详]解|[題题][號号]|答[：:]|(?i:ans))"
    r"|.*(?:[題题] ?[組组]|回答.*[題题]|完成.*[題题])|[A-E○╳×\s]+$"
)
FORM_FIELD = re.compile(r"(?:姓\s*名|[座學学]\s*[號号]|班\s*[級级]|得\s*分)\s*[：:_]")
SOURCE = re.compile(r"[(（]?(?:[資资]料|[圖图]片)?[來来]源[：:]|[(（]?[單单]位[：:]")
FIGURE_NAME = re.compile(
    r"(?P<kind>[圖图表]|照片|(?i:figure|fig\.|table))\s*"
    r"(?:[(（]\s*(?P<enclosed>[^()（）]{1,5}?)\s*[)）]"
    r"|(?P<bare>\d+(?:[-－.]\d+)*|[一二三四五六七八九十]+))"
)
CAPTION = re.compile(
    f"[▲▼△【(（]?\\s*附?{FIGURE_NAME.pattern}[】)）]?(?P<title>[\\s：:、][^，。？]*)?"
)


def names_a_table(caption: str) -> bool:
    name = FIGURE_NAME.search(caption)
    return name is not None and name["kind"].lower() in ("表", "table")


def is_content(text: str) -> bool:
    """Whether it is part of an exam wherever it stands, as a key at the top of a page is."""
    opening = any(cue.match(text) for cue in (NUMBER, OPTION, KEY_OR_GROUP, CAPTION, HEADING))
    return len(text) > 1 and (opening or text.endswith("？"))
