"""Taking a question's slot, with any key in it, and its tags out of its text."""

from __future__ import annotations

import re
from dataclasses import replace

from pipeline.exams.blanks import has_blank
from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.figures import needs_figure
from pipeline.exams.keys import notation
from pipeline.exams.paper import tags
from pipeline.exams.paper.markers import SLOT, slot_content
from pipeline.exams.paper.options import LABELS, Run, find_options

_ABOUT = f"{tags.MARKS}|{tags.TYPE}|{tags.SOURCE}"
_LEADING = re.compile(f"\\s*+(?:(?P<slot>{SLOT})|{_ABOUT}|[題题][目幹干][：:])")
_TRAILING = re.compile(f"(?:(?P<slot>{SLOT})。?|{_ABOUT})\\s*+\\Z")
ABOUT_AT_END = re.compile(f"(?:{tags.MARKS}|{tags.SOURCE})(?=\\s{{0,9}}$)", re.MULTILINE)
_OPENS_NO_SENTENCE = re.compile(r"\s*(?:是(?![否非])|[的、，]|又[稱称])")
_FILLED_BLANK = re.compile(
    f"[(（](?P<pad>[ \\u3000]*+)(?P<key>{notation.LETTER}(?:[、, ]?{notation.LETTER}){{0,7}})"
    "[ \\u3000]*+[)）]"
)
_NAMED_THING = re.compile("[處处地點点區区國国線线城段項项]")
_GLOSSED = re.compile(r"(?:[元年電电\dA-Za-z]|元[前後后])\Z")
_NOT_BEFORE_A_SLOT = re.compile("[圖图表和與与及或、同]|[(（]\\w[)）]")
_TAIL = 60


def peel_start(draft: Draft, text: str) -> tuple[Draft, str]:
    """Take off the slot, the marks and the type that may open a question."""
    while found := _LEADING.match(text):
        if found["slot"] and (
            draft.slot
            or draft.kind is Kind.FILL_IN
            or _is_content(found["slot"].strip(), text[found.end() :])
        ):
            break
        draft, text = _noted(draft, found), text[found.end() :]
    return draft, text


def _is_content(slot: str, after: str) -> bool:
    """A blank to fill in, or the first label of a question that has no stem of its own."""
    label = slot[1:-1]
    if slot[0] in "_＿":
        return not slot_content(slot)
    if not slot_content(slot):
        return bool(_OPENS_NO_SENTENCE.match(after)) and not find_options(after)
    if label not in LABELS or LABELS[label][1]:
        return False
    second = after.find(slot.replace(label, chr(ord(label) + 1)))
    return second >= 0 and slot not in after[:second]


def peel_end(draft: Draft, text: str, *, statement: bool) -> tuple[Draft, str]:
    while found := _TRAILING.search(text, max(0, len(text.rstrip()) - _TAIL)):
        before = text[: found.start()].rstrip()
        if slot := found["slot"]:
            content = slot_content(slot)
            ended = (
                before.endswith(("。", "？", "?", ".", "！", "：")) or len(slot) > len(content) + 2
            )
            if slot[0] in "_＿" or not before or (content and draft.key):
                break
            if content and not ended and (content.isdecimal() or _is_reference(before)):
                break
            # 最長的河是（　）。 is a blank to fill in, where no options follow.
            blank = not content and not before.endswith(("。", ".", "！", "？", "?"))
            if statement and blank and draft.kind is not Kind.TRUE_FALSE:
                break
        draft, text = _noted(draft, found), before
    return draft, text


def _is_reference(before: str) -> bool:
    return any(
        match.end() == len(before[-3:]) for match in _NOT_BEFORE_A_SLOT.finditer(before[-3:])
    )


def _noted(draft: Draft, found: re.Match[str]) -> Draft:
    if found["slot"]:
        return replace(draft, slot=True, key=draft.key or slot_content(found["slot"]))
    if found["tag"] and (kind := kind_of(found["tag"])) is not Kind.GROUP:
        return replace(draft, kind=kind)
    return draft


def peel_middle(draft: Draft, stem: str, run: Run) -> tuple[Draft, str]:
    """Letters in a slot within the sentence, as in 沿海的（AC）等省."""
    filled = list(_FILLED_BLANK.finditer(stem))
    roomy = all(each["pad"] for each in filled) and not (filled[1:] and needs_figure(stem))
    alone = len(filled) == 1 and not draft.slot and _is_a_key(filled[0], run)
    if draft.key or not filled or not (roomy or alone):
        return draft, stem
    key = "".join(each["key"] for each in filled)
    return replace(draft, key=key), _FILLED_BLANK.sub("（ ）", stem)


def _is_a_key(filled: re.Match[str], run: Run) -> bool:
    """In 其中（A）處 and 西元前（BC） the letters are content."""
    stem = filled.string
    ranks = [LABELS[letter][1] for letter in filled["key"] if letter in LABELS]
    in_order = ranks == sorted(set(ranks)) and ranks[-1] < len(run.labels)
    before, after = stem[: filled.start()], stem[filled.end() :]
    names = _is_reference(before) or _NAMED_THING.match(after) or _GLOSSED.search(before[-3:])
    return in_order and run.lettered and not (names or has_blank(stem) or needs_figure(stem))
