"""The grammar's third step: one question's text to its stem, options, key and explanation."""

from __future__ import annotations

import re
from dataclasses import replace

from pipeline.documents.lines import PICTURE, unwrap, width
from pipeline.exams import blanks
from pipeline.exams.draft import Draft, Kind, kind_of
from pipeline.exams.figures import needs_figure
from pipeline.exams.keys import notation
from pipeline.exams.paper import tags
from pipeline.exams.paper.answers import REMARK, part_answer
from pipeline.exams.paper.markers import SLOT, slot_content
from pipeline.exams.paper.options import LABELS, Run, are_parts, find_options
from pipeline.exams.paper.passages import GLOSS, has_cue, split_before_passage

_ABOUT = f"{tags.MARKS}|{tags.TYPE}|{tags.SOURCE}"
_LEADING = re.compile(f"\\s*+(?:(?P<slot>{SLOT})|{_ABOUT}|[題题][目幹干][：:])")
_TRAILING = re.compile(f"(?:(?P<slot>{SLOT})。?|{_ABOUT})\\s*+\\Z")
_ABOUT_AT_END = re.compile(f"(?:{tags.MARKS}|{tags.SOURCE})(?=\\s{{0,9}}$)", re.MULTILINE)
_MAY_BE_BLANK = re.compile(r"[(（【〔][\s)）①-⑳]|[_＿﹍ˍ]")
_OPENS_NO_SENTENCE = re.compile(r"\s*(?:是(?![否非])|[的、，]|又[稱称])")
_FILLED_BLANK = re.compile(
    f"[(（](?P<pad>[ \\u3000]*+)(?P<key>{notation.LETTER}(?:[、, ]?{notation.LETTER}){{0,7}})"
    "[ \\u3000]*+[)）]"
)
_NAMED_THING = re.compile("[處处地點点區区國国線线城段項项]")
_GLOSSED = re.compile(r"(?:[元年電电\dA-Za-z]|元[前後后])\Z")
_NOT_BEFORE_A_SLOT = re.compile("[圖图表和與与及或、同]|[(（]\\w[)）]")
_MARKED_RIGHT = re.compile(r"\s*(?:[(（](?:正[確确]答案|答案|[對对√✓])[)）]|[✓✔])$")
_LONE_KEY = re.compile(f"{notation.VALUE}(?:[(（][對对][)）])?")
_ASIDE = re.compile(
    f"[{PICTURE}【◎※▲]|\\d\\d?$"
    "|(?:附?[圖图表]|照片) ?[(（]?[\\d一二三四五六七八九十]+[)）]?(?:$|\\s)"
)
_OPTIONLESS = (Kind.TRUE_FALSE, Kind.FILL_IN, Kind.MATCHING, Kind.WRITTEN)
_SHORT_LINE = 30
_TAIL = 60


def read_question(text: str, draft: Draft, full_width: int | None) -> tuple[Draft, str]:
    """Fill in `draft`, and return the text after the question that is no part of it."""
    if filled_in := _read_fill_in(text, draft):
        return filled_in
    parted = part_answer(text)
    draft, body = _peel_start(_with_remark(draft, parted.explanation), parted.body)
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
        draft, stem = _peel_end(draft, stem, statement=True)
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
    draft, body = _peel_start(_with_remark(draft, parted.explanation), parted.body)
    run = find_options(f"{body}\n{parted.key}" if "\n" in parted.key else body)
    if run and _offers_a_choice(run, draft.kind):
        return None
    body, loose = split_before_passage(body)
    body, remark = _split_remark(body)
    stem, key = blanks.emptied(_ABOUT_AT_END.sub("", body))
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
    apart = all(label.spaced for label in run.labels) or (
        run.labels[0].spaced and len(run.labels) > 3
    )
    return run.lettered and apart and len(run.labels) > 2 and not are_parts(draft.options)


def _with_options(draft: Draft, stem: str, run: Run, last: str) -> Draft:
    stem, last = stem.rstrip(), last.rstrip()
    if stem.endswith(("(", "（")) and last.rstrip("。").endswith((")", "）")):
        stem, last = stem[:-1], last.rstrip("。")[:-1]
    draft, stem = _peel_end(draft, stem, statement=False)
    last = _ABOUT_AT_END.sub("", last).rstrip() or last
    if not draft.key and not _MARKED_RIGHT.search(last):
        draft, last = _peel_end(draft, last, statement=False)
    if not draft.key and (filled := _key_in_stem(stem, run, draft.slot)):
        draft = replace(draft, key=filled["key"])
        stem = f"{stem[: filled.start()]}（ ）{stem[filled.end() :]}"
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
        fault=run.fault,
        first_index=draft.first_index if run.lettered else 1,
    )


