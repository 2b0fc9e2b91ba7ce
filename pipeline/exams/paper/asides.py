"""Tables, boxes and pictures, each given to the question that it belongs to."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from pipeline.documents.layout import cues
from pipeline.documents.lines import Aside, Line, unwrap
from pipeline.exams.draft import Draft
from pipeline.exams.figures import figure_names, needs_figure
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.passages import Group, has_cue
from pipeline.exams.paper.running_text import numbers_named


@dataclass(frozen=True, slots=True, eq=False)
class _Placed:
    line: int
    aside: Aside


def with_asides(drafts: Sequence[Draft], lines: Sequence[Line]) -> list[Draft]:
    """The drafts with the text of their tables and boxes in the passage, and with their pictures.

    `lines` are the running text from which the drafts were read.
    """
    placed = [_Placed(line.index, aside) for line in lines for aside in line.asides]
    if not (placed and drafts):
        return list(drafts)
    starts = [draft.line for draft in drafts]
    named: dict[str, list[_Placed]] = defaultdict(list)
    owned: dict[int, set[_Placed]] = defaultdict(set)
    unclaimed = {}
    for each in placed:
        for name in figure_names(each.aside.caption):
            named[name].append(each)
        after = bisect_right(starts, each.line)
        if group := _group_under(each, drafts, after, lines):
            for at in group:
                owned[at].add(each)
        elif after:
            unclaimed[each] = after - 1
    for at, draft in enumerate(drafts):
        shared = (_text_of(each.aside) for each in owned[at])
        for name in figure_names(" ".join((draft.stem, draft.passage, *draft.options, *shared))):
            nearest = min(named[name], key=lambda each: abs(each.line - draft.line), default=None)
            if nearest and not any(name in _names_within(each.aside) for each in owned[at]):
                owned[at].add(nearest)
                unclaimed.pop(nearest, None)
    served = {at for at, own in owned.items() if own} | set(unclaimed.values())
    for each, at in unclaimed.items():
        for owner in _parts_of(_wanting(each.aside, at, drafts, served), drafts):
            owned[owner].add(each)
    order = {each: position for position, each in enumerate(placed)}
    return [
        _given(draft, [each.aside for each in sorted(owned[at], key=order.__getitem__)])
        for at, draft in enumerate(drafts)
    ]


def _text_of(aside: Aside) -> str:
    """A table has a line for each row, and bars between its cells."""
    if not aside.lines:
        return ""
    texts: list[str] = []
    for tabular, lines in groupby(clean(aside.lines), lambda line: "\t" in line.text):
        if tabular:
            texts += (" | ".join(map(unwrap, line.text.split("\t"))).strip() for line in lines)
        else:
            texts.append(unwrap("\n".join(line.text for line in lines)))
    texts += (_text_of(inner) for line in aside.lines for inner in line.asides)
    return "\n".join(filter(None, (aside.caption, *texts))) if any(texts) else ""


def _group_under(
    each: _Placed, drafts: Sequence[Draft], first: int, lines: Sequence[Line]
) -> list[int]:
    """The questions from `first` on, if the aside stands in the text that introduces them."""
    if first == len(drafts):
        return []
    draft, following = drafts[first], range(first, len(drafts))
    above = lines[drafts[first - 1].line + 1 if first else 0 : each.line + 1]
    below = lines[each.line + 1 : draft.line]
    if any(cues.HEADING.match(line.text) and line.text not in draft.passage for line in below):
        return []
    words = unwrap(lines[each.line].text)
    if above and len(words) > 5 and words in draft.passage:
        return list(takewhile(lambda at: drafts[at].passage == draft.passage, following))
    new_section = not first or drafts[first - 1].section != draft.section
    for line in reversed(above):
        heading = new_section and bool(cues.HEADING.match(line.text))
        group = Group("", numbers_named(line), announced=True)
        if not group.numbers:
            closes = not any(cues.OPTION.match(x.text) for x in lines[line.index + 1 : draft.line])
            if not (heading or (has_cue(line.text) and closes)):
                continue
        return list(_covered(group, drafts, following, heading))
    return [first] if not first and needs_figure(draft.stem) else []


def _covered(group: Group, drafts: Sequence[Draft], following: range, whole: bool) -> Iterator[int]:
    section = drafts[following[0]].section
    for taken, at in enumerate(following):
        draft = drafts[at]
        if draft.section != section or not group.covers(draft.number, draft.stem, taken, whole):
            return
        yield at


def _wanting(aside: Aside, at: int, drafts: Sequence[Draft], served: set[int]) -> int:
    """A tall picture stands beside several questions, and belongs to the one that speaks of it."""
    tabular = any("\t" in line.text for line in aside.lines)
    if needs_figure(drafts[at].stem) or not (aside.picture or tabular):
        return at
    near = (each for each in (at + 1, at - 1) if 0 <= each < len(drafts) and each not in served)
    return next((each for each in near if needs_figure(drafts[each].stem)), at)


def _parts_of(at: int, drafts: Sequence[Draft]) -> list[int]:
    """The question, and those that were read from the same line."""
    return list(takewhile(lambda each: drafts[each].line == drafts[at].line, range(at, -1, -1)))


def _within(asides: Iterable[Aside]) -> Iterator[Aside]:
    for aside in asides:
        yield aside
        yield from _within(inner for line in aside.lines for inner in line.asides)


def _names_within(aside: Aside) -> set[str]:
    return {name for each in _within([aside]) for name in figure_names(each.caption)}


def _given(draft: Draft, asides: Sequence[Aside]) -> Draft:
    if not asides:
        return draft
    passage = "\n".join(filter(None, (draft.passage, *map(_text_of, asides))))
    pictures = tuple(each.picture for each in _within(asides) if each.picture)
    return replace(draft, passage=passage, figures=draft.figures + pictures)
