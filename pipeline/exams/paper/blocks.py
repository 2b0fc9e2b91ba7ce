"""The text under one number, which may hold several questions: parts, or unnumbered ones."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pipeline.documents.lines import HIDDEN, PICTURE, unwrap
from pipeline.exams.blanks import has_blank
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.keys import notation
from pipeline.exams.paper.answers import ANSWER_LABEL, keys_of_parts, part_answer
from pipeline.exams.paper.markers import SLOT, slot_content
from pipeline.exams.paper.matching import asks_to_match, read_matching
from pipeline.exams.paper.options import find_options
from pipeline.exams.paper.questions import read_question

_PART = re.compile(
    f"(?:(?P<slot>{SLOT}|(?<![(（])[A-E]? ?）)[ \\t\\u3000]*|(?<![^\\s。：:]))"
    r"(?:[(（]?(?P<number>\d{1,2})[)）]|【小[題题](?P<named>\d{1,2})】|(?P<circled>[①-⑩]))"
)
_SHARED_ANSWER = re.compile(r"\s*(?:[(（]1[)）]|【小[題题]1】)")
_FIRST = re.compile(r"(?<![^\s？?：:。)）])(?:[(（][AＡ1][)）]|[AＡ][.、．)）]|①)")
_LATER = re.compile(r"[(（][B-HＢ-Ｈ2-8][)）]|(?<![A-Za-z])[B-HＢ-Ｈ][.、．)）]|[②-⑧]")
_ASKS = re.compile(r"[？?]")


def read_block(text: str, draft: Draft, full_width: int | None) -> Iterator[tuple[int, Draft, str]]:
    """Each question with its offset in `text`, and the loose text that follows it."""
    if draft.number is not None and (
        parts := _matched_parts(text, draft) or _read_parts(text, draft, full_width)
    ):
        yield from parts
        return
    if draft.kind is Kind.FILL_IN:
        starts = _sentence_starts(text) if draft.number is None else iter(())
    else:
        starts = _unnumbered_starts(text, draft.number is not None)
    cuts = [0, *starts, len(text)]
    for start, end in pairwise(cuts):
        if start and draft.number is not None:
            draft = replace(draft, number=None, key="", slot=False)
        yield start, *read_question(text[start:end], draft, full_width)


def _matched_parts(text: str, draft: Draft) -> list[tuple[int, Draft, str]]:
    items = read_matching(text, draft) if asks_to_match(text) else []
    return [
        (offset, replace(item, number=draft.number, part=part), "")
        for part, (offset, item) in enumerate(items, 1)
    ]


def _sentence_starts(text: str) -> Iterator[int]:
    """Fill-in questions without numbers: each begins a line after a sentence or an answer."""
    for before, line in pairwise(re.finditer(r"\S.*", text)):
        label = ANSWER_LABEL.search(before[0])
        ended = has_blank(line[0]) if label else before[0].endswith(("。", "？"))
        if ended and not ANSWER_LABEL.match(line[0]):
            yield line.start()


def _read_parts(text: str, draft: Draft, full_width: int | None) -> list[tuple[int, Draft, str]]:
    if draft.kind in (Kind.WRITTEN, Kind.FILL_IN) or not re.search("[2２][)）】]|②", text):
        return []
    shared = (m for m in ANSWER_LABEL.finditer(text) if _SHARED_ANSWER.match(text, m.end()))
    end = next((label.start() for label in shared), len(text))
    answer = part_answer(text[end:])
    part_keys, remarks = keys_of_parts(answer.key), keys_of_parts(answer.explanation)
    marks = _part_marks(text[:end])
    spans = list(zip(marks, [*(mark.start() for mark, _ in marks[1:]), end], strict=False))
    texts = [text[mark.end() : stop] for (mark, _), stop in spans]
    lettered = sum(bool((run := find_options(each)) and not run.fault) for each in texts)
    slotted = sum(mark["slot"] is not None for mark, _ in marks)
    if len(marks) < 2 or not (part_keys or slotted > 1 or lettered > 1 or (slotted and lettered)):
        return []
    if not (lettered or slotted or all(map(notation.truth_of, part_keys.values()))):
        if has_blank(text[:end]):
            return []
        return [(0, replace(draft, stem=unwrap(text[:end]), kind=Kind.WRITTEN), answer.rest)]
    passage = unwrap(HIDDEN.sub("", text[: marks[0][0].start()]))
    parts: list[tuple[int, Draft, str]] = []
    for ((mark, number), _), own in zip(spans, texts, strict=True):
        if number == 1 and parts:  # the next group, which has lost its own number
            offset, before, loose = parts.pop()
            stem = before.stem.removesuffix(PICTURE)
            passage = unwrap(before.stem[len(stem) :] + loose)
            parts.append((offset, replace(before, stem=stem), ""))
        key = slot_content(mark["slot"] or "") or part_keys.get(number, "")
        child = replace(draft, part=number, passage=passage, key=key, slot=bool(mark["slot"]))
        child, loose = read_question(own, child, full_width)
        if not (child.slot or child.options or notation.truth_of(key)) or "自行作答" in key:
            child = replace(child, kind=Kind.WRITTEN)
        remark = remarks.get(number, "") if remarks else answer.explanation
        parts.append((mark.start(), replace(child, explanation=child.explanation or remark), loose))
    start, last, loose = parts[-1]
    return [*parts[:-1], (start, last, f"{loose}\n{answer.rest}")]


def _part_marks(text: str) -> list[tuple[re.Match[str], int]]:
    marks: list[tuple[re.Match[str], int]] = []
    for mark in _PART.finditer(text):
        circled = mark["circled"]
        number = ord(circled) - ord("①") + 1 if circled else int(mark["number"] or mark["named"])
        # In `(A)①②` and `(A)(1)(2)` the bracket is an option's label and not a slot.
        labelled = mark["slot"] and re.fullmatch(r"[(（]\w[)）]", mark["slot"])
        names_items = re.match(r"[\s、]*(?:[①-⑩(（]|$)", text[mark.end() : mark.end() + 3])
        if (circled and (labelled or not mark["slot"])) or (labelled and names_items):
            continue
        # Once parts have slots, a number without one is an option, unless it opens a question.
        line = text[mark.end() : mark.end() + 200].partition("\n")[0]
        if marks and marks[0][0]["slot"] and not mark["slot"] and not _ASKS.search(line):
            continue
        if number == (marks[-1][1] if marks else 0) + 1:
            marks.append((mark, number))
        elif number == 1 and mark["slot"] and marks:
            marks = [*marks, (mark, 1)] if marks[0][0]["slot"] else [(mark, 1)]
    return marks


def _unnumbered_starts(text: str, numbered: bool) -> Iterator[int]:
    """Where a stem begins that has no number: between one set of options or key and the next."""
    if numbered and len(_FIRST.findall(text)) < 2:
        return
    first_label, complete, keyed, explaining = "", False, False, False
    stem: int | None = None
    offset = 0
    for line in text.split("\n"):
        start, offset = offset, offset + len(line) + 1
        label, first = ANSWER_LABEL.search(line), _FIRST.search(line)
        if first and label and label.start() < first.start():
            first = None
        stem_here = bool(first and line[: first.start()].strip() and not _LATER.match(line))
        if explaining and not numbered and stem is None and _ASKS.search(line) and not label:
            explaining = False
        if not line.strip():
            explaining = explaining and numbered
        elif explaining and not (label and label["key"]):
            continue
        elif first and complete and first[0] == first_label and (stem is not None or stem_here):
            yield start if stem is None else stem
            complete, keyed, stem = bool(_LATER.search(line, first.end())), bool(label), None
        elif label:
            if label["key"] and keyed and not numbered and (stem is not None or label.start()):
                yield start if stem is None else stem
            keyed, explaining, stem = (
                keyed or bool(label["key"]),
                numbered or not label["key"],
                None,
            )
        elif first and not (complete and first[0] == first_label):
            if keyed and not numbered and stem is not None:
                yield stem
                keyed = False
            if not first_label or first[0].strip("(（") < "①" or not complete:
                first_label = first[0]
            complete, stem = bool(_LATER.search(line, first.end())), None
        elif first_label and (_LATER.match(line) or first):
            complete, stem = True, None
        elif stem is None:
            stem = start
