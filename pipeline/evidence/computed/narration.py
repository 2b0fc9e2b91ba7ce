"""Order without numbers: from sequence words, words of direction, and the order of the text."""

from __future__ import annotations

import re

from pipeline.evidence.computed.places import Place
from pipeline.evidence.computed.scales import FROM_TO, Scale, scale_of
from pipeline.text.aligned import aligned
from pipeline.text.quantities.numerals import NUMERAL, value_of

_STAGES = (
    re.compile("最早|最初|起初|首先|一开始|第一步|早[期年]|从前|^以前|过去|古[代时]|原本|传统"),
    re.compile("后来|之后|随后|接[着下]|然后|其次|再来"),
    re.compile("最后|最终|现[在今代]|如今|今[日天]|目前|近[年来]"),
)
_STEP = re.compile(f"(?:步骤|阶段)({NUMERAL})|第({NUMERAL})个?(?:步|阶段)")
_SEQUENCE = re.compile("先|再|接[着下]|然后|[之以随最]后|后[,来]|才|依[序次]|步骤|→|演变|逐渐|到了")
_BEFORE = re.compile("(?<![目从提眼面年])[之以]?前(?:[,要应须先必]|$)")
_REPLACES = re.compile("取代|代替|源[自于]|来自|继承")
_IN_SEQUENCE, _IN_PARAGRAPH, _IN_LESSON, _ACROSS_LESSONS = 0.85, 0.55, 0.45, 0.1
_NAMED = 0.8


def told_before(a: Place, b: Place, scale: Scale) -> float:
    """From 1, if the wording surely puts `a` lower on the scale than `b`, to -1."""
    first, second = _position(a), _position(b)
    if first == second:
        return 0.0
    if first > second:
        return -told_before(b, a, scale)
    return _earlier(a, b) if scale.is_time else _lower(a, b, scale)


def _position(place: Place) -> tuple[str, int, float]:
    return place.paragraph.passage.document, place.paragraph.passage.number, place.offset


def _earlier(a: Place, b: Place) -> float:
    """The text has `a` first."""
    if a.paragraph.passage.document != b.paragraph.passage.document:
        return _ACROSS_LESSONS
    steps = _step(a), _step(b)
    if all(steps) and steps[0] != steps[1]:
        return _IN_SEQUENCE if steps[0] < steps[1] else -_IN_SEQUENCE
    one, other = _stage(a), _stage(b)
    same_paragraph = a.paragraph is b.paragraph
    if same_paragraph and a.clause.sentence_number == b.clause.sentence_number:
        between = _text(a)[int(a.offset) : int(b.offset)]
        if (b.index - a.index < 2 and _BEFORE.search(between)) or _REPLACES.search(between):
            return -_IN_PARAGRAPH
    if one is not None and other is not None and one != other:
        return _IN_SEQUENCE if one < other else -_IN_PARAGRAPH
    if not same_paragraph:
        return _IN_LESSON
    told = _text(a)[a.clause.start : b.clause.start + len(b.clause.folded)]
    return _IN_SEQUENCE if _SEQUENCE.search(told) else _IN_PARAGRAPH


def _step(place: Place) -> float:
    """The number of the step that the place is under; 0 for none."""
    steps = _STEP.findall(_text(place), 0, int(place.offset))
    return value_of("".join(steps[-1])) if steps else 0


def _stage(place: Place) -> int | None:
    """Early, middle or late, by the last such word before the place in its sentence."""
    for clause in reversed(place.paragraph.clauses[: place.index + 1]):
        if clause.sentence_number == place.clause.sentence_number:
            for stage, words in enumerate(_STAGES):
                if words.search(clause.folded):
                    return stage
    return None


def _lower(a: Place, b: Place, scale: Scale) -> float:
    """The text has `a` first."""
    one, other = _pole(a, scale.poles), _pole(b, scale.poles)
    if one is not None and other is not None and one != other:
        return _NAMED if one < other else -_NAMED
    if a.paragraph is not b.paragraph:
        return 0.0
    for direction in FROM_TO.finditer(_text(a)):
        told = scale_of(direction["first"], "")
        if told.poles == scale.poles and not told.is_time:
            return _NAMED if told.rising else -_NAMED
    if one != other and a.index != b.index:
        return _IN_LESSON if (one or 0) < (other or 0) else -_IN_LESSON
    return 0.0


def _pole(place: Place, poles: str) -> int | None:
    """-1, 0 or 1 for a place whose clause says 北部, 中部 or 最南."""
    if not poles:
        return None
    word = f"([{poles}中])"
    found = re.finditer(f"最{word}|{word}[部边侧端方游层段期]", place.clause.folded)
    at = place.offset - place.clause.start
    nearest = min(found, key=lambda match: abs(match.start() + 2 - at), default=None)
    return nearest and f"{poles[0]}中{poles[1]}".index(nearest[1] or nearest[2]) - 1


def _text(place: Place) -> str:
    return aligned(place.paragraph.passage.text)
