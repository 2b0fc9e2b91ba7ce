"""Fill-in questions: their blanks, the keys written in them, and a question for each blank."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.exams.draft import Draft, Kind
from pipeline.exams.keys import notation
from pipeline.words import Words, joined

BLANK = "（　　）"
"""The blank that a question asks about."""
OTHER_BLANK = "＿＿"
"""A blank that another question asks about. Its key would give away part of the answer."""
MOST_BLANKS = 50

_GAP = " \\t\\u3000"
_LINE = "_＿﹍ˍ"
_WORDS = f"[^\\s{_LINE}()（）](?:[^{_LINE}()（）。，；？]|[(（][^()（）]{{1,12}}[)）]){{0,30}}?"
_NAME = r"(?:[①-⑳]|[(（]\d\d?[)）])"
_BRACKETS = re.compile(f"[(（【〔][\\s{_LINE}]*+(?:[①-⑳]\\s*+)?[)）】〕]")
_RULE = re.compile(f"[{_LINE}]++ ?{_NAME} ?[{_LINE}]+(?![{_LINE}])|[{_LINE}]{{2,}}|＿")
_SPACES = re.compile(
    f"(?<=[^\\s。？])(?:\\u3000{{2}}|[{_GAP}]{{4}})[{_GAP}]*+[①-⑳]?[{_GAP}]*|\\s[①-⑳](?=[\\s，。])"
)
_PADDED = re.compile(
    f"[(（【〔][\\s{_LINE}]++(?![①-⑳])(?P<key>{_WORDS})[\\s{_LINE}]{{0,20}}[)）】〕]"
)
_TIGHT = re.compile(f"[(（【〔](?P<key>{_WORDS})\\s{{0,20}}[)）】〕]")
_UNDERLINED = re.compile(
    f"(?<![{_LINE}])[{_LINE}]++\\s*+(?![①-⑳])(?P<key>{_WORDS})\\s{{0,20}}[{_LINE}]+"
)
_ANY = re.compile(f"{_BRACKETS.pattern}|{_RULE.pattern}")
_BETWEEN_BLANKS = re.compile("[和與与及或至到]|、.*|.*[、是為为於于在的稱称①-⑳]")
_REMARK = re.compile(
    r"(?:[請请]?填|[選选]填|[如見见][圖图表下]|每[格空]|或"
    r"|不?(?:含|包[含括])|[簡简又俗舊旧][稱称]|即|今).*|\d+(?:\.\d)? ?分"
)
_PADDING = re.compile(r"\A (?![A-Za-z])|(?<![A-Za-z,]) \Z")
_CHOOSES = re.compile("下列|何者")
_LABELS = r"(?:^|(?<=[\s;；,，、。]))[(（]?\d\d?[)）]|[(（]\d\d?[)）]|[①-⑳]"
_LISTED = re.compile(r"(?<![^\s;；])(\d\d?)[.、．]")
_SEPARATORS = (_LABELS, "[;；|｜\n]", r"\s{2,}|\u3000", r"\s", "[,，]", "、", "[/／]")
_ALTERNATIVE = re.compile(r"[(（]或者?[:：]?|(?<!\d)[/／]|[/／](?!\d)|(?<=\S)或者?(?=\S)")


def has_blank(text: str) -> bool:
    return bool(_ANY.search(text))


def masked(text: str) -> str:
    """With a stop for each character of a blank, which could pass for a slot or a number."""
    for pattern in (_PADDED, _ANY):
        text = pattern.sub(lambda blank: "。" * len(blank[0]), text)
    return text


def emptied(stem: str) -> tuple[str, str]:
    """A stem without the keys that stand in roomy brackets, and those keys, parted by tabs."""
    return _emptied(stem, _PADDED)


def with_keys_lifted(drafts: Sequence[Draft]) -> list[Draft]:
    """Take the keys out of a section whose every blank is filled, as in a teacher's copy.

    One question alone cannot tell: （玉山） may be an aside, and ＿＿高原注入＿＿ is two blanks.
    """
    bare = {
        index: draft
        for index, draft in enumerate(drafts)
        if not draft.key and not draft.options and (draft.kind is Kind.FILL_IN or is_fill_in(draft))
    }
    lifted = {}
    for index, draft in bare.items():
        stem, key = _emptied(draft.stem, _UNDERLINED if has_blank(draft.stem) else _TIGHT)
        if key and (draft.kind is Kind.FILL_IN or len(bare) > 1):
            lifted[index] = replace(draft, stem=stem, key=key)
        elif has_blank(draft.stem):
            lifted = {}
            break
    return _unnumbered([lifted.get(index, draft) for index, draft in enumerate(drafts)])


def _unnumbered(drafts: list[Draft]) -> list[Draft]:
    """（ 1 ）, （ 2 ） and so on through a section number its blanks, and are no keys."""
    count = 0
    for draft in drafts:
        numbers = range(count + 1, (count := count + blanks_in(draft)) + 1)
        if draft.key not in ("", "\t".join(map(str, numbers))):
            return drafts
    return [replace(draft, key="") for draft in drafts] if count > 1 else drafts


def blanks_in(draft: Draft) -> int:
    return len(around_blanks(draft.stem)) - 1 if is_fill_in(draft) else 0


def _emptied(stem: str, filled: re.Pattern[str]) -> tuple[str, str]:
    found = [each for each in filled.finditer(stem) if not _is_aside(each)]
    keys = ["".join(each["key"].split("\n")).strip() for each in found]
    ends, starts = [0, *(each.end() for each in found)], [*(each.start() for each in found), None]
    around = [stem[end:start] for end, start in zip(ends, starts, strict=True)]
    if len(keys) > 1 and keys == [str(n) for n in range(1, len(keys) + 1)]:
        return BLANK.join(around), ""
    return (stem, "") if any(map(has_blank, around)) else (BLANK.join(around), "\t".join(keys))


def _is_aside(found: re.Match[str]) -> bool:
    """A hint, a score, a part's number, or the words between two empty blanks."""
    if found.re is _UNDERLINED:
        return bool(_BETWEEN_BLANKS.fullmatch(found["key"]))
    before = found.string[found.start() - 1 : found.start()]
    numbers_a_part = found.re is _TIGHT and len(found["key"]) == 1 and before in " 。：；圖图表"
    return numbers_a_part or bool(_REMARK.fullmatch(found["key"]))


