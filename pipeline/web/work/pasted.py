"""Pasted text, which seldom has the numbers and answer slots of a printed paper."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from pipeline.documents.lines import plain_lines
from pipeline.exams.draft import KIND_WORD, Draft, Kind
from pipeline.exams.exam import ProblemKind
from pipeline.exams.keys.lists import split_keys
from pipeline.exams.obstacles import obstacle
from pipeline.exams.paper.cleaning import clean
from pipeline.exams.paper.options import find_options
from pipeline.exams.paper.reading import Paper, read_paper

_SETS_A_TASK = re.compile(
    "^(?:[試试][述論论問问就以從从舉举說说分比]|[簡简][述要]|[說说]明|[寫写指]出|列[舉举出])"
    "|(?:^|[，,。])[請请]|[？?](?![」』”])"
)
_OWN_NUMBER = re.compile(r"^\s*(?:[(（]\d+[)）]|[①-⑳•‧・*-])")
_RUN_ON = re.compile(r"(?<=。)\s*(?=\d{1,3}[.、．]\D)")
_LONGEST_HEADING = 8


def as_paper(text: str) -> str:
    """Number a bare list, and give each bare statement a slot to be judged in."""
    lines = text.splitlines()
    if _is_a_bare_list(text):
        numbers = count(1)
        lines = [
            f"{next(numbers)}. {_OWN_NUMBER.sub('', line)}" if _is_an_item(line) else line
            for line in lines
        ]
    paper = _read(lines)
    # What is numbered under a question that has no number is its options.
    if not paper.cover.rstrip().endswith(("？", "?")):
        for start in {draft.line for draft in paper.drafts if _is_bare(draft)}:
            lines[start] = "（　）" + _RUN_ON.sub("\n（　）", lines[start].strip())
    return "\n".join(lines)


def _is_a_bare_list(text: str) -> bool:
    options = find_options(text)
    has_a_stem = options is not None and bool(text[: options.start].strip())
    # Tabs mark rows copied from a spreadsheet, and a brace JSON or GIFT.
    return not (has_a_stem or "\t" in text or "{" in text or _read(text.splitlines()).drafts)


def _read(texts: Sequence[str]) -> Paper:
    lines = [replace(line, index=n) for n, line in enumerate(plain_lines("\n".join(texts)))]
    return read_paper(split_keys(clean(lines))[0])


def _is_an_item(line: str) -> bool:
    is_heading = len(line.strip()) <= _LONGEST_HEADING and KIND_WORD.search(line)
    return bool(line.strip()) and not is_heading


def _is_bare(draft: Draft) -> bool:
    """It would be taken for an essay, though no heading or wording says that it is one."""
    problem = obstacle(draft)
    refused = problem is not None and problem.kind is ProblemKind.UNSUPPORTED
    unmarked = draft.kind is Kind.UNKNOWN and not (draft.options or draft.part or draft.key)
    return refused and unmarked and not _SETS_A_TASK.search(draft.stem)
