"""Matching questions: each item becomes a single-choice question over the list that they share.

The list may stand before the items, after them or in a column beside them, so the text is cut into
labelled cells, and the style of a cell's label tells which of the two it belongs to.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace

from pipeline.documents.lines import HIDE, PICTURE, UNHIDE, unwrap
from pipeline.exams import blanks
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.keys import notation
from pipeline.exams.paper.answers import ANSWER_LABEL, part_answer, partner_in
from pipeline.exams.paper.markers import slot_content
from pipeline.exams.paper.options import LABELS

_CUE = re.compile(
    "代[號号碼码]|配合[題题]|配[對对]|匹配|[連连](?:[連连一線线]|起[來来])|[選选]填|序[號号]填"
)
_CHOOSES = re.compile("何者|哪一?[項项組组]|(?:正[確确]|[錯错][誤误])的(?:是|有|一)")
_MARK = f"[A-LＡ-Ｌa-l{notation.STEMS}{notation.ZHUYIN}]"
_KEY = f"(?:{_MARK}|[①-⑩]|\\d\\d?)"
_PAD = "[ \\u3000]{0,12}"
_SLOT = (
    f"[(（]{_PAD}(?:{_KEY}(?:[、,，]?{_KEY}){{0,5}}{_PAD})?[)）]"
    f"|[_＿]{{1,12}}{_KEY}[_＿]{{1,12}}|[_＿]{{2,12}}"
)
_LABEL = (
    f"[(（](?P<bracketed>{_MARK}|\\d\\d?)[)）][.、．]?|(?P<circled>[①-⑳])[.．]?"
    f"|(?<![A-Za-z\\d.])(?P<plain>{_MARK}|\\d\\d?) ?[.、．:：)）](?!{_MARK}[、兩两])"
    r"(?!(?<=\d.)\d(?!\d{2,3} ?年))"
)
_CELL = re.compile(
    f"(?:(?<![^\\s。])(?P<slot>{_SLOT})[ \\t\\u3000]{{0,4}})?(?:{_LABEL})"
    f"|(?<![^\\n\\t])(?P<alone>{_SLOT})(?=[ \\t\\u3000]{{0,4}}\\w)"
    f"|(?P<padded>[(（][ \\u3000]{{1,12}}{_KEY}{_PAD}[)）])"
)
_SLOT_AT_EDGE = re.compile(
    f"\\A(?P<first>{_SLOT})(?![是的、])|(?<![是為为在於于])(?P<last>{_SLOT})\\Z"
)
_CELL_END = re.compile(r"\n\n|(?<=。)\n|\n(?=.{0,40}[：:]$)")
_DOT = "[●•‧·・．○◎⊙]"
_COLUMN_GAP = re.compile(f"{_DOT}\\s*{_DOT}|\\t|\\u3000{{2}}| {{3}}")
_DOTS = re.compile(f"(?<!\\w){_DOT}|{_DOT}(?!\\w)|[●•◎⊙]")
_PAIR = re.compile(
    f"[(（]?(\\d\\d?|[①-⑳]|{_MARK})[)）]? ?[-—–－→.、．:：]{{0,2}} ?"
    f"[(（]?({_MARK}|(?<!\\d)\\d(?!\\d)|[①-⑩])"
)
_OPENING = 200
_EDGE = " \t\n\u3000、，；;｜|"
_Style = tuple[str, str]
_NUMBER = ("digit", "plain")


@dataclass(frozen=True, slots=True)
class _Cell:
    start: int
    style: _Style
    rank: int | None
    """From 0; None for a slot without a label."""
    text: str
    slot: str | None = None


@dataclass(slots=True)
class _Set:
    number: int | None = None
    """That of the question whose parts the items are."""
    items: list[_Cell] = field(default_factory=list)
    choices: list[_Cell] = field(default_factory=list)


def asks_to_match(text: str) -> bool:
    return bool(_CUE.search(text, 0, _OPENING))


def read_matching(text: str, blank: Draft) -> list[tuple[int, Draft]]:
    """Each item with its offset in `text`; none unless all of them have a list to choose from."""
    text = text.replace(HIDE, " ").replace(UNHIDE, " ")
    body = text[: label.start()] if (label := ANSWER_LABEL.search(text)) else text
    # 下列配對何者正確 has two lists as well, and one answer.
    if blank.kind is not Kind.MATCHING and _CHOOSES.search(body, 0, _OPENING):
        return []
    announced = blank.kind is Kind.MATCHING or asks_to_match(body)
    sets = _sets(list(_cells(body)), announced) or (_columns(body) if announced else [])
    if not all(map(_is_whole, sets)):
        return []
    answer = part_answer(text[len(body) :], worded=True)
    items = [(each, item) for each in sets for item in each.items]
    keys = _listed_keys(answer.key, [item for _, item in items])
    pictured = PICTURE * (bool(items) and PICTURE in body[: items[0][1].start])
    blank = replace(blank, kind=Kind.UNKNOWN, slot=True, explanation=answer.explanation)
    return [
        (item.start, _question(item, each, replace(blank, key=key, passage=pictured)))
        for (each, item), key in zip(items, keys, strict=True)
    ]


def _question(item: _Cell, shared: _Set, blank: Draft) -> Draft:
    stem, key = blanks.emptied(item.text)
    own = None if item.rank is None else item.rank + 1
    ranked = sorted(shared.choices, key=lambda choice: choice.rank or 0)
    return replace(
        blank,
        stem=blanks.BLANK.join(blanks.around_blanks(unwrap(stem))),
        options=tuple(unwrap(choice.text).rstrip("。") for choice in ranked),
        key=item.slot or key or blank.key,
        number=shared.number or own,
        part=(own or shared.items.index(item) + 1) if shared.number else None,
    )


def _cells(text: str) -> Iterator[_Cell]:
    found = [each for each in _CELL.finditer(text) if not each["padded"]]
    listed = {_rank(each["bracketed"]) for each in found if each["bracketed"] and _is_spaced(each)}
    found = [each for each in found if not _is_a_key(each, listed)]
    for match, end in zip(found, [*(each.start() for each in found[1:]), len(text)], strict=False):
        content = _DOTS.sub("", _CELL_END.split(text[match.end() : end].strip())[0]).strip(_EDGE)
        slot = match["slot"] or match["alone"]
        if not slot and (edge := _SLOT_AT_EDGE.search(content)):
            slot = edge[0]
            content = (content[: edge.start()] + content[edge.end() :]).strip(_EDGE + "…─—-")
        form = "" if match["alone"] else match.lastgroup or ""
        family, rank = _rank(match[form]) if form else ("", None)
        key = None if slot is None else slot_content(slot)
        yield _Cell(match.start(), (family, form), rank, content, key)


def _is_spaced(match: re.Match[str]) -> bool:
    return match.string[match.start() - 1 : match.start()] in " \t\n\u3000：:。"


def _is_a_key(match: re.Match[str], listed: Set[tuple[str, int]]) -> bool:
    """In 是（A）。 the brackets label nothing: no text follows, or no such list was opened."""
    if match["slot"] or not match["bracketed"]:
        return False
    ends = match.string[match.end() : match.end() + 1] in "\n。，"
    numbered = re.search(r"\d[.、．] ?\Z", match.string[max(0, match.start() - 3) : match.start()])
    return ends or bool(numbered) or (_rank(match["bracketed"])[0], 0) not in listed


def _rank(label: str) -> tuple[str, int]:
    if label.isdecimal():
        return "digit", int(label) - 1
    for family, series in (("stem", notation.STEMS), ("zhuyin", notation.ZHUYIN)):
        if label in series:
            return family, series.index(label)
    return LABELS.get(label) or ("circled", ord(label) - ord("①"))


def _sets(cells: Sequence[_Cell], announced: bool) -> list[_Set]:
    """A set ends where its items or its list start again, or at the number of a question."""
    roles = _roles(cells, announced)
    sets = [_Set()] if roles else []
    for cell, role in zip(cells, roles, strict=False):
        last = sets[-1]
        if role == "number":
            sets.append(_Set((cell.rank or 0) + 1))
        elif role == "item" and cell.rank == 0 and last.items:
            sets.append(_Set(items=[cell]))
        elif role == "item":
            last.items.append(cell)
        elif cell.rank == 0 and last.choices:
            list_follows = bool(last.items) and last.items[0].start < last.choices[0].start
            moved = [i for i in last.items if list_follows and i.start > last.choices[-1].start]
            del last.items[len(last.items) - len(moved) :]
            sets.append(_Set(items=moved, choices=[cell]))
        else:
            last.choices.append(cell)
    return [each for each in sets if each.items or each.choices]


def _roles(cells: Sequence[_Cell], announced: bool) -> list[str]:
    """Items have slots or blanks, or else numbers; the commonest other style is the list."""
    is_item = [
        cell.slot is not None or blanks.has_blank(blanks.emptied(cell.text)[0]) for cell in cells
    ]
    if announced and not any(is_item):
        common = [style for style, _ in Counter(cell.style for cell in cells).most_common(2)]
        first = next((cell.style for cell in cells if cell.style in common), None)
        numbers = [style for style in common if style[0] == "digit"]
        is_item = [cell.style == (numbers[0] if len(numbers) == 1 else first) for cell in cells]
    others = Counter(cell.style for cell, item in zip(cells, is_item, strict=True) if not item)
    listed = max(others, key=others.__getitem__, default=None)
    if listed is None or set(others) - {listed, _NUMBER}:
        return []
    return [
        "item" if item else "choice" if cell.style == listed else "number"
        for cell, item in zip(cells, is_item, strict=True)
    ]


def _columns(text: str) -> list[_Set]:
    """Two columns to be joined by lines, of which at most one has labels."""
    sets = [_Set()]
    for line in re.finditer(".+", text):
        row = line[0].strip(" \u3000")
        if gap := _COLUMN_GAP.search(row):
            left, right = row[: gap.start()], row[gap.end() :]
            for side, cells in ((left, sets[-1].items), (right, sets[-1].choices)):
                cells += _column_cell(side, line.start(), len(cells))
        elif (cell := next(_cells(row), None)) and cell.style == _NUMBER and not cell.start:
            sets.append(_Set((cell.rank or 0) + 1))
    return [each for each in sets if each.items or each.choices]


def _column_cell(text: str, start: int, rank: int) -> list[_Cell]:
    cell = next(_cells(text.strip()), None)
    if cell is None or cell.start:
        cell = _Cell(start, ("", ""), rank, _DOTS.sub("", text).strip(_EDGE))
    return [replace(cell, start=start, rank=rank)] if cell.text else []


def _is_whole(each: _Set) -> bool:
    ranks = sorted(choice.rank or 0 for choice in each.choices)
    listed = len(ranks) > 1 and ranks == list(range(len(ranks)))
    return listed and len(each.items) > 1 and all(c.text for c in (*each.items, *each.choices))


def _listed_keys(answer: str, items: Sequence[_Cell]) -> list[str]:
    """From 1-B 2-A, 玉山—最高的山 or BA, if that gives one key for each item in turn."""
    pairs = _PAIR.findall(answer)
    if [_rank(label)[1] for label, _ in pairs] == [item.rank for item in items]:
        return [key for _, key in pairs]
    if len(marks := re.findall(r"\w", answer)) == len(items):
        return marks
    return [partner_in(answer, item.text) for item in items]
