"""Drafts to items: the type, the key and the flags, or the reason why not."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.documents.lines import PICTURE
from pipeline.documents.places import at
from pipeline.errors import InputError
from pipeline.exams.blanks import accepted_texts
from pipeline.exams.draft import SHOWN_PICTURE, Draft, Kind, quoted
from pipeline.exams.exam import Problem, ProblemKind
from pipeline.exams.figures import needs_figure
from pipeline.exams.keys import notation
from pipeline.exams.obstacles import obstacle
from pipeline.records import LETTERS, Flag, Item, Key, Question, QuestionType
from pipeline.sequences import spooled
from pipeline.words import NOTHING, Words

_CONCLUSION = re.compile(f"(?:故|所以|因此|本[題题])(?:答案)?[選选][：:]? ?({notation.CHOICES})")


def first_index_of(path: Path, drafts: Sequence[Draft]) -> int | None:
    """What numeric keys count from, judged by the whole file; None if they are options' texts."""
    numeric = spooled(
        d for d in drafts if d.options and d.first_index is None and notation.numbers_in(d.key)
    )
    if all(draft.key.strip() in draft.options for draft in numeric):
        return None
    used = {(n, len(draft.options)) for draft in numeric for n in notation.numbers_in(draft.key)}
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
    if problem := obstacle(draft):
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
        draft.labels if len(draft.labels) == len(draft.options) else (),
    )
    explanation = _shown(draft.explanation)
    item = Item(
        question, key, draft.lesson, draft.evidence, explanation, draft.own_fields, draft.row
    )
    return item, Problem(ProblemKind.KEY, draft.place, fault, (draft.id,)) if fault else None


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
