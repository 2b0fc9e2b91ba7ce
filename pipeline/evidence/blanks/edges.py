"""Features of a span's two edges: the words that meet there, and how near the stem's words are."""

from __future__ import annotations

import re
from itertools import takewhile

from pipeline.evidence.blanks.setting import JOINS, SHARE_SCALE, Row, Setting
from pipeline.evidence.blanks.spans import FUNCTION_CHARACTERS

_NEAR, _FAR = 0.8, 0.95
_CLAUSE, _ITEM = re.compile("[^,;:。]*"), re.compile("[^,;:。、或]*")


def left(setting: Setting, start: int) -> Row:
    beyond, cloze = setting.text[:start][::-1], setting.cloze
    row = _meeting(setting, beyond, cloze.left[::-1], cloze.right, start, start - 1)
    row |= _nearness(setting, beyond, start, True)
    return {f"left_{name}": value for name, value in row.items()}


def right(setting: Setting, end: int) -> Row:
    beyond, cloze = setting.text[end:], setting.cloze
    row = _meeting(setting, beyond, cloze.right, cloze.left[::-1], end - 1, end)
    row |= _nearness(setting, beyond, end, False)
    return {f"right_{name}": value for name, value in row.items()}


def _meeting(setting: Setting, beyond: str, same: str, other: str, inner: int, outer: int) -> Row:
    """`beyond` runs away from the span; `same` and `other` run away from the blank."""
    word, character, stem = setting.words[inner], setting.text[inner], setting.cloze.text
    neighbour = setting.words[outer] if beyond else None
    next_tag, next_text = (neighbour.tag, neighbour.text) if neighbour else ("x", "。")
    beyond = beyond.lstrip("「」“”『』")
    cue = same[:1] if same[:1].isalnum() else "。"
    agreeing = takewhile(bool, map(str.__eq__, beyond, same)) if cue.isalnum() else ()
    matched = len(list(agreeing))
    nearby = [one for one in same[:4] if one.isalnum() and one not in "的是了在"]
    sibling_asked = any(one.isalnum() and one in stem for one in beyond[1:3])
    names = (
        f"match={min(matched, 5)}",
        f"loose={sum(one in beyond[:5] for one in nearby)}",
        f"crossed={sum(one.isalnum() and one in beyond[:6] for one in other[:5])}",
        f"tag={word.tag}",
        f"size={min(len(word.text), 4)}",
        f"tags={word.tag} {next_tag}",
        f"function={character in FUNCTION_CHARACTERS} {beyond[:1] in FUNCTION_CHARACTERS}",
        f"sizes={min(len(word.text), 3)} {min(len(next_text), 3)} {next_tag}",
        f"word={word.text}",
        f"character={character}",
        f"neighbour={next_text}",
        f"cue_tag={cue} {word.tag}",
        f"cue_neighbour={cue} {next_text}",
        f"splits={neighbour is word} {bool(matched)}",
        f"asked={word.text in stem} {next_text in stem} {next_tag[0]}",
        f"repeats={character == cue} {character in same[:3]}",
        f"listed={next_text in JOINS} {same[:1] in JOINS} {sibling_asked}",
    )
    return dict.fromkeys(names, 1.0)


def _nearness(setting: Setting, beyond: str, edge: int, is_left: bool) -> Row:
    """The weight of the stem's terms on one side of the span, fading with distance."""
    clause, item = (len(pattern.findall(beyond)[0]) for pattern in (_CLAUSE, _ITEM))
    row: Row = {}
    for term, places in setting.places.items():
        gaps = (edge - at - len(term) if is_left else at - edge for at in places)
        gap = min((gap for gap in gaps if gap >= 0), default=None)
        if gap is not None:
            order = "same" if (term in setting.cloze.left) == is_left else "crossed"
            fades = {
                "near": _NEAR**gap,
                "far": _FAR**gap,
                "clause": gap < clause,
                "item": gap < item,
            }
            for name, fade in fades.items():
                key = f"{order}_{name}"
                row[key] = row.get(key, 0.0) + SHARE_SCALE * setting.weights[term] * fade
    return row
