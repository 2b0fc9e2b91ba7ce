"""Features of a span as a whole: whether it looks like a term, and of the kind that is asked."""

from __future__ import annotations

import re

from pipeline.evidence.blanks.setting import JOINS, Row, Setting
from pipeline.evidence.blanks.spans import NUMBER

_NAMING = re.compile("(?:[称叫名][之为作做]*|是)$")
_DEFINING = re.compile("[」”]?(?:[:;\\-—–─]|,?(?:是指|就是|指|是|又[称叫名]))")
_LINK = re.compile("(?:就?是|称之?[为作做]|叫做?|为|有|了|到|在|于)+$")
_QUOTES = ("「」", "“”", "『』", "《》")


def describe(setting: Setting, start: int, end: int) -> Row:
    span, stem = setting.text[start:end], setting.cloze.text
    words = dict.fromkeys(setting.words[start:end])
    names = (*_form(setting, start, end), *_kind(setting, start, end), *_term(setting, start, end))
    return dict.fromkeys(names, 1.0) | {
        "asked_characters": sum(one in stem for one in span) / len(span),
        "asked_pairs": sum(setting.paired[start:end]) / len(span),
        "asked_words": sum(len(word.text) > 1 and word.text in stem for word in words),
    }


def _form(setting: Setting, start: int, end: int) -> list[str]:
    text, stem = setting.text, setting.cloze.text
    span, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    words = list(dict.fromkeys(setting.words[start:end]))
    count = setting.evidence.count(span)
    # A span that is always found inside the same longer one is a fragment of it.
    longer = [setting.evidence.count(one) for one in (before + span, span + after) if one.isalnum()]
    opens = not before.isalnum() or before in (*JOINS, "的")
    return [
        f"text={span}",
        f"length={min(len(span), 9)}",
        f"shape={' '.join(word.tag[0] for word in words[:4])}",
        f"closed={not before.isalnum()} {not after.isalnum()}",
        f"count={min(count, 4)} {max(longer, default=0) >= count}",
        f"asked_ends={span[:2] in stem} {span[-2:] in stem} {opens}",
        *(f"holds={word.text}" for word in words[1:-1] if len(word.text) == 1),
        *["quoted"] * (before + after in _QUOTES),
    ]


def _kind(setting: Setting, start: int, end: int) -> list[str]:
    """最长的河是 expects a span that ends in 溪, and （　）公里 a number."""
    text, cloze = setting.text, setting.cloze
    head, last = _LINK.sub("", cloze.left[-8:])[-1:], text[end - 1]
    is_number = bool(NUMBER.fullmatch(text[start:end]))
    siblings = _siblings(text[:start], text[end:]) & _siblings(cloze.left, cloze.right)
    return [
        f"head={head} {last}",
        f"head_tag={head} {setting.words[end - 1].tag}",
        f"echo={last == head} {last in cloze.text}",
        f"number={is_number} {cloze.right[:1]}",
        f"number_unit={is_number} {text[end : end + 1] == cloze.right[:1]}",
        f"number_lead={is_number} {cloze.left[-1:]}",
        f"sibling={bool(siblings)}",
    ]


def _term(setting: Setting, start: int, end: int) -> list[str]:
    """Whether the span is a known term, or one that the sentence defines or names."""
    text, cloze = setting.text, setting.cloze
    grade, before = setting.terms.get(text[start:end], 0), text[start - 1 : start]
    asks_name = bool(_NAMING.search(cloze.left[-8:]) or _DEFINING.match(cloze.right))
    is_named = bool(_NAMING.search(text, max(0, start - 4), start - (before == "「")))
    return [
        f"term={grade} {min(end - start, 5)}",
        f"term_asked={bool(grade)} {any(setting.paired[start:end])}",
        f"term_inside={bool(grade)} {_is_inside_term(setting, start, end)}",
        f"defined={not before.isalnum()} {bool(_DEFINING.match(text, end))} {asks_name}",
        f"named={is_named} {asks_name}",
    ]


def _is_inside_term(setting: Setting, start: int, end: int) -> bool:
    """Whether a longer term holds the span, and the stem does not supply the rest of it."""
    text, cloze = setting.text, setting.cloze
    return any(
        text[start - left : end + right] in setting.terms
        for left in range(min(start, 2) + 1)
        if not (left and cloze.left.endswith(text[start - left : start]))
        for right in range(not left, min(len(text) - end, 3) + 1)
        if not (right and cloze.right.startswith(text[end : end + right]))
    )


def _siblings(before: str, after: str) -> set[str]:
    """The pairs of characters just beyond a 、 or a 和 on either side of a gap."""
    sides = (before[-5:-1] * before.endswith(JOINS), after[1:5] * after.startswith(JOINS))
    return {pair for side in sides for pair in map(str.__add__, side, side[1:])}
