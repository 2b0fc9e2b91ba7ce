"""From a path to an exam, with an account of whatever could not be read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.documents.json_records import CORRECT_IT
from pipeline.documents.places import at, shown_as
from pipeline.errors import InputError
from pipeline.exams.banks.json_files import own_drafts
from pipeline.exams.blanks import each_blank
from pipeline.exams.content import Content, Paper
from pipeline.exams.draft import Draft
from pipeline.exams.exam import Exam, Problem, ProblemKind, labelled
from pipeline.exams.items import finish, first_index_of
from pipeline.exams.opening import read_content
from pipeline.records import Item
from pipeline.words import Words, joined, verbatim

if TYPE_CHECKING:
    from pipeline.exams.keys.entries import Entry

_Hold = Callable[[Iterable[Item]], Sequence[Item]]


def read_exam(
    path: Path,
    *,
    key: Path | None = None,
    encoding: str | None = None,
    first_index: int | None = None,
    strict: bool = False,
    name: str = "",
    key_name: str = "",
    hold: _Hold = tuple,
) -> Exam:
    """Read an exam in any supported form.

    A bad question becomes one of the exam's problems. It raises InputError instead if `strict`
    is set or the file is in this project's own format, as does a file with no readable question.
    Messages call the two files `name` and `key_name`, where those are given.
    `hold` keeps the items, which a caller may want on disk.
    """
    with shown_as(path, name):
        content = read_content(path, encoding)
    _apply(content.entries, content.paper, name or path.name)
    if key:
        with shown_as(key, key_name):
            entries, notes = _read_key(key, key_name or key.name, encoding)
        _apply(entries, content.paper, name or path.name)
        content.paper.notes += notes
    exam = _finished(Path(name or path), content, first_index, hold)
    if strict and exam.problems:
        remedy = Words(
            "\nCorrect these, or turn strict reading off to go on without them.",
            "\n請修正這些問題，或關閉嚴格模式以略過它們。",
            ("strict",),
        )
        raise InputError(exam.summary(), remedy=remedy)
    return exam


def read_questions(records: Sequence[Mapping[str, object]], name: str) -> Exam:
    """Read records in this project's own format; a bad one is an error that gives its position."""
    placed = [(Words(f"question {n}", f"第 {n} 題"), each) for n, each in enumerate(records, 1)]
    return _finished(name, Content(Paper(own_drafts(name, placed)), own_format=True), None, tuple)


def _apply(entries: Sequence[Entry], paper: Paper, name: str) -> None:
    if entries and paper.drafts:
        from pipeline.exams.keys.matching import apply_keys

        about = (paper.cover, name)
        paper.drafts, unmatched = apply_keys(paper.drafts, entries, paper.titles, about=about)
        paper.problems += unmatched


def _finished(name: Path | str, content: Content, first_index: int | None, hold: _Hold) -> Exam:
    problems: list[Problem] = []
    items = hold(_items(name, content, first_index, problems.append))
    problems += content.paper.problems
    if not items:
        raise _no_questions(name, problems, content)
    return Exam(Path(name), items, tuple(problems), tuple(content.paper.notes))


def _items(
    name: Path | str, content: Content, first_index: int | None, report: Callable[[Problem], None]
) -> Iterator[Item]:
    drafts: Iterable[Draft] = content.paper.drafts
    if first_index is None:
        first_index = first_index_of(Path(name), content.paper.drafts)
    else:
        drafts = (replace(draft, first_index=first_index) for draft in drafts)
    for draft in (each for whole in drafts for each in each_blank(whole)):
        item, problem = finish(draft, first_index)
        if item and content.own_format and item.question.type != draft.kind.name.lower():
            needed = f'"type": "{item.question.type}"'
            reason = Words(
                f"the answer {draft.key} needs {needed}", f"答案 {draft.key} 需要 {needed}"
            )
            problem = Problem(ProblemKind.KEY, draft.place, reason)
        if problem and content.own_format:
            raise InputError(_sentence(problem.reason), at(name, problem.place), CORRECT_IT)
        if problem:
            report(problem)
        if item:
            yield item


def _read_key(path: Path, name: str, encoding: str | None) -> tuple[list[Entry], list[Words]]:
    """The entries of a list of keys, or of a teacher's copy of the paper, and the file's notes."""
    from pipeline.exams.keys.entries import Entry

    content = read_content(path, encoding, only_keys=True)
    entries = content.entries or [
        Entry(
            draft.number or position,
            draft.key,
            draft.place,
            content.paper.titles.get(draft.section, ""),
            draft.explanation,
        )
        for position, draft in enumerate(content.paper.drafts, 1)
        if draft.key
    ]
    if not entries:
        raise InputError(
            _sentence(Words("No keys were found", "找不到答案"), content.paper.notes),
            at(path),
            Words('List them as "1.C 2.A" or "1-3 CAD".', "請寫成「1.C 2.A」或「1-3 CAD」。"),
        )
    return (
        [replace(entry, place=at(name, entry.place)) for entry in entries],
        [labelled(verbatim(name), note) for note in content.paper.notes],
    )


def _no_questions(name: Path | str, problems: Sequence[Problem], content: Content) -> InputError:
    if problems:
        unsupported = sum(problem.kind is ProblemKind.UNSUPPORTED for problem in problems)
        others = len(problems) - unsupported
        totals = Words(
            f"No question could be read ({unsupported} unsupported, {others} other problems). "
            "The first",
            f"沒有任何一題能讀取（{unsupported} 題題型不支援，另有 {others} 個問題）。第一個問題",
        )
        first = labelled(totals, problems[0].place, problems[0].reason)
        return InputError(_sentence(first, content.paper.notes), at(name))
    if content.entries:
        return InputError(
            Words("It holds keys and no questions.", "檔案裡只有答案，沒有題目。"),
            at(name),
            Words(
                "Give it as the key of its paper.", "請把它當作答案檔，連同試卷一起提供。", ("key",)
            ),
        )
    return InputError(
        _sentence(Words("No questions were found", "找不到題目"), content.paper.notes),
        at(name),
        Words(
            "A paper needs numbered questions with options such as (A) or ①; "
            'a table needs a column headed "Question" or 題目.',
            "試卷的題目要有題號，以及 (A) 或 ① 之類的選項；表格要有標題為「題目」的欄位。",
        ),
    )


def _sentence(clause: Words, notes: Sequence[Words] = ()) -> Words:
    """What was guessed or left out is often the cause, so the first notes come along."""
    return joined([joined([clause, *notes[:3]], "; ", "；"), Words(".", "。")], "", "")
