"""From a path to an exam, with an account of whatever could not be read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.errors import InputError
from pipeline.exams.exam import Exam, Problem, ProblemKind
from pipeline.exams.items import finish, first_index_of
from pipeline.exams.keys.lists import Entry
from pipeline.exams.keys.matching import apply_keys
from pipeline.exams.sources import read_content
from pipeline.records import Item


def read_exam(
    path: Path,
    *,
    key: Path | None = None,
    encoding: str | None = None,
    first_index: int | None = None,
    strict: bool = False,
) -> Exam:
    """Read an exam in any supported form.

    A bad question becomes one of the exam's problems. It raises InputError instead if `strict`
    is set or the file is in this project's own format, as does a file with no readable question.
    """
    content = read_content(path, encoding)
    paper = content.paper
    drafts, problems = paper.drafts, list(paper.problems)
    for entries in (content.entries, _read_key(key, encoding) if key else ()):
        if entries and drafts:
            drafts, unmatched = apply_keys(drafts, entries, paper.titles)
            problems += unmatched
    if first_index is None:
        first_index = first_index_of(path, drafts)
    else:
        drafts = [replace(draft, first_index=first_index) for draft in drafts]
    items: list[Item] = []
    faults: list[Problem] = []
    for draft in drafts:
        item, problem = finish(draft, first_index)
        if item and content.own_format and item.question.type != draft.kind.name.lower():
            reason = f'the answer {draft.key} needs "type": "{item.question.type}"'
            problem = Problem(ProblemKind.KEY, draft.place, reason)
        if problem and content.own_format:
            raise InputError(f"{path}, {problem.place}: {problem.reason}; mend or remove the line.")
        items += filter(None, [item])
        faults += filter(None, [problem])
    problems = [*faults, *problems]
    if not items:
        raise InputError(f"{path}: {_why_empty(problems, bool(content.entries))}")
    exam = Exam(path, tuple(items), tuple(problems), tuple(paper.notes))
    if strict and problems:
        raise InputError(f"{exam.summary()}\nMend these, or leave out --strict to go on without.")
    return exam


def _read_key(path: Path, encoding: str | None) -> Sequence[Entry]:
    """A list of keys, or a teacher's copy of the paper."""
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
        raise InputError(f'{path}: no keys were found; list them as "1.C 2.A 3.D" or "1-3 CAD".')
    return [replace(entry, place=f"{path.name}, {entry.place}") for entry in entries]


def _why_empty(problems: Sequence[Problem], has_keys: bool) -> str:
    if has_keys and not problems:
        return "it holds keys and no questions; give it with --key, beside the paper."
    if not problems:
        return (
            "no questions were found. A paper needs numbered questions with options such as "
            '(A) or ①; a table needs a column headed "Question" or 題目.'
        )
    unsupported = sum(problem.kind is ProblemKind.UNSUPPORTED for problem in problems)
    return (
        f"no question could be read ({unsupported} unsupported, {len(problems) - unsupported} "
        f"other problems). The first is at {problems[0].place}: {problems[0].reason}."
    )
