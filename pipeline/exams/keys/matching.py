"""Giving listed keys to their questions, where numbers may start again in each section."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.exam import Problem, ProblemKind
from pipeline.exams.keys import notation
from pipeline.exams.keys.lists import Entry
from pipeline.exams.paper.answers import keys_of_parts
from pipeline.exams.paper.sections import ordinal_of

_Series = dict[int, list[int]]
"""For each number in one run of numbering, the indexes of its drafts: several if it has parts."""
_MOST_SKIPPED = 10


def apply_keys(
    drafts: Sequence[Draft],
    entries: Sequence[Entry],
    titles: Mapping[int, str],
    about: Sequence[str] = (),
) -> tuple[list[Draft], list[Problem]]:
    keyed, problems = list(drafts), []
    series = _series(drafts, entries)
    taken: set[int] = set()
    at = 0
    for entry in entries:
        for candidate in range(at, min(at + _MOST_SKIPPED, len(series))):
            indexes = series[candidate].get(entry.number, [])
            free = [index for index in indexes if index not in taken]
            if free and (len(series) == 1 or _suits(entry, drafts[free[0]], titles)):
                at = candidate
                break
        else:
            # A quick list of keys is often followed by the same keys with explanations.
            again = [
                i for run in series[: at + 1][-_MOST_SKIPPED:] for i in run.get(entry.number, [])
            ]
            free = [index for index in again if keyed[index].key == entry.key][:1]
            if not free and entry.key not in notation.WRITTEN_MARKS:
                reason = f"the key {entry.key} for number {entry.number} fits no question"
                problems.append(Problem(ProblemKind.KEY, entry.place, reason))
        parts = keys_of_parts(entry.key)
        for index in free if parts else free[:1]:
            draft = keyed[index]
            key = parts.get(draft.part or 0, "") if parts else entry.key
            if draft.key and notation.differ(draft.key, key):
                reason = f"the paper says {draft.key} and the key list {key}, which is used"
                problems.append(Problem(ProblemKind.KEY, draft.place, reason))
            keyed[index] = replace(
                draft,
                key=key,
                accepted=None,
                first_index=1,
                explanation=draft.explanation or entry.explanation,
            )
            taken.add(index)
    listed = {drafts[index].section for index in taken}
    problems += (
        Problem(ProblemKind.KEY, draft.place, "the key list has no entry for it")
        for draft in keyed
        if not draft.key
        and draft.section in listed
        and draft.kind is not Kind.WRITTEN
        and not (draft.kind is Kind.MIXED and draft.unsplit)
        and (draft.options or draft.slot or draft.kind is Kind.TRUE_FALSE)
    )
    return keyed, problems


def _series(drafts: Sequence[Draft], entries: Sequence[Entry]) -> list[_Series]:
    series: list[_Series] = [{}]
    for index, draft in enumerate(drafts):
        number = draft.number or index + 1
        continues = draft.part is not None and index > 0 and drafts[index - 1].number == number
        if number in series[-1] and not continues:
            series.append({})
        series[-1].setdefault(number, []).append(index)
    listed = [entry.number for entry in entries]
    highest = max((number for run in series for number in run), default=0)
    if len(series) > 1 and len(set(listed)) == len(listed) and max(listed, default=0) > highest:
        # The paper starts again in each section, and the key counts straight through.
        return [dict(enumerate((each for run in series for each in run.values()), 1))]
    return series


def _suits(entry: Entry, draft: Draft, titles: Mapping[int, str]) -> bool:
    ordinals = {ordinal_of(entry.section), ordinal_of(titles.get(draft.section, ""))}
    kinds = {kind_of(entry.section), draft.kind}
    if len(ordinals) == 2 and "" not in ordinals and (len(kinds) == 2 or Kind.UNKNOWN in kinds):
        return False
    if (
        entry.key in notation.WRITTEN_MARKS
        or notation.is_void(entry.key)
        or keys_of_parts(entry.key)
    ):
        return True
    if draft.kind is Kind.WRITTEN:
        return False
    statement = draft.kind is Kind.TRUE_FALSE or not (draft.options or draft.kind is Kind.SINGLE)
    if notation.truth_of(entry.key):
        return statement or bool(draft.unsplit) or len(draft.options) > 5
    return not statement