def is_fill_in(draft: Draft) -> bool:
    """Without its heading, a blank must stand within a sentence that offers no choice."""
    if draft.options:
        return False
    if draft.kind not in (Kind.UNKNOWN, Kind.GROUP):
        return draft.kind is Kind.FILL_IN
    if draft.fault or re.fullmatch(notation.VALUE, draft.key):
        return False
    blank = _ANY.search(draft.stem)
    if not blank or _CHOOSES.search(draft.stem):
        return False
    ended = draft.stem[: blank.start()].rstrip().endswith(("。", "？", "?", "：", ":"))
    return not ended or any(map(str.isalnum, draft.stem[blank.end() :]))


def each_blank(draft: Draft) -> Iterator[Draft]:
    """A fill-in question for each of its blanks; any other draft as it is."""
    if not is_fill_in(draft):
        yield draft
        return
    draft = replace(draft, kind=Kind.FILL_IN)
    pieces = around_blanks(draft.stem)
    if len(pieces) == 1 and (draft.key or draft.stem.endswith(("？", "?", "："))):
        pieces.append("")  # a question with a short answer
    count = len(pieces) - 1
    if count == 1 or not 0 < count <= MOST_BLANKS:
        yield replace(draft, stem=BLANK.join(pieces))
        return
    keys = _keys_of(draft.key, count)
    for n in range(1, count + 1):
        yield replace(
            draft,
            stem=OTHER_BLANK.join(pieces[:n]) + BLANK + OTHER_BLANK.join(pieces[n:]),
            id=f"{draft.id}.{n}",
            place=joined([draft.place, Words(f"blank {n}", f"第 {n} 格")]),
            key=keys[n - 1] if keys else "",
            accepted=None,
            key_fault=draft.key_fault if keys or n > 1 else _uneven(draft, count),
        )


def accepted_texts(key: str) -> tuple[str, ...]:
    """臺南／安平 and 臺南（或安平） accept either."""
    texts = (text.strip(" \t\u3000。；;") for text in _ALTERNATIVE.split(key))
    whole = (text[:-1] if _is_unopened(text) else text for text in texts)
    return tuple(dict.fromkeys(filter(None, whole)))


def _is_unopened(text: str) -> bool:
    return text.endswith((")", "）")) and not re.search("[(（]", text)


def around_blanks(stem: str) -> list[str]:
    """The text before, between and after the blanks, which are all drawn in one way."""
    for pattern in (_BRACKETS, _RULE, _SPACES):
        if len(pieces := pattern.split(stem)) > 1:
            return [_PADDING.sub("", piece) for piece in pieces]
    return [stem]


def _keys_of(key: str, count: int) -> list[str]:
    """Cut at ever weaker separators, until there is a key for each blank."""
    if notation.is_void(key):
        return [key] * count
    keys = key.split("\t")
    if _LISTED.findall(key) == [str(n) for n in range(1, count + 1)]:
        keys = [each.strip() for each in _LISTED.split(key)[2::2]]
    for separator in _SEPARATORS:
        if len(keys) >= count:
            break
        parts = (part for each in keys for part in re.split(separator, each))
        keys = [bare for part in parts if (bare := part.strip(" \n\u3000;；,，、。"))]
    return keys if len(keys) == count else []


def _uneven(draft: Draft, count: int) -> Words:
    if not draft.key:
        return draft.key_fault
    return Words(
        f'the key "{draft.key}" does not have one part for each of the {count} blanks',
        f"答案「{draft.key}」無法對應到 {count} 個空格",
    )
