"""Moodle's GIFT format: `::title::stem{=right ~wrong}`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.documents.lines import Line, base_text, unwrap
from pipeline.exams.draft import Draft, Kind
from pipeline.records import LETTERS

_ANSWERS = re.compile(r"(?<!\\)\{\s*(?:[=~][^{}]*|(?:T|F|TRUE|FALSE)\s*(?:#[^{}]*)?)\}")
_QUESTION = re.compile(
    r"\s*(?:::(?P<title>[^{}]*?)::)?\s*(?:\[(?:html|moodle|plain|markdown)\])?"
    r"(?P<before>[^{}]*)\{(?P<answers>[^{}]*)\}(?P<after>[^{}]*)"
)
_CHOICE = re.compile(r"([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^=~#]*)(?:#([^=~]*))?")
_SPECIAL = "\\~=#{}:"
# Escaped characters are parked in a private plane while the unescaped ones are read as syntax.
_PARKED = {ord(character) + 0xF0000: character for character in _SPECIAL}
_ESCAPE = re.compile(r"\\([\\~=#{}:n])")
_TAG = re.compile(r"</?(?:p|br|span|b|i|strong|em|div)\b[^<>]*>")


def is_gift(lines: Sequence[Line]) -> bool:
    return bool(_ANSWERS.search("\n".join(line.text for line in lines[:200])))


def read_gift(lines: Sequence[Line]) -> list[Draft]:
    return [_draft(block) for block in _blocks(lines)]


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


def _draft(block: Sequence[Line]) -> Draft:
    text = base_text("\n".join(line.text for line in block))
    text = _ESCAPE.sub(lambda m: "\n" if m[1] == "n" else chr(ord(m[1]) + 0xF0000), text)
    found = _QUESTION.fullmatch(text)
    if not found:
        return Draft(block[0].place, _plain(text), fault="no single pair of braces with answers")
    blank = "＿＿" if found["after"].strip() else ""
    answers, _, feedback = found["answers"].partition("####")
    draft = Draft(
        block[0].place,
        _plain(found["before"] + blank + found["after"]),
        explanation=_plain(feedback),
        id=_plain(found["title"] or ""),
    )
    verdict = answers.partition("#")[0].strip()
    if verdict.upper() in ("T", "F", "TRUE", "FALSE"):
        return replace(draft, key=verdict, kind=Kind.TRUE_FALSE)
    choices = _CHOICE.findall(answers)
    if "~" not in answers or answers.lstrip().startswith("#"):
        return replace(draft, kind=Kind.WRITTEN)
    marked = list(zip(LETTERS, choices, strict=False))
    right = [letter for letter, (sign, weight, *_) in marked if sign == "=" or weight == "100"]
    partly = [letter for letter, (_, weight, *_) in marked if float(weight or 0) > 0]
    return replace(
        draft,
        options=tuple(_plain(option) for _, _, option, _ in choices),
        key="/".join(right) or "".join(partly),
        explanation=draft.explanation or _plain("\n".join(remark for *_, remark in choices)),
    )


def _plain(text: str) -> str:
    return unwrap(_TAG.sub("", text).translate(_PARKED))
