"""An exam paper's lines to drafts, through sections, markers, sequences and questions."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate

from pipeline.documents.lines import HIDDEN, Line, unwrap, wrap_width
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.exam import Problem, ProblemKind
from pipeline.exams.paper.blocks import read_block
from pipeline.exams.paper.passages import Group, group_in, is_instruction
from pipeline.exams.paper.sections import Section, declared_count, split_sections
from pipeline.exams.paper.sequences import question_starts

_VISIBLE = re.compile(r"\S")


@dataclass(slots=True)
class Paper:
    drafts: list[Draft] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    titles: dict[int, str] = field(default_factory=dict)
    """Each section's heading, by the section's number."""


def read_paper(lines: Sequence[Line]) -> Paper:
    reader = _Reader(wrap_width(line.text for line in lines))
    for section in split_sections(lines):
        reader.read(section)
    return reader.finished()


class _Reader:
    def __init__(self, full_width: int | None) -> None:
        self._paper = Paper()
        self._full_width = full_width
        self._cover = ""
        self._group: Group | None = None
        self._taken = 0
        self._groups = 0

    def read(self, section: Section) -> None:
        paper = self._paper
        found = list(self._questions(section))
        if not paper.drafts:
            found = self._without_cover(found)
        self._group = group_in(section.title, needs_cue=True)
        if self._group:
            self._group = replace(self._group, passage="") if self._group.numbers else None
        drafts = []
        for draft, loose in found:
            if draft:
                drafts.append(self._grouped(draft, section))
            self._take_loose(loose, section, drafts)
        if drafts:
            paper.titles[len(paper.titles) + 1] = section.title
            paper.drafts += drafts
            self._check_count(section.title, f"{section.place}, {section.title}", drafts)
        elif section.kind is Kind.WRITTEN:
            paper.titles[len(paper.titles) + 1] = section.title
            reason = f'a section of written, fill-in or matching questions: "{section.title}"'
            paper.problems.append(Problem(ProblemKind.UNSUPPORTED, section.place, reason))
        elif not paper.drafts:
            self._cover += "\n".join((section.title, *(line.text for line in section.lines), ""))
        elif any(line.text for line in section.lines) and section.kind is not Kind.MIXED:
            reason = f'no questions were found under "{section.title}"'
            paper.problems.append(Problem(ProblemKind.UNREAD, section.place, reason))

    def finished(self) -> Paper:
        totals = [line for line in self._cover.split("\n") if _states_a_total(line)]
        if len(totals) == 1 and self._paper.drafts:
            self._check_count(totals[0], "the cover", self._paper.drafts)
        if self._groups:
            self._paper.notes.append(f"groups with a shared passage: {self._groups}")
        return self._paper

    def _questions(self, section: Section) -> Iterator[tuple[Draft | None, str]]:
        """Each question with the loose text after it; None stands for the section's opening."""
        text = "\n".join(line.text for line in section.lines)
        offsets = list(accumulate(len(line.text) + 1 for line in section.lines))
        drafts = self._paper.drafts
        starts = question_starts(text, section.kind, (drafts[-1].number or 0) if drafts else 0)
        blank = partial(
            Draft, stem="", kind=section.kind, section=len(self._paper.titles) + 1, first_index=1
        )

        def place(offset: int) -> str:
            return section.lines[min(bisect_right(offsets, offset), len(offsets) - 1)].place

        number = 0
        ends = [*(start.start for start in starts), len(text)]
        for marker, end in zip((None, *starts), ends, strict=True):
            if marker:
                number = marker.number or number + 1
                key, slot = marker.slot or "", marker.slot is not None
                draft = blank(place(marker.start), number=number, key=key, slot=slot)
            else:
                draft = blank("")
            begin = marker.end if marker else 0
            block = text[begin:end]
            read = list(read_block(block, draft, self._full_width))
            if marker is None and not _is_unnumbered_question(read[0][1], bool(starts), len(read)):
                yield None, block
                continue
            for offset, question, loose in read:
                if offset or marker is None:
                    first = _VISIBLE.search(block, offset)
                    question = replace(
                        question, place=place(begin + (first.start() if first else 0))
                    )
                yield question, loose

    def _without_cover(
        self, found: list[tuple[Draft | None, str]]
    ) -> list[tuple[Draft | None, str]]:
        """Numbered instructions have no slot, key or options, and speak of the exam itself."""
        first = next((n for n, (draft, _) in enumerate(found) if draft), len(found))
        end = first
        while end < len(found) and (draft := found[end][0]) and _is_bare(draft):
            if end > first and draft.number == 1:
                break
            end += 1
        listed = [draft for draft, _ in found[first:end] if draft]
        after = found[end][0] if end < len(found) else None
        told = any(is_instruction(draft.stem) for draft in listed)
        if not listed or not told or (after and after.number != 1):
            self._cover += "".join(loose for _, loose in found[:first])
            return found
        self._paper.notes.append(f"{listed[0].place}: left out {len(listed)} instructions")
        self._cover += "".join(f"{draft.stem}\n" for draft in listed)
        return [(None, found[end - 1][1]), *found[end:]]

    def _take_loose(self, loose: str, section: Section, drafts: Sequence[Draft]) -> None:
        if not loose.strip():
            return
        opening = not drafts
        group = group_in(loose, needs_cue=opening and section.kind is not Kind.GROUP)
        if group and opening and self._group and not group.numbers:
            group = replace(group, numbers=self._group.numbers)
        if group is None and opening and self._group:
            group = replace(self._group, passage=unwrap(loose))
        if group:
            self._group, self._taken = group, 0
        if not opening and not (group and group.announced) and section.kind is not Kind.GROUP:
            text = unwrap(HIDDEN.sub("", loose))
            fate = "read as a passage for what follows" if group else "left out"
            self._paper.notes.append(f'after {drafts[-1].place}: {fate}: "{text[:30]}"')

    def _grouped(self, draft: Draft, section: Section) -> Draft:
        group = self._group
        self._groups += draft.part == 1
        in_section = section.kind is Kind.GROUP
        if (
            draft.part
            or not group
            or not group.covers(draft.number, draft.stem, self._taken, in_section)
        ):
            return draft
        self._groups += self._taken == 0
        self._taken += 1
        return replace(draft, passage=group.passage)

    def _check_count(self, declaration: str, place: str, drafts: Sequence[Draft]) -> None:
        """A paper may count a group as one question or as its parts."""
        declared = declared_count(declaration)
        wholes = sum((draft.part or 1) == 1 for draft in drafts)
        if declared is not None and declared not in (wholes, len(drafts)):
            reason = f"{declared} questions are declared and {len(drafts)} were found"
            self._paper.problems.append(Problem(ProblemKind.COUNT_MISMATCH, place, reason))


def _is_bare(draft: Draft) -> bool:
    return not (draft.slot or draft.key or (draft.options and not draft.unsplit)) and not (
        draft.kind is Kind.TRUE_FALSE or "？" in draft.stem
    )


def _is_unnumbered_question(draft: Draft, numbered_follow: bool, count: int) -> bool:
    """A cover or a passage may hold a list, so unnumbered text must show more than labels."""
    asks = draft.stem.endswith(("？", "?")) or draft.slot
    if draft.key:
        return bool(draft.options) or not numbered_follow
    if not draft.options or is_instruction(draft.stem[-30:]):
        return False
    return asks or count > 1 or not (numbered_follow or draft.unsplit)


def _states_a_total(line: str) -> bool:
    return any(word in line for word in ("本試", "本试", "本科", "本卷", "全卷")) and (
        "共" in line
        and "大題" not in line
        and "大题" not in line
        and declared_count(line) is not None
    )
