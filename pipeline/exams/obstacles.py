"""Why a draft cannot become a question: it is of a written kind, or a part of it is lost."""

from __future__ import annotations

import re

from pipeline.documents import limits
from pipeline.exams.blanks import BLANK, MOST_BLANKS, has_blank
from pipeline.exams.draft import WRITE_IN, Draft, Kind, quoted
from pipeline.exams.exam import Problem, ProblemKind, labelled
from pipeline.exams.keys import notation
from pipeline.exams.paper.options import are_parts
from pipeline.records import LETTERS
from pipeline.words import NOTHING, Words

_ASKS = re.compile(r"[？?](?![」』”])|何者|哪[一個个項项些]|下列")
_LOST_OPTIONS = re.compile(r"[？?]\s*[(（][^()（）]{4,}[)）]。?$")
_CHOICE_KINDS = (Kind.SINGLE, Kind.MULTIPLE)
_WRITTEN = {
    Kind.WRITTEN: Words("a written question", "非選擇題"),
    Kind.FILL_IN: Words("a fill-in question with no blank", "沒有空格的填充題"),
    Kind.MATCHING: Words("a matching question with no list to choose from", "沒有選項清單的配合題"),
}


def obstacle(draft: Draft) -> Problem | None:
    length = len(draft.stem) + len(draft.passage) + sum(map(len, draft.options))
    kind, limit = ProblemKind.UNREAD, limits.QUESTION_CHARACTERS
    if length > limit:
        reason = Words(
            f"{length:,} characters, and the limit is {limit:,}",
            f"共 {length:,} 個字，超過上限 {limit:,} 個字",
        )
    elif _is_written(draft):
        kind, reason = ProblemKind.UNSUPPORTED, _WRITTEN.get(draft.kind, _WRITTEN[Kind.WRITTEN])
    else:
        reason = draft.fault or _lack(draft)
    excerpt = quoted(draft.stem) if draft.stem.strip() else NOTHING
    return Problem(kind, draft.place, labelled(reason, excerpt), (draft.id,)) if reason else None


def _lack(draft: Draft) -> Words:
    count, most = len(draft.options), len(LETTERS)
    if not (draft.stem.strip() or draft.passage.strip()):
        return Words("the question has no text", "題目沒有文字")
    if not count and draft.kind is Kind.FILL_IN:
        too_many = Words(f"more than {MOST_BLANKS} blanks", f"空格超過 {MOST_BLANKS} 個")
        return too_many if draft.stem.count(BLANK) > MOST_BLANKS else NOTHING
    if not count:
        return NOTHING if _is_statement(draft) else Words("no options were found", "找不到選項")
    if not 2 <= count <= most:
        return Words(
            f"a question needs 2 to {most} options, not {count}",
            f"一題需要 2 到 {most} 個選項，這題有 {count} 個",
        )
    for letter, option in zip(LETTERS, draft.options, strict=False):
        if not option.strip():
            return Words(f"option {letter} is empty", f"選項 {letter} 是空的")
    return NOTHING


def _is_written(draft: Draft) -> bool:
    if draft.kind is Kind.WRITTEN or draft.key in notation.WRITTEN_MARKS:
        return True
    if draft.kind is Kind.FILL_IN:
        return not (draft.options or draft.fault or has_blank(draft.stem))
    if draft.kind is Kind.MATCHING:
        return not draft.options or bool(draft.unsplit and not draft.slot)
    filled_in = draft.kind is Kind.MIXED or (draft.part and WRITE_IN.search(draft.passage[-60:]))
    if filled_in and not (draft.options or draft.fault or notation.truth_of(draft.key)):
        return True
    if (
        draft.unsplit
        and not draft.slot
        and draft.kind not in _CHOICE_KINDS
        and are_parts(draft.options)
    ):
        return not notation.truth_of(draft.key) and draft.kind is not Kind.TRUE_FALSE
    chosen = draft.slot or bool(
        re.fullmatch(notation.VALUE, draft.key) or notation.numbers_in(draft.key)
    )
    if chosen or draft.kind in (*_CHOICE_KINDS, Kind.TRUE_FALSE):
        return False
    if draft.options:
        return bool(draft.unsplit) and draft.kind is Kind.MIXED
    return not (draft.fault or _is_statement(draft) or _LOST_OPTIONS.search(draft.stem))


def _is_statement(draft: Draft) -> bool:
    if notation.truth_of(draft.key):
        return True
    if _LOST_OPTIONS.search(draft.stem) or draft.kind in _CHOICE_KINDS:
        return False
    if draft.kind is Kind.TRUE_FALSE:
        return True
    open_key = not draft.key or notation.is_void(draft.key)
    return draft.slot and open_key and not (_ASKS.search(draft.stem) or has_blank(draft.stem))
