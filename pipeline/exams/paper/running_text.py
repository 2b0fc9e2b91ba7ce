"""Which of a page's boxes and tables are the paper's own text, and no material for a question."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pipeline.documents.layout import cues
from pipeline.documents.lines import Aside, Line
from pipeline.exams.paper.passages import group_in, has_cue, is_instruction

_KEY_CELL = re.compile(r"(?:\d+\s*[.、．]?\s*)?(?:[A-HＡ-Ｈ]{1,5}|[①-⑧OXTF○〇╳×✕√✓])")
_KEY_HEADING = re.compile(
    r"(?:標準|标准|正[確确]|參考|参考)?\s*(?:答\s*案|解\s*答)|[題题]\s*[號号目幹干]|(?i:answer)"
)
_CHOICE = re.compile(r"[甲乙丙丁戊ㄅ-ㄏA-HＡ-Ｈ][、.．)）]|[①-⑩]")
_ANSWER = re.compile(r"\W?(?:正[確确]|參考|参考)?(?:答案|解答|解析|[詳详]解)")
_EXPLANATION = re.compile(r"\W?(?:解析|[詳详]解|(?:參考|参考)?(?:答案|解答)\W*$)")
_RUBRIC = re.compile(r"[說说]\s*明[：:]|注意事[項项]|作答")


def running_text(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines that the grammar reads, each with its index.

    They take in the boxes and tables that hold keys, explanations, instructions or choices.
    """
    if not any(line.asides for line in lines):
        return lines
    text: list[Line] = []
    begun = asking = explaining = False
    for line in lines:
        begun = begun or bool(cues.QUESTION.match(line.text) or numbers_named(line))
        if cues.NUMBER.match(line.text) or cues.HEADING.match(line.text) or has_cue(line.text):
            asking, explaining = not cues.HEADING.match(line.text), False
        explaining = explaining or bool(_EXPLANATION.match(line.text))
        opened = [
            aside
            for aside in line.asides
            if aside.lines and not aside.picture
            if explaining
            or _is_running_text(aside, line, begun)
            or (not asking and _offers_choices(aside))
        ]
        text.append(replace(line, asides=tuple(a for a in line.asides if a not in opened)))
        for aside in opened:
            text += aside.lines if begun else _without_rules(aside.lines)
    return [replace(line, index=index) for index, line in enumerate(text)]


def _is_running_text(aside: Aside, line: Line, begun: bool) -> bool:
    first = aside.lines[0].text
    if not aside.caption and (not begun or _ANSWER.match(first) or _lists_keys(aside.lines)):
        return True
    if "\t" in first:
        return False
    if _RUBRIC.match(first) and cues.HEADING.match(line.text) and is_instruction(first):
        return True
    # Where no numbers say whose a passage is, the grammar judges that from the passage.
    unnumbered = has_cue(line.text) and not numbers_named(line)
    return has_cue(first) or (unnumbered and not cues.NUMBER.match(line.text))


def _offers_choices(aside: Aside) -> bool:
    """Whether it is a labelled list, as a section of matching questions opens with."""
    text = " ".join(line.text for line in aside.lines)
    return not (aside.caption or "。" in text) and len(_CHOICE.findall(text)) > 1


def numbers_named(line: Line) -> range | None:
    group = group_in(line.text, needs_cue=True)
    return group.numbers if group else None


def _without_rules(lines: Sequence[Line]) -> Sequence[Line]:
    """Of a box of instructions, only what describes the paper: the rest looks like questions."""
    told = [line for line in lines if is_instruction(line.text)]
    if len(told) < 3 or not any(_RUBRIC.search(line.text) for line in lines[:2]):
        return lines
    return [replace(line, asides=()) for line in told if not cues.NUMBER.match(line.text)]


def _lists_keys(rows: Sequence[Line]) -> bool:
    cells = [
        cell for row in rows for cell in row.text.split("\t" if "\t" in row.text else None) if cell
    ]
    keys = sum(bool(_KEY_CELL.fullmatch(cell)) for cell in cells)
    numbered = sum(cell[0].isdecimal() for cell in cells)
    headed = any(map(_KEY_HEADING.fullmatch, cells))
    return headed or (numbered > 2 and 3 * keys > len(cells))
