"""Moodle's GIFT format: `::title::stem{=right ~wrong}`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.documents.lines import Line
from pipeline.exams.banks import moodle
from pipeline.exams.banks.matching import paired
from pipeline.exams.blanks import BLANK
from pipeline.exams.content import Paper
from pipeline.exams.draft import Draft, Kind
from pipeline.words import Words

_ANSWERS = re.compile(
    r"(?<!\\)\{\s*+(?:(?:[=~]|#\s*[-=\d])[^{}]*|(?:T|F|TRUE|FALSE)\s*+(?:#[^{}]*)?)\}"
)
_NOTATION = r"\s*+(?:\[(?P<notation>html|moodle|plain|markdown)\])?"
_QUESTION = re.compile(
    r"\s*+(?>::(?P<title>[^{}]*?)::)?"
    + _NOTATION
    + r"(?P<before>[^{}]*+)(?:\{(?P<answers>[^{}]*)\}(?P<after>[^{}]*))?"
)
_TEXT = re.compile(f"{_NOTATION}(?P<text>.*)", re.DOTALL)
_CHOICE = re.compile(r"([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^=~#]*)(?:#([^=~]*))?")
_EXACT_NUMBER = re.compile(r"(-?[\d.]+)(?::0*\.?0*)?")
_SPECIAL = "\\~=#{}:"
# Escaped characters are parked in a private plane while the unescaped ones are read as syntax.
_PARKING = 0xF0000
_PARKED = {ord(character) + _PARKING: character for character in _SPECIAL}
_ESCAPE = re.compile(r"\\([\\~=#{}:n])")
_NO_BRACES = Words("no single pair of braces with answers", "找不到恰好一組寫著答案的大括號")


def is_gift(lines: Sequence[Line]) -> bool:
    return bool(_ANSWERS.search("\n".join(line.text for line in lines[:200])))


def read_gift(lines: Sequence[Line]) -> Paper:
    drafts: list[Draft] = []
    notes = []
    for block in _blocks(lines):
        text = _ESCAPE.sub(_parked, "\n".join(line.text for line in block))
        place, found = block[0].place, _QUESTION.fullmatch(text)
        if not found:
            drafts.append(Draft(place, _shown(text, ""), fault=_NO_BRACES))
        elif found["answers"] is None:
            notes.append(moodle.description_note(place, _shown(found["before"], "")))
        else:
            drafts += _drafts(found, place)
    return Paper(drafts, notes=notes)


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """A blank line parts questions; so does a new line with its own title or answers."""
    block: list[Line] = []
    closed = False
    for line in lines:
        text = line.text.strip()
        if text.startswith(("//", "$CATEGORY")):
            continue
        if block and (not text or (closed and (text.startswith("::") or "{" in text))):
            yield block
            block, closed = [], False
        if text:
            block.append(line)
            closed = closed or bool(re.search(r"(?<!\\)\}", text))
    if block:
        yield block


def _drafts(question: re.Match[str], place: Words) -> list[Draft]:
    notation = question["notation"] or ""
    blank = BLANK if _shown(question["after"], notation) else ""
    answers, _, feedback = question["answers"].strip().partition("####")
    draft = Draft(
        place,
        _shown(question["before"] + blank + question["after"], notation),
        explanation=_shown(feedback, notation),
        id=_shown(question["title"] or "", "plain"),
    )
    verdict = answers.partition("#")[0].strip()
    if verdict.upper() in ("T", "F", "TRUE", "FALSE"):
        return [replace(draft, key=verdict, kind=Kind.TRUE_FALSE)]
    if not answers.strip():
        return [replace(draft, kind=Kind.WRITTEN)]
    if answers.startswith("#"):
        return [_numerical(draft, _choices(answers[1:], "plain"))]
    if "~" in answers:
        weights = [float(weight or 0) for _, weight, *_ in _CHOICE.findall(answers)]
        single = "=" in answers or not any(weight > 0 for weight in weights)
        return [moodle.with_choices(draft, _choices(answers, notation), single=single)]
    if "->" in answers:
        sides = (text.partition("->") for _, _, text, _ in _CHOICE.findall(answers))
        return paired(draft, [(_shown(a, notation), _shown(b, "plain")) for a, _, b in sides])
    return [moodle.with_short_answers(draft, _choices(answers, "plain"))]


def _numerical(draft: Draft, choices: Sequence[moodle.Choice]) -> Draft:
    """A range cannot be a key, so only a number without tolerance makes a blank."""
    exact = [
        replace(choice, text=number[1])
        for choice in choices
        if choice.weight >= moodle.FULL_MARKS and (number := _EXACT_NUMBER.fullmatch(choice.text))
    ]
    return moodle.with_short_answers(draft, exact) if exact else replace(draft, kind=Kind.WRITTEN)


def _choices(answers: str, notation: str) -> list[moodle.Choice]:
    """A lone answer needs no sign."""
    return [
        moodle.Choice(
            _shown(text, notation),
            float(weight or moodle.FULL_MARKS * (sign == "=")),
            _shown(feedback, notation),
        )
        for sign, weight, text, feedback in _CHOICE.findall(answers)
        or _CHOICE.findall(f"={answers}")
    ]


def _parked(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else chr(ord(escape[1]) + _PARKING)


def _shown(text: str, notation: str) -> str:
    """Any text may name a notation of its own, and otherwise has the question's."""
    found = _TEXT.fullmatch(text)
    assert found
    return moodle.shown(found["text"].translate(_PARKED), found["notation"] or notation)