def _key_in_stem(stem: str, run: Run, has_slot: bool) -> re.Match[str] | None:
    """In 圖中（A）處 and 西元前（BC） the letters are content, and in 沿海的（AC）等省 a key."""
    filled, *others = [*_FILLED_BLANK.finditer(stem)] or [None]
    if filled is None or others:
        return None
    if filled["pad"]:
        return filled
    ranks = [LABELS[letter][1] for letter in filled["key"] if letter in LABELS]
    in_order = ranks == sorted(set(ranks)) and ranks[-1] < len(run.labels)
    before, after = stem[: filled.start()], stem[filled.end() :]
    names = _is_reference(before) or _NAMED_THING.match(after) or _GLOSSED.search(before[-3:])
    has_slot |= blanks.has_blank(stem) or needs_figure(stem)
    return filled if in_order and run.lettered and not (names or has_slot) else None


def _peel_start(draft: Draft, text: str) -> tuple[Draft, str]:
    """Take off the slot, the marks and the type that may open a question."""
    while found := _LEADING.match(text):
        if found["slot"] and (
            draft.slot
            or draft.kind is Kind.FILL_IN
            or _is_content(found["slot"].strip(), text[found.end() :])
        ):
            break
        draft, text = _noted(draft, found), text[found.end() :]
    return draft, text


def _is_content(slot: str, after: str) -> bool:
    """A blank to fill in, or the first label of a question that has no stem of its own."""
    label = slot[1:-1]
    if slot[0] in "_＿":
        return not slot_content(slot)
    if not slot_content(slot):
        return bool(_OPENS_NO_SENTENCE.match(after)) and not find_options(after)
    if label not in LABELS or LABELS[label][1]:
        return False
    second = after.find(slot.replace(label, chr(ord(label) + 1)))
    return second >= 0 and slot not in after[:second]


def _peel_end(draft: Draft, text: str, *, statement: bool) -> tuple[Draft, str]:
    while found := _TRAILING.search(text, max(0, len(text.rstrip()) - _TAIL)):
        before = text[: found.start()].rstrip()
        if slot := found["slot"]:
            content = slot_content(slot)
            ended = (
                before.endswith(("。", "？", "?", ".", "！", "：")) or len(slot) > len(content) + 2
            )
            if slot[0] in "_＿" or not before or (content and draft.key):
                break
            if content and not ended and (content.isdecimal() or _is_reference(before)):
                break
            # 最長的河是（　）。 is a blank to fill in, where no options follow.
            blank = not content and not before.endswith(("。", ".", "！", "？", "?"))
            if statement and blank and draft.kind is not Kind.TRUE_FALSE:
                break
        draft, text = _noted(draft, found), before
    return draft, text


def _is_reference(before: str) -> bool:
    return any(
        match.end() == len(before[-3:]) for match in _NOT_BEFORE_A_SLOT.finditer(before[-3:])
    )


def _noted(draft: Draft, found: re.Match[str]) -> Draft:
    if found["slot"]:
        return replace(draft, slot=True, key=draft.key or slot_content(found["slot"]))
    if found["tag"] and (kind := kind_of(found["tag"])) is not Kind.GROUP:
        return replace(draft, kind=kind)
    return draft


def _split_last(text: str, opening: str, full_width: int | None) -> tuple[str, str]:
    """Nothing marks the end of the last option: it goes on only where its line was wrapped."""
    lines = text.split("\n")
    end = next((number for number, line in enumerate(lines) if line.strip()), 0) + 1
    while end < len(lines) and (line := lines[end].strip()):
        before = (opening if end == 1 else "") + lines[end - 1].rstrip()
        apart = any(each.match(line) for each in (_ASIDE, GLOSS, REMARK)) or _LONE_KEY.fullmatch(
            line
        )
        if before.endswith("。") or apart or has_cue(line):
            break
        final = end + 1 == len(lines) or not lines[end + 1].strip()
        short = width(line) <= max(_SHORT_LINE, width(before))
        full = full_width is not None and width(before) >= full_width
        opens_passage = width(line) >= (full_width or 0) and has_cue("".join(lines[end : end + 9]))
        if not ((final and short) or (full and not opens_passage)):
            break
        end += 1
    return "\n".join(lines[:end]), "\n".join(lines[end:])


def _split_remark(text: str) -> tuple[str, str]:
    remark = re.search(f"\\n(?=(?:{REMARK.pattern}))", text)
    return (text[: remark.start()], text[remark.end() :]) if remark else (text, "")


def _with_remark(draft: Draft, remark: str) -> Draft:
    return replace(draft, explanation=unwrap(f"{remark}\n{draft.explanation}")) if remark else draft
