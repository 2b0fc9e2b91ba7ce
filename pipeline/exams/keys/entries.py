"""One line of a key list to its entries."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pipeline.exams.keys import notation
from pipeline.exams.keys.labels import Label
from pipeline.exams.paper.answers import EXPLANATION_LABEL
from pipeline.exams.paper.tags import MARKS
from pipeline.words import NOTHING, Words

KEY = f"(?:{notation.VALUE}|[#＃／/]|略)"
TO = " ?(?:[-–—－~～]{1,4}|至|到) ?"
PREFIX = re.compile(
    r"[【\[]?(?:[參参]考|[標标][準准]|正[確确])?(?:答案|解答|(?i:answers?))[】\]]?[：:]?\s*"
)
_PARTS = f"(?:[(（]\\d[)）] ?{KEY}[\\s；;，,]*+){{2,}}"
_NUMBER = r"(?:第 ?|(?P<bracket>[(（【]))?(?P<number>\d{1,5})(?: ?[題题]|\.0(?=\t))?"
_STOP = r"\s*+[.、．:：)）】]{1,2}\s*+"
_MARK = re.compile(f"{notation.TRUTH}|{notation.LETTER}|[①-⑩\\d]")
_RUN = f"(?:[(（]? ?(?:{notation.TRUTH}|{notation.LETTER}|[①-⑩]) ?[)）]?[\\s、,，/]*+)++"
_DIGIT_RUN = f"(?:\\d(?!\\d{{0,2}}{TO}\\d)[\\s、,，]*+)++"
_PAIR = re.compile(
    f"{_NUMBER}(?:{TO}(?P<last>\\d{{1,5}}+)(?: ?[題题])?"
    f"(?:{_STOP}|\\s*+)(?P<run>{_RUN}|{_DIGIT_RUN})"
    f"|(?:{_STOP}|\\s*+(?:[-–—－→]{{1,2}} ?)?)(?P<value>{_PARTS}|{KEY})"
    f"|(?:{_STOP}|\\s++)(?P<digit>\\d)(?![\\d.]))(?:{MARKS})?[\\s,，;；、。|]*+"
)
_BARE_RUN = re.compile(_RUN)
ENTRY = re.compile(
    f"{_NUMBER}(?:{_STOP}|\\s*+)(?P<label>{PREFIX.pattern})?"
    f"(?P<value>{_PARTS}|(?![(（]1[)）]\\s*+[^\\s。解詳详【]){KEY})"
    f"(?:[。.．]?\\s*+(?P<explained>{EXPLANATION_LABEL})|[。.．，,：:\\s]+|$)"
)
_WORDED = re.compile(
    r"(?<![^\s；;，,、。])"
    r"(?:[(（](?P<bracketed>\d{1,3})[)）]|(?P<plain>\d{1,3})(?: ?[.、．:：)）]|\t))"
)
_EXPLAINED = re.compile(EXPLANATION_LABEL)
_IS_KEY = re.compile(f"{_PARTS}|{KEY}|\\d")
_LONGEST_RANGE = 200


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    key: str
    place: Words
    section: str = ""
    explanation: str = ""
    label: Label = frozenset()
    fault: Words = NOTHING
    """Why the keys around this one cannot be trusted, if the paper has its number."""
    beside: bool = False
    """Whether it stands among the questions, and so need not be one of a complete list."""

    @property
    def worded(self) -> bool:
        """Whether the key is a text, and not a mark."""
        return not _IS_KEY.fullmatch(self.key.upper())

    @property
    def is_mark(self) -> bool:
        """Whether it is the key of a choice or a statement."""
        return not self.worded and self.key not in notation.WRITTEN_MARKS


def pairs_in(text: str, place: Words, *, trusted: bool) -> list[Entry]:
    """The numbers and keys of a line that holds nothing else."""
    entries: list[Entry] = []
    text, position = text.strip(), 0
    while position < len(text):
        pair = _PAIR.match(text, position)
        # Outside a key list, `(1)A (2)B` are options and `1.5 2.5` are measurements.
        if not pair or (not trusted and (pair["bracket"] or pair["digit"])):
            return []
        number, run = int(pair["number"]), pair["run"]
        if run and not trusted and (len(_MARK.findall(run)) < 3 or run[0].isdecimal()):
            return []
        if run:
            entries += ranged(range(number, int(pair["last"]) + 1), run, place)
        else:
            entries.append(Entry(number, (pair["value"] or pair["digit"]).strip(), place))
        position = pair.end()
    return entries


def ranged(numbers: range, run: str, place: Words) -> list[Entry]:
    """1-3 CAD, or 1-2 AC BD."""
    marks, groups = _MARK.findall(run), _groups(run)
    return in_turn(numbers, groups if len(groups) == len(numbers) else marks, place)


def in_turn(numbers: range, keys: list[str], place: Words) -> list[Entry]:
    """One key too few or too many may have shifted the rest, unless the paper ends there."""
    fault = Words(
        f"numbers {numbers.start} to {numbers.stop - 1} have {len(keys)} keys",
        f"第 {numbers.start} 至 {numbers.stop - 1} 題共有 {len(keys)} 個答案",
    )
    if len(keys) > len(numbers) or len(numbers) > _LONGEST_RANGE + len(keys):
        return [Entry(numbers.start, "", place, fault=fault)]
    entries = [Entry(number, key, place) for number, key in zip(numbers, keys, strict=False)]
    return entries + [Entry(number, "", place, fault=fault) for number in numbers[len(keys) :]]


def bare_keys(text: str, *, several: bool) -> list[str]:
    """CADBB ACD is a key to a letter; A BC D, or any run under 多選題, is a key to a group."""
    if not _BARE_RUN.fullmatch(text):
        return []
    groups = _groups(text)
    uneven = len(set(map(len, groups[:-1]))) > 1 or len(groups[-1]) > len(groups[0])
    return groups if several or (uneven and min(map(len, groups)) == 1) else _MARK.findall(text)


def worded_in(text: str, place: Words) -> list[Entry]:
    """1.濁水溪 2.玉山: whatever stands between numbers that count on from the line's first."""
    first = _WORDED.match(text)
    if not first:
        return []
    style, starts = first.lastgroup or "", [first]
    for found in _WORDED.finditer(text, first.end()):
        if found[style] and int(found[style]) == int(first[style]) + len(starts):
            starts.append(found)
    ends = [*(found.start() for found in starts[1:]), len(text)]
    entries = []
    for found, end in zip(starts, ends, strict=True):
        key, *remarks = _EXPLAINED.split(re.sub(MARKS, "", text[found.end() : end]))
        key = key.strip(" \t\u3000；;，,、。")
        key = key[prefix.end() :] if (prefix := PREFIX.match(key)) else key
        key = re.sub(r"\A[(（]\s*+([^()（）]*)[)）]\Z", r"\1", key).strip()
        entries.append(Entry(int(found[style]), key, place, explanation="".join(remarks)))
    return [entry for entry in entries if entry.key]


def _groups(run: str) -> list[str]:
    return [
        "".join(marks)
        for each in re.split(r"[\s、,，/)）]+", run)
        if (marks := _MARK.findall(each))
    ]
