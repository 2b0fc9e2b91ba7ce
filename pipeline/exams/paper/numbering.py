"""Ids for a paper's questions, and the gaps in their numbering."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pipeline.exams.draft import Draft
from pipeline.exams.exam import Problem, ProblemKind, labelled
from pipeline.words import Words, joined, verbatim

_LATEST_LOST_START = 3
_WIDEST_LISTED_GAP = 100


def check_numbering(drafts: Sequence[Draft]) -> tuple[list[Draft], list[Problem], list[Words]]:
    """Give ids, by their place to unnumbered and misnumbered questions, and report gaps."""
    numbered: list[Draft] = []
    gaps, notes = {}, []
    last = 0
    for index, draft in enumerate(drafts):
        before = drafts[index - 1] if index else None
        same_section = before is not None and before.section == draft.section
        if before and same_section and (draft.part or 0) > 1 and before.number == draft.number:
            numbered.append(replace(draft, number=last))
            continue
        written = draft.number
        after = next((d.number for d in drafts[index + 1 : index + 3] if d.number), None)
        if written is None:
            number = last + 1 if same_section or (after or 0) > 2 else 1
        elif draft.part and before and same_section and before.number == written:
            number = last + 1
        elif same_section and written not in (1, last + 1) and _is_slip(written, last, after):
            number = last + 1
            slip = Words(f"number {written} was read as {number}", f"題號 {written} 視為 {number}")
            notes.append(labelled(draft.place, slip))
        else:
            number = written
        start = 1 if number <= last and not same_section else last + 1
        if number > start and (index or number <= _LATEST_LOST_START):
            gaps[index] = range(start, number)
        elif number > start:
            late = Words(f"the numbering starts at {number}", f"題號從 {number} 開始")
            notes.append(labelled(draft.place, late))
        numbered.append(draft if number == written else replace(draft, number=number))
        last = number
    identified = _with_ids(numbered)
    problems = [_gap(drafts[index].place, identified[index].id, gap) for index, gap in gaps.items()]
    return identified, problems, notes


def _with_ids(drafts: Sequence[Draft]) -> list[Draft]:
    """`7`, or `2-7` where numbering starts again, with `.1` after it for a part."""
    restarts = len({(draft.number, draft.part) for draft in drafts}) < len(drafts)
    ambiguous = len({(d.section, d.number, d.part) for d in drafts}) < len(drafts)
    seen: Counter[str] = Counter()
    identified = []
    run = drafts[0].section if drafts else 1
    for index, draft in enumerate(drafts):
        before = drafts[index - 1]
        again = draft.number == 1 and (draft.part or 1) == 1
        if index:
            run += draft.section - before.section or (ambiguous and again)
        name = f"{run}-" * restarts + str(draft.number) + (f".{draft.part}" if draft.part else "")
        seen[name] += 1
        name += f"~{seen[name]}" * (seen[name] > 1)
        place = joined([draft.place, Words(f"question {name}", f"第 {name} 題")])
        identified.append(replace(draft, id=name, place=place))
    return identified


def _gap(place: Words, next_id: str, numbers: range) -> Problem:
    missing = joined(map(verbatim, sorted({numbers[0], numbers[-1]})), " to ", " 至 ")
    reason = Words(
        f"the numbering skips {missing}, which may be inside the question before",
        f"題號跳過了 {missing.chinese}，可能併入了前一題",
    )
    run = next_id[: next_id.find("-") + 1]
    ids = tuple(f"{run}{n}" for n in numbers) if len(numbers) <= _WIDEST_LISTED_GAP else ()
    return Problem(ProblemKind.UNREAD, place, reason, ids)


def _is_slip(written: int, last: int, after: int | None) -> bool:
    """Whether the count goes on afterwards as if this number had been the next one."""
    return after is not None and after != written + 1 and last + 2 <= after <= last + 3
