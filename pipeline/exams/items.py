"""Drafts to items: the type, the key and the flags, or the reason why not."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.documents import limits
from pipeline.documents.lines import PICTURE
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.exams.blanks import BLANK, MOST_BLANKS, accepted_texts, has_blank
from pipeline.exams.draft import SHOWN_PICTURE, WRITE_IN, Draft, Kind, quoted
from pipeline.exams.exam import Problem, ProblemKind, labelled
from pipeline.exams.figures import needs_figure
from pipeline.exams.keys import notation
from pipeline.exams.paper.options import are_parts
from pipeline.records import LETTERS, Flag, Item, Key, Question, QuestionType
from pipeline.words import NOTHING, Words

_ASKS = re.compile(r"[？?](?![」』”])|何者|哪[一個个項项些]|下列")
_LOST_OPTIONS = re.compile(r"[？?]\s*[(（][^()（）]{4,}[)）]。?$")
_CONCLUSION = re.compile(f"(?:故|所以|因此|本[題题])(?:答案)?[選选][：:]? ?({notation.CHOICES})")
_CHOICE_KINDS = (Kind.SINGLE, Kind.MULTIPLE)
_WRITTEN = {
    Kind.WRITTEN: Words("a written question", "非選擇題"),
    Kind.FILL_IN: Words("a fill-in question with no blank", "沒有空格的填充題"),
    Kind.MATCHING: Words("a matching question with no list to choose from", "沒有選項清單的配合題"),
}


def first_index_of(path: Path, drafts: Sequence[Draft]) -> int | None:
    """What numeric keys count from, judged by the whole file; None if they are options' texts."""
    numeric = [
        d for d in drafts if d.options and d.first_index is None and notation.numbers_in(d.key)
    ]
    if all(draft.key.strip() in draft.options for draft in numeric):
        return None
    used = [(n, len(draft.options)) for draft in numeric for n in notation.numbers_in(draft.key)]
    zero, last = any(n == 0 for n, _ in used), any(n == count for n, count in used)
    if zero != last:
        return 0 if zero else 1
    if all(n > count for n, count in used):
        return None
    key = numeric[0].key
    raise InputError(
        Words(
            f"The answer {key} may count the options from 0 or from 1, "
            "and the other answers do not tell.",
            f"答案 {key} 的選項編號可能從 0 起算，也可能從 1 起算，從其他答案也看不出來。",
        ),
        at(path, numeric[0].place),
        Words(
            "Say which number the first option has.", "請指定第一個選項的編號。", ("first_index",)
        ),
    )


def finish(draft: Draft, first_index: int | None) -> tuple[Item | None, Problem | None]:
    """An item whose key alone is at fault comes with its problem."""
    draft = _as_statement(draft)
    if problem := _obstacle(draft):
        return None, problem
    key = _key(draft, first_index)
    fault = draft.key_fault or (_outside(draft) if key is None and draft.key else NOTHING)
    question = Question(
        draft.id,
        _shown(draft.stem),
        tuple(map(_shown, draft.options)),
        _type(draft, key),
        _shown(draft.passage),
        draft.negated,
        _flags(draft),
        draft.figures,
    )
    explanation = _shown(draft.explanation)
    item = Item(
        question, key, draft.lesson, draft.evidence, explanation, draft.own_fields, draft.row
    )
    return item, Problem(ProblemKind.KEY, draft.place, fault) if fault else None


def _type(draft: Draft, key: Key | None) -> QuestionType:
    if not draft.options:
        return QuestionType.FILL_IN if draft.kind is Kind.FILL_IN else QuestionType.TRUE_FALSE
    several = key and min(map(len, key.accepted), default=0) > 1
    return QuestionType.MULTIPLE if draft.kind is Kind.MULTIPLE or several else QuestionType.SINGLE


def _flags(draft: Draft) -> tuple[Flag, ...]:
    if draft.flags is not None:
        return draft.flags
    pictured = draft.figures or any(PICTURE in option for option in draft.options)
    named = needs_figure(f"{draft.passage}\n{draft.stem}")
    return (Flag.NEEDS_FIGURE,) if pictured or named else ()


def _outside(draft: Draft) -> Words:
    key, count = quoted(draft.key), len(draft.options)
    if count:
        return Words(
            f"the key {key} is outside the {count} options",
            f"答案{key.chinese}不在 {count} 個選項之中",
        )
    return Words(f"the key {key} is outside true and false", f"答案{key.chinese}不是「對」或「錯」")


def _as_statement(draft: Draft) -> Draft:
    """Undo options that are only true and false, or only a list inside a statement."""
    if not draft.options:
        return draft
    marked = notation.truth_of(draft.key) and not notation.choices_of(draft.key, draft.options, 1)
    if draft.unsplit and (marked or draft.kind is Kind.TRUE_FALSE):
        if not all(map(notation.truth_of, draft.options)):
            return replace(draft, stem=draft.unsplit, options=(), fault=NOTHING)
    elif draft.kind is not Kind.TRUE_FALSE:
        return draft
    if not all(map(notation.truth_of, draft.options)):
        return draft
    chosen = notation.choices_of(draft.key, draft.options, draft.first_index)
    key = draft.options[LETTERS.index(chosen[0][0])] if chosen else draft.key
    return replace(draft, options=(), key=key)


def _obstacle(draft: Draft) -> Problem | None:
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
    return Problem(kind, draft.place, labelled(reason, excerpt)) if reason else None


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


def _key(draft: Draft, first_index: int | None) -> Key | None:
    if draft.first_index is not None:
        first_index = draft.first_index
    if draft.kind is Kind.FILL_IN and not draft.options:
        if draft.accepted is not None or notation.is_void(draft.key):
            return Key(draft.accepted or ())
        return Key(texts) if (texts := accepted_texts(draft.key)) else None
    if draft.accepted is not None:
        answers = [_answers(each, draft, first_index) for each in draft.accepted]
        return Key(tuple(answer[0] for answer in answers)) if all(answers) else None
    accepted = _answers(draft.key, draft, first_index) if draft.key else ()
    if not accepted and notation.is_void(draft.key):
        return Key(())
    if not draft.key and draft.flags is None and (said := _CONCLUSION.findall(draft.explanation)):
        accepted = _answers(said[-1], draft, 1)
    return Key(accepted) if accepted else None


def _answers(key: str, draft: Draft, first_index: int | None) -> tuple[str, ...]:
    if draft.options:
        return notation.choices_of(key, draft.options, first_index)
    return tuple(notation.truth_of(key) or "")


def _shown(text: str) -> str:
    return text.replace(PICTURE, SHOWN_PICTURE)
