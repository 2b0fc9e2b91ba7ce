"""Tables, boxes and pictures, each given to the question that it belongs to."""

from __future__ import annotations

import re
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
from pipeline.exams.paper.passages import Group, group_in, has_cue, is_instruction

_KEY_CELL = re.compile(r"(?:\d+\s*[.、．]?\s*)?(?:[A-HＡ-Ｈ]{1,5}|[①-⑧OXTF○〇╳×✕√✓])")
_KEY_HEADING = re.compile(
    r"(?:標準|标准|正[確确]|參考|参考)?\s*(?:答\s*案|解\s*答)|[題题]\s*[號号目幹干]|(?i:answer)"
)
_CHOICE = re.compile(r"[甲乙丙丁戊ㄅ-ㄏA-HＡ-Ｈ][、.．)）]|[①-⑩]")
_ANSWER = re.compile(r"\W?(?:正[確确]|參考|参考)?(?:答案|解答|解析|[詳详]解)")
_RUBRIC = re.compile(r"[說说]\s*明[：:]|注意事[項项]|作答")


@dataclass(frozen=True, slots=True, eq=False)
class _Placed:
    line: int
    aside: Aside


def running_text(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines that the grammar reads, each with its index.

    They take in the boxes and tables that are not material for a question: keys and instructions.
    """
    if not any(line.asides for line in lines):
        return lines
    text: list[Line] = []
    begun = asking = False
    for line in lines:
        begun = begun or bool(cues.QUESTION.match(line.text) or _numbers_named(line))
        asking = bool(
            cues.NUMBER.match(line.text) or (asking and not cues.HEADING.match(line.text))
        )
        opened = [
            aside
            for aside in line.asides
            if _is_running_text(aside, line, begun) or (not asking and _offers_choices(aside))
        ]
        text.append(replace(line, asides=tuple(a for a in line.asides if a not in opened)))
        for aside in opened:
            text += aside.lines if begun else _without_rules(aside.lines)
    return [replace(line, index=index) for index, line in enumerate(text)]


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
        shared = (text_of(each.aside) for each in owned[at])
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


def text_of(aside: Aside) -> str:
    """A table has a line for each row, and bars between its cells."""
    if not aside.lines:
        return ""
    texts: list[str] = []
    for tabular, lines in groupby(clean(aside.lines), lambda line: "\t" in line.text):
        if tabular:
            texts += (" | ".join(map(unwrap, line.text.split("\t"))).strip() for line in lines)
        else:
            texts.append(unwrap("\n".join(line.text for line in lines)))
    texts += (text_of(inner) for line in aside.lines for inner in line.asides)
    return "\n".join(filter(None, (aside.caption, *texts))) if any(texts) else ""


def _is_running_text(aside: Aside, line: Line, begun: bool) -> bool:
    if aside.picture or not aside.lines:
        return False
    first = aside.lines[0].text
    if not aside.caption and (not begun or _ANSWER.match(first)):
        return True
    if "\t" in first:
        return not aside.caption and _lists_keys(aside.lines)
    if _RUBRIC.match(first) and cues.HEADING.match(line.text) and is_instruction(first):
        return True
    # Where no numbers say whose a passage is, the grammar judges that from the passage.
    unnumbered = has_cue(line.text) and not _numbers_named(line)
    return has_cue(first) or (unnumbered and not cues.NUMBER.match(line.text))


def _offers_choices(aside: Aside) -> bool:
    """Whether it is a labelled list, as a section of matching questions opens with."""
    text = " ".join(line.text for line in aside.lines)
    return not (aside.caption or aside.picture or "。" in text) and len(_CHOICE.findall(text)) > 1


def _numbers_named(line: Line) -> range | None:
    group = group_in(line.text, needs_cue=True)
    return group.numbers if group else None


def _without_rules(lines: Sequence[Line]) -> Sequence[Line]:
    """Of a box of instructions, only what describes the paper: the rest looks like questions."""
    told = [line for line in lines if is_instruction(line.text)]
    if len(told) < 3 or not any(_RUBRIC.search(line.text) for line in lines[:2]):
        return lines
    return [replace(line, asides=()) for line in told if not cues.NUMBER.match(line.text)]


def _lists_keys(rows: Sequence[Line]) -> bool:
    cells = [cell for row in rows for cell in row.text.split("\t") if cell]
    keys = sum(bool(_KEY_CELL.fullmatch(cell)) for cell in cells)
    numbered = sum(cell[0].isdecimal() for cell in cells)
    headed = any(map(_KEY_HEADING.fullmatch, cells))
    return headed or (numbered > 2 and 3 * keys > len(cells))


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
        group = Group("", _numbers_named(line), announced=True)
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
    passage = "\n".join(filter(None, (draft.passage, *map(text_of, asides))))
    pictures = tuple(each.picture for each in _within(asides) if each.picture)
    return replace(draft, passage=passage, figures=draft.figures + pictures)
