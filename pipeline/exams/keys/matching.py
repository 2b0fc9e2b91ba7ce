"""Giving listed keys to their questions, or none at all where the list is not this paper's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from pipeline.exams.blanks import is_fill_in
from pipeline.exams.draft import Draft, Kind, quoted
from pipeline.exams.exam import Problem, ProblemKind, labelled
from pipeline.exams.keys import notation
from pipeline.exams.keys.choosing import MisfitError, own_entries
from pipeline.exams.keys.entries import Entry
from pipeline.exams.keys.pairing import Pairing, can_answer, is_closed, pair, runs_of, series_of
from pipeline.words import Words

_ASKS_FOR_ONE = re.compile("哪一|何者最")
_ALLOWS_SEVERAL = re.compile("[多複复重][選选]|多[項项]|不定[項项]|哪些|哪[幾几兩两]|[應应][選选]")
_NONE_TAKEN = Words("no keys were taken from this list", "沒有採用這份答案")
_NO_ENTRY = Words("the key list has no entry for it", "答案表裡沒有這一題")
_KEYS_TO_A_SLIP = 10


def apply_keys(
    drafts: Sequence[Draft],
    entries: Sequence[Entry],
    titles: Mapping[int, str],
    about: Sequence[str] = (),
) -> tuple[list[Draft], list[Problem]]:
    """`about` is whatever may say which paper this is, surest first: its cover, its file's name."""
    try:
        in_step = len(runs_of(entries, drafts)) == len(series_of(drafts))
        entries = own_entries(entries, about, list(titles.values()), in_step=in_step)
        pairing = pair(drafts, entries, titles)
        _check_each(drafts, pairing, titles)
        if not entries[0].beside:
            _check_count(drafts, entries, pairing, " ".join((*about, *titles.values())))
    except MisfitError as misfit:
        reason = labelled(_NONE_TAKEN, misfit.cause)
        return list(drafts), [Problem(ProblemKind.KEY, misfit.place, reason)]
    keyed = [_keyed(draft, pairing.given.get(index)) for index, draft in enumerate(drafts)]
    listed = {drafts[index].section for index in pairing.given}
    problems = [
        Problem(ProblemKind.KEY, draft.place, _NO_ENTRY, (draft.id,))
        for draft in keyed
        if not draft.key
        and draft.section in listed
        and (is_closed(draft) or draft.kind is Kind.FILL_IN)
    ]
    return keyed, problems + [_spare(entry) for entry in pairing.spare]


def _keyed(draft: Draft, entry: Entry | None) -> Draft:
    if entry is None or not entry.key:
        return draft
    if draft.key and notation.differ(draft.key, entry.key):
        fault = Words(
            f"the paper says {draft.key} and the key list {entry.key}, which is used",
            f"試卷上的答案是 {draft.key}，答案表是 {entry.key}；採用答案表",
        )
        draft = replace(draft, key_fault=fault)
    kind = Kind.FILL_IN if entry.worded and is_fill_in(draft) else draft.kind
    explanation = draft.explanation or entry.explanation
    return replace(
        draft, key=entry.key, kind=kind, accepted=None, first_index=1, explanation=explanation
    )


def _check_each(drafts: Sequence[Draft], pairing: Pairing, titles: Mapping[int, str]) -> None:
    """One key that its question cannot have is a slip of the pen; more are another paper's."""
    impossible = []
    for index, entry in pairing.given.items():
        draft = drafts[index]
        if not is_closed(draft):
            continue
        if entry.fault:
            raise MisfitError(entry.place, entry.fault)
        answers = notation.choices_of(entry.key, draft.options, 1)
        if answers and min(map(len, answers)) > 1 and _is_single(draft, titles):
            cause = Words(
                f"it gives {answers[0]} for question {draft.id}, which is single choice",
                f"第 {draft.id} 題是單選題，答案卻是 {answers[0]}",
            )
            raise MisfitError(entry.place, cause)
        if entry.is_mark and not can_answer(entry.key, draft):
            impossible.append((entry, draft))
    if len(impossible) > max(1, len(pairing.given) // _KEYS_TO_A_SLIP):
        (entry, draft), count = impossible[0], len(impossible)
        cause = Words(
            f"{count} keys cannot answer their questions, such as {entry.key} for {draft.id}",
            f"有 {count} 個答案與題目對不上，例如第 {draft.id} 題的 {entry.key}",
        )
        raise MisfitError(entry.place, cause)


def _is_single(draft: Draft, titles: Mapping[int, str]) -> bool:
    if _ALLOWS_SEVERAL.search(f"{titles.get(draft.section, '')} {draft.stem}"):
        return False
    return draft.kind is Kind.SINGLE or (
        draft.kind is not Kind.MULTIPLE and bool(_ASKS_FOR_ONE.search(draft.stem))
    )


def _check_count(
    drafts: Sequence[Draft], entries: Sequence[Entry], pairing: Pairing, declared: str
) -> None:
    spare = pairing.spare
    # The paper's last questions may be what is lost, if it declares as many as the keys.
    if spare and re.search(f"(?<!\\d){spare[-1].number} ?[題题]", declared):
        spare = [entry for entry in spare if entry.number <= (drafts[-1].number or 0)]
    if pairing.given and not (spare or _stops_short(drafts, entries, pairing)):
        return
    keys = sum(bool(entry.key) and entry.key not in notation.WRITTEN_MARKS for entry in entries)
    worded = any(entry.worded for entry in entries)
    questions = sum(worded or is_closed(draft) for draft in drafts)
    cause = Words(
        f"its count of keys is {keys}, and the paper has {questions} questions that take one",
        f"答案有 {keys} 個，試卷上需要答案的題目有 {questions} 題",
    )
    if spare and len(spare) >= len(pairing.given) and spare[0].number == entries[0].number:
        cause = Words(
            "it holds more than one list, and their headings do not tell which is this paper's",
            "裡面不只一份答案，從標題也看不出哪一份屬於這份試卷",
        )
    elif keys == questions:
        cause = Words(
            "its numbers and sections are not those of the paper", "答案的題號或大題與試卷不符"
        )
    raise MisfitError(entries[0].place, cause)


def _stops_short(drafts: Sequence[Draft], entries: Sequence[Entry], pairing: Pairing) -> bool:
    """A list may leave out a whole section, if its headings or its marks show which one."""
    closed = [(index, draft) for index, draft in enumerate(drafts) if is_closed(draft)]
    answered = {bool(draft.options) for index, draft in closed if index in pairing.given}
    headed = all(entry.section for entry in entries)
    for _, members in groupby(closed, lambda each: each[1].section):
        indexes = [index for index, _ in members]
        last = drafts[indexes[-1]]
        if indexes[-1] in pairing.given or last.key:
            continue
        begun = any(index in pairing.given for index in indexes)
        if begun or (not headed and bool(last.options) in answered):
            return True
    return False


def _spare(entry: Entry) -> Problem:
    key = quoted(entry.key)
    reason = Words(
        f"the key {key} for number {entry.number} fits no question",
        f"第 {entry.number} 題的答案{key.chinese}找不到對應的題目",
    )
    return Problem(ProblemKind.KEY, entry.place, reason)
