"""The paper's own list, on a key sheet that may hold the lists of several papers."""

from __future__ import annotations

from collections.abc import Sequence

from pipeline.exams.keys import labels
from pipeline.exams.keys.entries import Entry
from pipeline.exams.keys.labels import NAME, SUBJECT, UNITS, Label, values
from pipeline.words import Words, joined, verbatim


class MisfitError(Exception):
    """The key sheet as a whole cannot be this paper's."""

    def __init__(self, place: Words, cause: Words) -> None:
        super().__init__(place, cause)
        self.place, self.cause = place, cause


def own_entries(
    entries: Sequence[Entry], about: Sequence[str], titles: Sequence[str], *, in_step: bool
) -> list[Entry]:
    """`in_step`: the sheet's numbering starts again just as often as the paper's does."""
    paper = labels.paper_label(about) | labels.paper_label(["\n".join(titles)])
    lists = list(dict.fromkeys(entry.label for entry in entries))
    if _clash(entries) and not (in_step and _are_parts(lists)):
        for facet in sorted({tag.facet for label in lists for tag in label}, key=SUBJECT.__ne__):
            lists = _narrowed(lists, facet, paper, "".join("".join(about).split()))
        chosen = [entry for entry in entries if entry.label in lists]
        named = (
            len(lists) <= len(titles) and _are_parts(lists) and all(map(paper.intersection, lists))
        )
        if _clash(chosen) and not named:
            raise MisfitError(entries[0].place, _unclear(lists))
        entries = chosen
    if all(labels.conflict(label, paper) for label in lists):
        said = frozenset(tag for tag in paper if values(lists[0], tag.facet))
        theirs, ours = _named(lists, paper), _named([said], lists[0])
        cause = Words(
            f"the keys are for {theirs}, and the paper is for {ours}",
            f"這是「{theirs.chinese}」的答案，但試卷是「{ours.chinese}」",
        )
        raise MisfitError(entries[0].place, cause)
    return list(entries)


def _clash(entries: Sequence[Entry]) -> bool:
    """Whether lists for different papers have keys for the same number."""
    first: dict[int, Label] = {}
    return any(
        _differ(first.setdefault(entry.number, entry.label), entry.label) for entry in entries
    )


def _differ(one: Label, other: Label) -> bool:
    """A heading that only adds to an earlier one, as 答案解析 does, opens no other paper's list."""
    return not (one <= other or other <= one)


def _are_parts(lists: Sequence[Label]) -> bool:
    """One paper may have a part for each lesson, or for 歷史, 地理 and 公民."""
    wholes = {
        (
            *sorted(labels.fields(label)),
            *sorted(t for t in label if t.facet not in (SUBJECT, *UNITS)),
        )
        for label in lists
    }
    return len(wholes) == 1


def _narrowed(lists: list[Label], facet: str, paper: Label, text: str) -> list[Label]:
    if facet == NAME:
        return [each for each in lists if any(name in text for name in values(each, NAME))] or lists
    wanted = values(paper, facet)
    same = [label for label in lists if values(label, facet) & wanted]
    if same or facet != SUBJECT:
        return same or lists
    named = [label for label in lists if wanted and values(label, SUBJECT)]
    return [label for label in named if not labels.conflict(label, paper)] or lists


def _unclear(lists: Sequence[Label]) -> Words:
    names = _named(lists, frozenset.intersection(*lists))
    return Words(
        f"the sheet has keys for {names}, and neither the paper's title nor its file name tells "
        "which is meant; name it there, or keep one list only",
        f"答案檔裡有「{names.chinese}」的答案，但從試卷的標題和檔名看不出該用哪一份；"
        "請在標題或檔名寫明，或只留下一份答案",
    )


def _named(lists: Sequence[Label], common: Label) -> Words:
    """By what sets them apart."""
    names = (" ".join(map(labels.shown, sorted(label - common))) for label in lists)
    return joined(map(verbatim, dict.fromkeys(names)), ", ", "、")
