"""An exam paper's lines to drafts, through sections, markers, sequences and questions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pipeline.documents.lines import HIDDEN, Line, unwrap, wrap_width
from pipeline.exams.blanks import is_fill_in, with_keys_lifted
from pipeline.exams.content import Paper
from pipeline.exams.draft import Draft, Kind, quoted
from pipeline.exams.exam import Problem, ProblemKind, labelled
from pipeline.exams.keys.notation import truth_of
from pipeline.exams.paper.drafting import Found, section_drafts
from pipeline.exams.paper.passages import Group, group_in, is_instruction
from pipeline.exams.paper.sections import Section, declared_count, split_sections
from pipeline.words import NOTHING, Words, joined, verbatim

_WORD = re.compile(r"[^\W\d_]{2}")
_NO_OPTIONS = (Kind.WRITTEN, Kind.FILL_IN, Kind.MATCHING)


def is_teachers_copy(paper: Paper) -> bool:
    """A list such as 1.(B) 2.(A) also reads as questions with keys, but not as whole ones."""
    keyed = [draft for draft in paper.drafts if draft.key]
    return 2 * sum(map(_is_whole, keyed)) > len(keyed)


def read_paper(lines: Sequence[Line]) -> Paper:
    reader = _Reader(wrap_width(line.text for line in lines))
    for section in split_sections(lines):
        reader.read(section)
    return reader.finished()


class _Reader:
    def __init__(self, full_width: int | None) -> None:
        self._paper = Paper()
        self._full_width = full_width
        self._group: Group | None = None
        self._taken = 0
        self._groups = 0

    def read(self, section: Section) -> None:
        paper = self._paper
        number = len(paper.titles) + 1
        blank = Draft(NOTHING, "", kind=section.kind, section=number, first_index=1)
        previous = (paper.drafts[-1].number or 0) if paper.drafts else 0
        found = list(section_drafts(section, blank, previous, self._full_width))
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
        if drafts or section.kind in _NO_OPTIONS:
            paper.titles[number] = section.title
        if drafts:
            paper.drafts = [*paper.drafts, *with_keys_lifted(drafts)]
            self._check_count(
                section.title, joined([section.place, verbatim(section.title)]), drafts
            )
        else:
            self._account_for(section)

    def finished(self) -> Paper:
        totals = [line for line in self._paper.cover.split("\n") if _states_a_total(line)]
        if len(totals) == 1 and self._paper.drafts:
            self._check_count(totals[0], Words("the cover", "封面"), self._paper.drafts)
        if count := self._groups:
            groups = Words(f"groups with a shared passage: {count}", f"共用文章的題組：{count} 組")
            self._paper.notes.append(groups)
        return self._paper

    def _account_for(self, section: Section) -> None:
        """A section in which no question was found."""
        paper, title = self._paper, quoted(section.title)
        if section.kind in _NO_OPTIONS:
            reason = Words(
                f"a section with no options, blanks or list to choose from: {title}",
                f"這個大題沒有選項、空格或可供配對的清單：{title.chinese}",
            )
            paper.problems.append(Problem(ProblemKind.UNSUPPORTED, section.place, reason))
        elif not paper.drafts:
            paper.cover += "\n".join((section.title, *(line.text for line in section.lines), ""))
        elif any(line.text for line in section.lines) and section.kind is not Kind.MIXED:
            reason = Words(
                f"no questions were found under {title}", f"{title.chinese}之下找不到題目"
            )
            paper.problems.append(Problem(ProblemKind.UNREAD, section.place, reason))

    def _without_cover(self, found: list[Found]) -> list[Found]:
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
            if first < len(found):
                self._paper.cover += "".join(f"{loose}\n" for _, loose in found[:first])
            return found
        left_out = Words(f"left out {len(listed)} instructions", f"略過 {len(listed)} 條作答說明")
        self._paper.notes.append(labelled(listed[0].place, left_out))
        self._paper.cover += "".join(f"{d.stem if d else loose}\n" for d, loose in found[:end])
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
            self._paper.notes.append(_fate(loose, drafts[-1].place, is_passage=bool(group)))

    def _grouped(self, draft: Draft, section: Section) -> Draft:
        group = self._group
        self._groups += draft.part == 1 and bool(draft.passage)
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

    def _check_count(self, declaration: str, place: Words, drafts: Sequence[Draft]) -> None:
        """A paper may count a group as one question or as its parts."""
        declared, found = declared_count(declaration), len(drafts)
        wholes = sum((draft.part or 1) == 1 for draft in drafts)
        if declared is not None and declared not in (wholes, found):
            reason = Words(
                f"{declared} questions are declared and {found} were found",
                f"試卷寫明有 {declared} 題，實際找到 {found} 題",
            )
            self._paper.problems.append(Problem(ProblemKind.COUNT_MISMATCH, place, reason))


def _fate(loose: str, after: Words, *, is_passage: bool) -> Words:
    fate = Words("left out", "已略過")
    if is_passage:
        fate = Words("read as a passage for what follows", "視為後面題目的文章")
    place = Words(f"after {after}", f"{after.chinese}之後")
    return labelled(place, labelled(fate, quoted(unwrap(HIDDEN.sub("", loose)))))


def _is_whole(draft: Draft) -> bool:
    answerable = draft.options or truth_of(draft.key) or is_fill_in(draft)
    return bool(answerable and not draft.fault and _WORD.search(draft.stem))


def _is_bare(draft: Draft) -> bool:
    return not (draft.slot or draft.key or (draft.options and not draft.unsplit)) and not (
        draft.kind in (Kind.TRUE_FALSE, Kind.FILL_IN) or "？" in draft.stem
    )


def _states_a_total(line: str) -> bool:
    return any(word in line for word in ("本試", "本试", "本科", "本卷", "全卷")) and (
        "共" in line
        and "大題" not in line
        and "大题" not in line
        and declared_count(line) is not None
    )
