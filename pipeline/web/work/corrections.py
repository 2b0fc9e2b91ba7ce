"""A teacher's corrections: making them, and keeping them when the files are read again."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar

from pipeline.errors import InputError
from pipeline.exams import Problem, ProblemKind, item_to_json, read_questions
from pipeline.records import Flag, Item
from pipeline.web.work.saved import Entry, SavedExam
from pipeline.words import Words

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")
Numbered = list[tuple[int | None, Entry]]


def corrected(item: Item | None, changes: Mapping[str, Any]) -> Item:
    """`changes` are fields of the JSON format; null removes one. All else stays as it was."""
    record = item_to_json(item) if item else {}
    if changes.keys() & {"question", "passage"}:
        record.pop("flags", None)  # New wording may point at a figure, or no longer do so.
    if changes.keys() & {"answer", "accepted"}:
        record |= {"answer": None, "accepted": None}
    if "options" in changes and len(changes["options"] or ()) != len(record.get("options", ())):
        record.pop("labels", None)
    record = {name: value for name, value in (record | dict(changes)).items() if value is not None}
    try:
        new, *others = read_questions([record], "").items
    except InputError as error:
        raise InputError(error.what) from None
    if others:
        raise InputError(
            Words("A question can have one blank.", "一題只能有一個空格。"),
            remedy=Words("Add a question for each.", "請為每個空格各新增一題。"),
        )
    if item is None:
        return new
    figures = item.question.figures
    flags = (Flag.NEEDS_FIGURE,) if figures else new.question.flags
    # A bank's row is given back as it was written, so it stands for no corrected question.
    row = item.row if changes.keys() <= {"negated"} else None
    return replace(new, question=replace(new.question, figures=figures, flags=flags), row=row)


def with_passage(entries: Mapping[int, Entry], old: str, new: str) -> dict[int, Entry]:
    """The other questions of a group whose passage was corrected."""
    return {
        number: replace(entry, item=corrected(entry.item, {"passage": new}))
        for number, entry in entries.items()
        if entry.item.question.passage == old
    }


def check_id_is_free(name: str, items: Iterable[Item]) -> None:
    if any(item.question.id == name for item in items):
        raise InputError(
            Words(f"Another question has the number {name}.", f"已經有第 {name} 題了。"),
            remedy=Words("Give one of them another.", "請把其中一題改成別的題號。"),
        )


def inserted(entries: Numbered, number: int | None, entry: Entry) -> Numbered:
    """A question that was not read goes back into the gap in the numbering."""
    earlier = [place for place, (_, other) in enumerate(entries, 1) if _rank(other) < _rank(entry)]
    place = max(earlier, default=0)
    return [*entries[:place], (number, entry), *entries[place:]]


def read_again(entries: Mapping[int, Entry], items: Sequence[Item]) -> Numbered:
    """The new reading, with each thing that the teacher has changed as she left it."""
    unmatched = {e.as_read.question.id: number for number, e in entries.items() if e.as_read}
    hers = {e.item.question.id for e in entries.values() if not e.deleted} - unmatched.keys()
    merged: Numbered = []
    for item in items:
        if (number := unmatched.pop(item.question.id, None)) is not None:
            merged.append((number, _rebased(entries[number], item)))
        elif item.question.id not in hers:
            merged.append((None, Entry(item, item)))
    for number, entry in entries.items():
        if not entry.as_read or (number in unmatched.values() and entry.item != entry.as_read):
            merged = inserted(merged, number, entry)
    return merged


def open_problems(exam: SavedExam) -> dict[int, Problem]:
    """Those that are neither mended nor dismissed, by their places among all."""
    present = {e.item.question.id for e in exam.entries.values() if not e.deleted}
    rekeyed = {
        entry.as_read.question.id
        for entry in exam.entries.values()
        if entry.as_read and (entry.deleted or entry.item.key != entry.as_read.key)
    }
    added = {e.item.question.id for e in exam.entries.values() if not e.as_read} & present
    left = {
        place: _unmended(problem, rekeyed if problem.kind is ProblemKind.KEY else added)
        for place, problem in enumerate(exam.reading.problems)
        if problem not in exam.reading.dismissed
    }
    return {place: problem for place, problem in left.items() if problem}


def _unmended(problem: Problem, mended: Collection[str]) -> Problem | None:
    ids = tuple(name for name in problem.ids if name not in mended)
    return replace(problem, ids=ids) if ids or not problem.ids else None


def _rebased(entry: Entry, item: Item) -> Entry:
    assert entry.as_read
    question = _merged(entry.as_read.question, entry.item.question, item.question)
    merged = replace(_merged(entry.as_read, entry.item, item), question=question)
    if (question.type, len(question.options)) != (item.question.type, len(item.question.options)):
        # The file's key is for a question of another shape, and may name no option of this one.
        merged = replace(merged, key=entry.item.key)
    return replace(entry, item=merged, as_read=item)


def _merged(before: Record, hers: Record, new: Record) -> Record:
    values = {field.name: getattr(hers, field.name) for field in fields(hers)}
    return replace(new, **{k: value for k, value in values.items() if value != getattr(before, k)})


def _rank(entry: Entry) -> list[float]:
    return [float(number) for number in re.findall(r"\d+", entry.item.question.id)] or [inf]
