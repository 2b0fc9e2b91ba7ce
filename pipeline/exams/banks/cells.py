"""Cells that hold more than their heading says: a whole question, as a paper prints it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from pipeline.documents.lines import Line, base_text, unwrap
from pipeline.exams.banks.fields import draft_from
from pipeline.exams.banks.matching import with_lists
from pipeline.exams.draft import Draft
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.passages import RANGE_CUE, Group, group_in
from pipeline.exams.paper.questions import read_question
from pipeline.words import NOTHING

_NUMBER = r"(\d{1,5}) ?[.、．](?:(?!\d)|(?=\d{3,4} ?年))\s*"
_LEADING_NUMBER = re.compile(f"\\s*(?:【[題题][組组]】)?{_NUMBER}")
_INNER_NUMBER = re.compile(f"(?:【[題题][組组]】)?(?<![\\d.]){_NUMBER}")
_SEPARATORS = ("\n", "|", "｜", "；", ";", "、", "，", ",")


def tidied(drafts: Iterable[Draft]) -> Iterator[Draft]:
    """Find the options, numbers and passages that were left inside cells."""
    group: Group | None = None
    for draft in with_lists(drafts):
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
            return draft_from({"question": "", "options": members}, NOTHING).options
    return ()
