"""Drafts to items: the type, the key and the flags, or the reason why not."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.documents import limits
from pipeline.documents.lines import PICTURE
from pipeline.errors import InputError
from pipeline.exams.draft import FILL_IN, Draft, Kind
from pipeline.exams.exam import Problem, ProblemKind
from pipeline.exams.figures import needs_figure
from pipeline.exams.keys import notation
from pipeline.records import LETTERS, Flag, Item, Key, Question, QuestionType

_ASKS = re.compile(r"[？?](?![」』”])|何者|哪[一個个項项些]|下列")
_LOST_OPTIONS = re.compile(r"[？?]\s*[(（][^()（）]{4,}[)）]。?$")
_BLANK = re.compile(r"[(（]\s*[)）]|_{2,}|＿{2,}")
_CONCLUSION = re.compile(f"(?:故|所以|因此|本[題题])(?:答案)?[選选][：:]? ?({notation.CHOICES})")
_CHOICE_KINDS = (Kind.SINGLE, Kind.MULTIPLE)
_SHOWN_PICTURE = "[圖]"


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
    raise InputError(
        f"{path}, {numeric[0].place}: the answer {numeric[0].key} may count the options from 0 "
        "or from 1, and the other answers do not tell; give --first-index 0 or --first-index 1."
    )


def finish(draft: Draft, first_index: int | None) -> tuple[Item | None, Problem | None]:
    """An item whose key alone is at fault comes with its problem."""
    draft = _as_statement(draft)
    if problem := _obstacle(draft):
        return None, problem
    key, problem = _key(draft, first_index), None
    if key is None and draft.key:
        wanted = f"the {len(draft.options)} options" if draft.options else "true and false"
        reason = f"the key {_short(draft.key)} is outside {wanted}"
        problem = Problem(ProblemKind.KEY, draft.place, reason)
    if not draft.options:
        kind = QuestionType.TRUE_FALSE
    elif draft.kind is Kind.MULTIPLE or (key and min(map(len, key.accepted), default=0) > 1):
        kind = QuestionType.MULTIPLE
    else:
        kind = QuestionType.SINGLE
    flags = draft.flags
    if flags is None:
        shown = "\n".join((draft.passage, draft.stem))
        pictured = needs_figure(shown) or any(PICTURE in option for option in draft.options)
        flags = (Flag.NEEDS_FIGURE,) if pictured else ()
    options = tuple(map(_shown, draft.options))
    question = Question(
        draft.id, _shown(draft.stem), options, kind, _shown(draft.passage), draft.negated, flags
    )
    return Item(question, key, draft.lesson, draft.evidence, _shown(draft.explanation)), problem


def _as_statement(draft: Draft) -> Draft:
    """Undo options that are only true and false, or only a list inside a statement."""
    if not draft.options:
        return draft
    marked = notation.truth_of(draft.key) and not notation.choices_of(draft.key, draft.options, 1)
    if draft.unsplit and (marked or draft.kind is Kind.TRUE_FALSE):
        if not all(map(notation.truth_of, draft.options)):
            return replace(draft, stem=draft.unsplit, options=(), fault="")
    elif draft.kind is not Kind.TRUE_FALSE:
        return draft
    if not all(map(notation.truth_of, draft.options)):
        return draft
    chosen = notation.choices_of(draft.key, draft.options, draft.first_index)
    key = draft.options[LETTERS.index(chosen[0][0])] if chosen else draft.key
    return replace(draft, options=(), key=key)


def _obstacle(draft: Draft) -> Problem | None:
    def unread(reason: str) -> Problem:
        return Problem(ProblemKind.UNREAD, draft.place, reason + _excerpt(draft))

    length = len(draft.stem) + len(draft.passage) + sum(map(len, draft.options))
    if length > limits.QUESTION_CHARACTERS:
        return unread(f"{length:,} characters, and the limit is {limits.QUESTION_CHARACTERS:,}")
    if _is_written(draft):
        reason = "a written, fill-in or matching question" + _excerpt(draft)
        return Problem(ProblemKind.UNSUPPORTED, draft.place, reason)
    if draft.fault:
        return unread(draft.fault)
    if not (draft.stem.strip() or draft.passage.strip()):
        return unread("the question has no text")
    if not draft.options:
        return None if _is_statement(draft) else unread("no options were found")
    if not 2 <= len(draft.options) <= len(LETTERS):
        return unread(f"a question needs 2 to {len(LETTERS)} options, not {len(draft.options)}")
    for letter, option in zip(LETTERS, draft.options, strict=False):
        if not option.strip():
            return unread(f"option {letter} is empty")
    return None


def _is_written(draft: Draft) -> bool:
    if draft.kind is Kind.WRITTEN or draft.key in notation.WRITTEN_MARKS:
        return True
    filled_in = draft.kind is Kind.MIXED or (draft.part and FILL_IN.search(draft.passage[-60:]))
    if filled_in and not (draft.options or draft.fault or notation.truth_of(draft.key)):
        return True
    chosen = draft.slot or bool(
        re.fullmatch(notation.VALUE, draft.key) or notation.numbers_in(draft.key)
    )
    if chosen or draft.kind in (*_CHOICE_KINDS, Kind.TRUE_FALSE):
        return False
    if draft.options:
        # Numbered parts of a written question look just like numbered options.
        parts = draft.kind is Kind.MIXED or all(map(_ASKS.search, draft.options))
        return bool(draft.unsplit) and parts
    return not (draft.fault or _is_statement(draft) or _LOST_OPTIONS.search(draft.stem))


def _is_statement(draft: Draft) -> bool:
    if notation.truth_of(draft.key):
        return True
    if _LOST_OPTIONS.search(draft.stem) or draft.kind in _CHOICE_KINDS:
        return False
    if draft.kind is Kind.TRUE_FALSE:
        return True
    open_key = not draft.key or notation.is_void(draft.key)
    return draft.slot and open_key and not (_ASKS.search(draft.stem) or _BLANK.search(draft.stem))


def _key(draft: Draft, first_index: int | None) -> Key | None:
    if draft.first_index is not None:
        first_index = draft.first_index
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
    return text.replace(PICTURE, _SHOWN_PICTURE)


def _excerpt(draft: Draft) -> str:
    return f": {_short(draft.stem)}" if draft.stem.strip() else ""


def _short(text: str) -> str:
    text = " ".join(_shown(text[:100]).split())
    return f'"{text}"' if len(text) <= 20 else f'"{text[:20]}…"'
