"""The run of labelled options in a question's text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pipeline.exams.blanks import has_blank
from pipeline.exams.paper.tags import MARKS
from pipeline.records import LETTERS
from pipeline.words import NOTHING, Words

_FAMILIES = {
    "letter": ("ABCDEFGHIJKL", "ＡＢＣＤＥＦＧＨＩＪＫＬ"),
    "small": ("abcdefgh", "ａｂｃｄｅｆｇｈ"),
    "digit": ("123456789", "１２３４５６７８９"),
    "circled": ("①②③④⑤⑥⑦⑧⑨⑩",),
    "stem": ("甲乙丙丁戊己庚辛",),
}
LABELS = {
    label: (family, rank)
    for family, spellings in _FAMILIES.items()
    for spelling in spellings
    for rank, label in enumerate(spelling)
}
_ANY = f"[{''.join(LABELS)}]"
_LABEL = re.compile(
    f"[(（\\[【] ?(?P<bracketed>{_ANY}) ?[)）\\]】](?:[.．、](?![\\d(（]))?"
    "|(?P<circled>[①-⑩])[.．]?"
    "|(?<![A-Za-z.(（])(?P<letter>[A-LＡ-Ｌa-h甲乙丙丁戊己庚辛]) ?(?P<stop>[.、．:：)）])"
    "(?![A-Z]\\.(?!\\S*\\d))"
    "|(?<![\\d.(（])(?P<digit>[1-9１-９])[.、．)）](?:(?!\\d)|(?=\\d{3,4}年))"
)
_BARE_LABEL = re.compile(r"(?<![^\s？?：:。)）])(?P<letter>[A-HＡ-Ｈ])(?P<stop>)(?![A-Za-z])")
_SPACE_BEFORE = " \t\n\u3000？?。：:)）"
_NAMES_ITEMS = re.compile(r"[\sA-La-h\d①-⑩甲乙丙丁戊己()（）、,，。→>＞和與与及-]+")
_TASK = re.compile(
    f"[？?](?![」』”])|何者|哪[一個个項项些]|下列|{MARKS}"
    "|^(?:[請请試试]|[簡简][述要]|[寫写指]出|列[舉举出])"
)
_RUN_TOGETHER = Words("two sets of options run together", "兩組選項連在一起")
_NO_TEXT = Words("the options have no text", "選項沒有文字")
_MOST_STARTS = 8
_MOST_LABELS = 80


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    family: str
    rank: int
    punctuation: str
    spaced: bool


@dataclass(frozen=True, slots=True)
class Run:
    labels: tuple[Label, ...]
    """In the order of the text, which for two columns is not the order of the letters."""
    texts: tuple[str, ...]
    """The last runs on to the end of the question's text."""
    fault: Words = NOTHING

    @property
    def start(self) -> int:
        return self.labels[0].start

    @property
    def lettered(self) -> bool:
        return self.labels[0].family == "letter"


def own_labels(family: str, count: int) -> tuple[str, ...]:
    """What a paper calls that many options; nothing for our own A, B, C."""
    return () if family == "letter" else tuple(_FAMILIES[family][0][:count])


def find_options(text: str) -> Run | None:
    found = _undoubled(tuple(_labels(_LABEL, text)), text)
    # Nearly always the only labels are the options' own, in order, and nothing needs weighing.
    plain = len(found) > 1 and all(
        (label.family, label.rank, label.punctuation) == ("letter", rank, found[0].punctuation)
        for rank, label in enumerate(found)
    )
    if plain and (run := _run(found, text)):
        return run
    by_family: dict[str, list[Label]] = {}
    for label in found:
        by_family.setdefault(label.family, []).append(label)
    runs = [run for labels in by_family.values() if (run := _best(labels, text))]
    letters = next((run for run in runs if run.lettered), None)
    if letters is None and not _broken(by_family.get("letter", []), text):
        letters = _bare_run(text)
    whole = [run for run in runs if not run.fault and not run.lettered]
    outer = [run for run in whole if not any(_inside(run, other) for other in whole)]
    # Items come first and the options that name them after; 甲乙丙 are options only if alone.
    last = max(outer, key=lambda run: (run.labels[0].family != "stem", run.start), default=None)
    if letters and not (last and _supersedes(last, letters)):
        return letters
    broken = _broken(by_family.get("letter", []), text) if letters is None else None
    return broken or last or next(iter(runs), None) or _broken(by_family.get("circled", []), text)


def are_parts(options: Sequence[str]) -> bool:
    """The numbered parts of a written question look like options, but each sets a task."""
    return sum(bool(_TASK.search(text) or has_blank(text)) for text in options) * 2 > len(options)


def _undoubled(labels: tuple[Label, ...], text: str) -> tuple[Label, ...]:
    """In `A. A.玉山 B. A.雪山` a list has been labelled once more, and the outer labels count."""
    pairs = list(zip(labels[::2], labels[1::2], strict=False))
    doubled = len(labels) == 2 * len(pairs) > 2 and all(
        (outer.family, inner.family, outer.rank) == ("letter", "letter", rank)
        and inner.rank in (0, rank)
        and not text[outer.end : inner.start].strip()
        for rank, (outer, inner) in enumerate(pairs)
    )
    return tuple(replace(outer, end=inner.end) for outer, inner in pairs) if doubled else labels


