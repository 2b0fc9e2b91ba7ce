"""The grammar's third step: one question's text to its stem, options, key and explanation."""

from __future__ import annotations

import re
from dataclasses import replace

from pipeline.documents.lines import PICTURE, unwrap, width
from pipeline.exams import blanks
from pipeline.exams.draft import Draft, Kind
from pipeline.exams.keys import notation
from pipeline.exams.paper.answers import REMARK, part_answer
from pipeline.exams.paper.options import Run, are_parts, find_options, own_labels
from pipeline.exams.paper.passages import GLOSS, has_cue, split_before_passage
from pipeline.exams.paper.slots import ABOUT_AT_END, peel_end, peel_middle, peel_start

_MAY_BE_BLANK = re.compile(r"[(（【〔][\s)）①-⑳]|[_＿﹍ˍ]")
_MARKED_RIGHT = re.compile(r"\s*(?:[(（](?:正[確确]答案|答案|[對对√✓])[)）]|[✓✔])$")
_LONE_KEY = re.compile(f"{notation.VALUE}(?:[(（][對对][)）])?")
_ASIDE = re.compile(
    f"[{PICTURE}【◎※▲]|\\d\\d?$"
    "|(?:附?[圖图表]|照片) ?[(（]?[\\d一二三四五六七八九十]+[)）]?(?:$|\\s)"
)
_OPTIONLESS = (Kind.TRUE_FALSE, Kind.FILL_IN, Kind.MATCHING, Kind.WRITTEN)
_SHORT_LINE = 30


def read_question(text: str, draft: Draft, full_width: int | None) -> tuple[Draft, str]:
    """Fill in `draft`, and return the text after the question that is no part of it."""
    if filled_in := _read_fill_in(text, draft):
        return filled_in
    parted = part_answer(text)
    draft, body = peel_start(_with_remark(draft, parted.explanation), parted.body)
    rest = parted.rest
    run = find_options(body)
    if run is None and parted.key and (run := find_options(f"{body}\n{rest}")):
        body, rest = f"{body}\n{rest}", ""  # the key stood between the stem and the options
    if parted.key and draft.key and notation.differ(parted.key, draft.key):
        draft = replace(draft, key=f"{draft.key} ≠ {parted.key}")
    elif parted.key:
        draft = replace(draft, key=parted.key)
    if run is None:
        stem, loose = split_before_passage(body)
        stem, remark = _split_remark(stem)
        draft, stem = peel_end(draft, stem, statement=True)
        return _with_remark(replace(draft, stem=unwrap(stem)), remark), f"{loose}\n{rest}"
    line_start = body.rfind("\n", 0, run.labels[-1].end) + 1
    last, loose = _split_last(run.texts[-1], body[line_start : run.labels[-1].end], full_width)
    draft = _with_options(draft, body[: run.start], run, last)
    if _overrules_heading(run, draft):
        draft = replace(draft, kind=Kind.UNKNOWN)
    if not run.lettered or draft.kind is Kind.TRUE_FALSE or notation.truth_of(draft.key):
        draft = replace(draft, unsplit=unwrap(body[: run.labels[-1].end] + last))
    first, _, after = loose.strip().partition("\n")
    if not draft.key and _LONE_KEY.fullmatch(first):
        draft, loose = replace(draft, key=first), after
    if REMARK.match(loose.strip()):
        remark, loose = split_before_passage(loose.strip())
        draft = _with_remark(draft, remark)
    elif set(loose.split()) == {PICTURE}:
        draft, loose = replace(draft, stem=draft.stem + PICTURE), ""
    return draft, f"{loose}\n{rest}"


def _read_fill_in(text: str, draft: Draft) -> tuple[Draft, str] | None:
    """None unless the text, read as a sentence with blanks, has one and offers no choice."""
    if not (draft.kind is Kind.FILL_IN or _MAY_BE_BLANK.search(text)):
        return None
    parted = part_answer(text, worded=True)
    draft, body = peel_start(_with_remark(draft, parted.explanation), parted.body)
    run = find_options(f"{body}\n{parted.key}" if "\n" in parted.key else body)
    if run and _offers_a_choice(run, draft.kind):
        return None
    body, loose = split_before_passage(body)
    body, remark = _split_remark(body)
    stem, key = blanks.emptied(ABOUT_AT_END.sub("", body))
    # Justified text leaves room in any brackets, as in a statement about （ WTO ）.
    if key and draft.kind is not Kind.FILL_IN and (draft.slot or re.match("[A-Za-z]", key)):
        return None
    draft = replace(draft, stem=unwrap(stem), key=parted.key or key or draft.key)
    if not blanks.is_fill_in(draft):
        return None
    return _with_remark(draft, remark), f"{loose}\n{parted.rest}"


