"""Teachers' tables and data sets, whose cells may hold a whole question as a paper prints it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pipeline.documents.lines import Line, base_text, unwrap
from pipeline.documents.sheets import Table
from pipeline.exams.banks.fields import draft_from, field_name
from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.keys import notation
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.passages import RANGE_CUE, Group, group_in
from pipeline.exams.paper.questions import read_question
from pipeline.records import LETTERS

_HEADER_WITHIN = 30
_NUMBER = r"(\d{1,5}) ?[.、．](?:(?!\d)|(?=\d{3,4} ?年))\s*"
_LEADING_NUMBER = re.compile(f"\\s*(?:【[題题][組组]】)?{_NUMBER}")
_INNER_NUMBER = re.compile(f"(?:【[題题][組组]】)?(?<![\\d.]){_NUMBER}")
_SEPARATORS = ("\n", "|", "｜", "；", ";", "、", "，", ",")
_LETTER_KEY = re.compile(f"{notation.CHOICES}|[a-h]")


def read_table(table: Table) -> list[Draft] | None:
    """None if the table has neither a known header nor the shape question, options, key."""
    rows = [(n, row) for n, row in enumerate(table.rows, 1) if any(map(str.strip, row))]
    start = next((n for n, (_, row) in enumerate(rows[:_HEADER_WITHIN]) if _is_header(row)), None)
    header = _implied_header([row for _, row in rows]) if start is None else rows[start][1]
    if header is None:
        return None
    sheet = f"sheet {table.name}, " if table.name else ""
    kind = kind_of(table.name)
    drafts = []
    for number, row in rows[0 if start is None else start + 1 :]:
        place, filled = f"{sheet}row {number}", [cell for cell in row if cell.strip()]
        if _is_header(row):
            header = row
        elif len(filled) == 1 and len(filled[0]) < 12 and kind_of(filled[0]) is not Kind.UNKNOWN:
            kind = kind_of(filled[0])
        elif any(map(str.strip, row[len(header) :])):
            fault = (
                "more cells than the header has; put quotes around cells that hold the separator"
            )
            drafts.append(Draft(place, filled[0], fault=fault))
        else:
            cells = [*row, *[""] * (len(header) - len(row))]
            record = dict(reversed(list(zip(header, cells, strict=False))))
            drafts.append(draft_from(dict(reversed(record.items())), place, kind))
    return drafts


def tidied(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """Find the options, numbers and passages that were left inside cells."""
    group: Group | None = None
    for draft in drafts:
        stem = base_text(draft.stem).replace("\r", "")
        if RANGE_CUE.match(stem.lstrip()) and (found := group_in(stem, needs_cue=True)):
            inner = _INNER_NUMBER.finditer(stem)
            if opening := next((m for m in inner if int(m[1]) in (found.numbers or ())), None):
                group = group_in(stem[: opening.start()], needs_cue=True)
                stem = stem[opening.start() :]
        passage = base_text(draft.passage)
        if numbered := _LEADING_NUMBER.match(stem):
            stem = stem[numbered.end() :]
            if group and int(numbered[1]) in (group.numbers or ()):
                passage = passage or group.passage
        options = tuple(map(base_text, draft.options))
        draft = replace(draft, passage=unwrap(passage), key=base_text(draft.key))
        if len(options) == 1:
            options = _listed(options[0]) or options
        if len(options) > 1 or draft.fault:
            yield replace(draft, stem=unwrap(stem), options=tuple(map(unwrap, options)))
        else:
            yield _parsed(draft, stem, "".join(options))


def _parsed(draft: Draft, stem: str, options: str) -> Draft:
    lines = clean([Line(text) for text in f"{stem}\n{options}".split("\n")])
    text = "\n".join(line.text for line in lines)
    # Everything in the cell is the question's, so the last option runs on to its end.
    read, loose = read_question(text, replace(draft, options=(), key="", explanation=""), 0)
    read = replace(
        read, key=draft.key or read.key, explanation=draft.explanation or read.explanation
    )
    if options.strip() and not (read.options and len(read.stem) <= len(stem)):
        separator = next((each for each in _SEPARATORS if each in options.strip()), "\n")
        parts = tuple(unwrap(part) for part in options.split(separator) if part.strip())
        return replace(draft, stem=unwrap(stem), options=parts)
    return replace(read, stem=unwrap(f"{read.stem}\n{loose}")) if loose.strip() else read


def _listed(cell: str) -> tuple[str, ...]:
    """A list as JSON or Python prints it, which is how data frames export one."""
    if cell.strip()[:2] in ('["', "['"):
        with suppress(ValueError, SyntaxError, RecursionError):
            members = ast.literal_eval(re.sub(r"'\s+'", "', '", cell.strip()))
            return draft_from({"question": "", "options": members}, "").options
    return ()


def _is_header(row: Sequence[str]) -> bool:
    names = [field_name(cell) for cell in row if 0 < len(cell) < 60]
    return "question" in names and (len(set(names) - {""}) > 1 or len(names) == 1)


def _implied_header(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """MMLU and its kin have no header: the question, the options, and the key as a letter."""
    rows = [row for row in rows if len(row) > 3 and row[-1].strip()]
    if not rows or sum(bool(_LETTER_KEY.fullmatch(row[-1].strip())) for row in rows) < len(rows):
        return None
    numbered = all(row[0].strip().isdecimal() for row in rows)
    count = len(rows[0]) - 2 - numbered
    if all(_LETTER_KEY.fullmatch(row[1].strip()) for row in rows) or not 2 <= count <= 12:
        return None
    return [*["id"] * numbered, "question", *LETTERS[:count], "answer"]