def _labels(pattern: re.Pattern[str], text: str) -> Iterator[Label]:
    for match in pattern.finditer(text):
        form = "letter" if match.lastgroup == "stop" else match.lastgroup or ""
        family, rank = LABELS[match[form]]
        start = match.start()
        spaced = start == 0 or text[start - 1] in _SPACE_BEFORE
        punctuation = match["stop"].replace("．", ".") if form == "letter" else form
        # A、B兩地 names two things and labels neither.
        listed = punctuation == "、" and re.match(_ANY, text[match.end() : match.end() + 1])
        if not (listed and not spaced and family == LABELS[listed[0]][0]):
            yield Label(start, match.end(), family, rank, punctuation, spaced)


def _best(labels: Sequence[Label], text: str) -> Run | None:
    starts = [index for index, label in enumerate(labels) if label.rank == 0][:_MOST_STARTS]
    attempts = {
        chosen
        for index in starts
        for mixed, ordered in ((False, True), (False, False), (True, True))
        if len(chosen := _follow(labels[index : index + _MOST_LABELS], mixed, ordered)) > 1
    }
    runs = [run for chosen in attempts if (run := _run(chosen, text))]
    best = max(runs, key=_merit, default=None)
    if best is None or not best.lettered or best.fault:
        return best
    for other in runs:
        apart = other.labels[-1].end <= best.start or best.labels[-1].end <= other.start
        alike = other.labels[0].punctuation == best.labels[0].punctuation
        if apart and alike and len(other.labels) > 2 and not other.fault:
            earlier, later = sorted((best, other), key=lambda run: run.start)
            if _names_items(later):
                return later
            return Run(earlier.labels, earlier.texts, _RUN_TOGETHER)
    return best


def _follow(labels: Sequence[Label], mixed: bool, ordered: bool) -> tuple[Label, ...]:
    first, chosen = labels[0], {0: labels[0]}
    for label in labels[1:]:
        alike = label.punctuation == first.punctuation
        if label.rank == 0 and alike and label.spaced and len(chosen) > 2:
            break
        wanted = label.rank == len(chosen) or (not ordered and label.rank < len(chosen) + 4)
        if wanted and label.rank not in chosen and (alike or (mixed and label.spaced)):
            chosen[label.rank] = label
    return tuple(chosen.values())


def _run(labels: tuple[Label, ...], text: str) -> Run | None:
    ends = [*(label.start for label in labels[1:]), len(text)]
    texts = tuple(text[label.end : end] for label, end in zip(labels, ends, strict=True))
    empty = sum(not each.strip(" \n\t\u3000、，,和與与及或。") for each in texts)
    if empty:
        pictured = empty >= len(texts) - 1 > 1 and labels[0].punctuation == "bracketed"
        return Run(labels, texts, _NO_TEXT) if pictured else None
    return Run(labels, texts, _missing(labels))


def _missing(labels: Sequence[Label]) -> Words:
    absent = set(range(len(labels))) - {label.rank for label in labels}
    if not absent:
        return NOTHING
    letter = LETTERS[min(absent)]
    return Words(f"the label of option {letter} is missing", f"找不到選項 {letter} 的標號")


def _merit(run: Run) -> tuple[int, ...]:
    uniform = len({label.punctuation for label in run.labels}) == 1
    spaced = sum(label.spaced for label in run.labels)
    ordered = all(a.rank < b.rank for a, b in pairwise(run.labels))
    return (
        len(run.labels),
        not run.fault,
        uniform,
        ordered,
        spaced,
        run.start,
        -run.labels[-1].start,
    )


def _broken(labels: Sequence[Label], text: str) -> Run | None:
    """Options whose first label is lost, which must not pass for a statement."""
    plain = [label for label in labels if label.punctuation in ("bracketed", "circled", ".")]
    if len(plain) < 2 or any(b.rank != a.rank + 1 for a, b in pairwise(plain)) or not plain[0].rank:
        return None
    return _run(tuple(plain), text)


def _bare_run(text: str) -> Run | None:
    """`A 北京 B 西安`, trusted only where the stem has clearly ended."""
    run = _best(list(_labels(_BARE_LABEL, text)), text)
    if run is None or run.fault or not run.start:
        return None
    ended = re.search(r"[？?：:)）\n\t]\s*\Z", text[max(0, run.start - 6) : run.start])
    return run if ended or len(run.labels) > 3 else None


def _inside(run: Run, other: Run) -> bool:
    return other.start < run.start <= other.labels[-1].end


def _supersedes(later: Run, letters: Run) -> bool:
    if later.start <= letters.labels[-1].end + 1 or later.labels[0].family == "stem":
        return False
    in_prose = sum(label.spaced for label in letters.labels) < 2 and len(letters.labels) < 3
    named = _names_items(later) and all(re.search("[A-L]", text) for text in later.texts)
    return in_prose or named or bool(letters.fault and letters.labels[0].punctuation == "、")


def _names_items(run: Run) -> bool:
    return all(_NAMES_ITEMS.fullmatch(text.strip()) for text in run.texts[:-1])