def _offers_a_choice(run: Run, kind: Kind) -> bool:
    """Otherwise the labels number a sentence's blanks, or the things that it lists."""
    if any(map(blanks.has_blank, run.texts[:-1])):
        return False
    return kind is not Kind.FILL_IN or (run.lettered and not blanks.has_blank(run.texts[-1]))


def _overrules_heading(run: Run, draft: Draft) -> bool:
    """A set of lettered options makes a choice question, whatever its section is called."""
    if draft.kind not in _OPTIONLESS or notation.truth_of(draft.key) or run.fault:
        return False
    labels = run.labels
    apart = all(label.spaced for label in labels) or (labels[0].spaced and len(labels) > 3)
    return run.lettered and apart and len(labels) > 2 and not are_parts(draft.options)


def _with_options(draft: Draft, stem: str, run: Run, last: str) -> Draft:
    stem, last = stem.rstrip(), last.rstrip()
    if stem.endswith(("(", "（")) and last.rstrip("。").endswith((")", "）")):
        stem, last = stem[:-1], last.rstrip("。")[:-1]
    draft, stem = peel_end(draft, stem, statement=False)
    last = ABOUT_AT_END.sub("", last).rstrip() or last
    if not draft.key and not _MARKED_RIGHT.search(last):
        draft, last = peel_end(draft, last, statement=False)
    draft, stem = peel_middle(draft, stem, run)
    ranked = sorted(zip(run.labels, (*run.texts[:-1], last), strict=True), key=lambda p: p[0].rank)
    options = [unwrap(text).rstrip("。，；;、 ").strip() for _, text in ranked]
    marked = [number for number, text in enumerate(options, 1) if _MARKED_RIGHT.search(text)]
    if marked:
        options = [_MARKED_RIGHT.sub("", text) for text in options]
        draft = replace(draft, key=draft.key or "".join(f"({number})" for number in marked))
    return replace(
        draft,
        stem=unwrap(stem),
        options=tuple(options),
        labels=own_labels(run.labels[0].family, len(options)),
        fault=run.fault,
        first_index=draft.first_index if run.lettered else 1,
    )


def _split_last(text: str, opening: str, full_width: int | None) -> tuple[str, str]:
    """Nothing marks the end of the last option: it goes on only where its line was wrapped."""
    lines = text.split("\n")
    end = next((number for number, line in enumerate(lines) if line.strip()), 0) + 1
    while end < len(lines) and (line := lines[end].strip()):
        before = (opening if end == 1 else "") + lines[end - 1].rstrip()
        if before.endswith("。") or has_cue(line) or _stands_apart(line):
            break
        final = end + 1 == len(lines) or not lines[end + 1].strip()
        short = width(line) <= max(_SHORT_LINE, width(before))
        full = full_width is not None and width(before) >= full_width
        opens_passage = width(line) >= (full_width or 0) and has_cue("".join(lines[end : end + 9]))
        if not ((final and short) or (full and not opens_passage)):
            break
        end += 1
    return "\n".join(lines[:end]), "\n".join(lines[end:])


def _stands_apart(line: str) -> bool:
    return any(each.match(line) for each in (_ASIDE, GLOSS, REMARK)) or bool(
        _LONE_KEY.fullmatch(line)
    )


def _split_remark(text: str) -> tuple[str, str]:
    remark = re.search(f"\\n(?=(?:{REMARK.pattern}))", text)
    return (text[: remark.start()], text[remark.end() :]) if remark else (text, "")


def _with_remark(draft: Draft, remark: str) -> Draft:
    return replace(draft, explanation=unwrap(f"{remark}\n{draft.explanation}")) if remark else draft
