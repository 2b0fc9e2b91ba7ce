"""Questions whose options name listed items: 甲、臺南 乙、基隆 丙、屏東 (A)甲乙 (B)僅丙."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pipeline.planning.catch_all import Role, role_of
from pipeline.records import Question
from pipeline.text.folding import HAN, mend


@dataclass(frozen=True, slots=True)
class Combination:
    stem: str
    """The stem without its item list."""
    items: tuple[str, ...]
    choices: tuple[tuple[int, ...], ...]
    """For each option, the places in `items` (from 0) that it names, in the option's order."""
    ordered: bool
    """The options are sequences of the items, not sets."""


@dataclass(frozen=True)
class _Numbering:
    """One way to label items, with the spellings of it that a paper may mix."""

    spellings: tuple[str, ...]
    bare: str
    """Where a label with no bracket or mark, written as {0}, still opens an item."""

    @cached_property
    def places(self) -> dict[str, int]:
        return {label: place for row in self.spellings for place, label in enumerate(row)}

    @cached_property
    def marker(self) -> re.Pattern[str]:
        label = f"([{''.join(self.spellings)}])"
        bracketed = f"[(（\\[【〔] ?{label} ?[)）\\]】〕]{_MARK}?"
        marked = f"(?<![A-Za-z0-9]){label}{_LABELLED}?[說说]?{_MARK}"
        return re.compile(f"{bracketed}|{marked}|{self.bare.format(label)}")


_LABELLED = "(?:同[學学]|[生地國国區区項项])"
_MARK = "[、:：.．)）]"
_ANYWHERE = "{0}"
# 甲 and the letters also occur in prose (甲午, 甲、乙兩地, A型), so they need a break before them.
_AFTER_BREAK = r"(?<![^\s。；;？?：:]){0}"
_BEFORE_HAN = f"(?<![A-Za-z]){{0}}(?= ?[{HAN}\u2e80-\u2fdf])"
_NUMBERINGS = (
    _Numbering(("甲乙丙丁戊己庚辛壬癸",), _AFTER_BREAK + f"(?!{_LABELLED})"),
    _Numbering(("①②③④⑤⑥⑦⑧⑨⑩", "➀➁➂➃➄➅➆➇➈➉", "❶❷❸❹❺❻❼❽❾❿", "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽", "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑"), _ANYWHERE),
    _Numbering(("\ue129\ue12a\ue12b\ue12c\ue12d\ue12e",), _ANYWHERE),  # in 考選部 PDFs
    _Numbering(("ㄅㄆㄇㄈㄉㄊㄋㄌ",), _ANYWHERE),
    _Numbering(("ⅠⅡⅢⅣⅤⅥⅦⅧ", "ⅰⅱⅲⅳⅴⅵⅶⅷ"), _ANYWHERE),
    _Numbering(("㈠㈡㈢㈣㈤㈥㈦㈧", "㊀㊁㊂㊃㊄㊅㊆㊇"), _ANYWHERE),
    _Numbering(("abcdefgh", "ａｂｃｄｅｆｇｈ"), _BEFORE_HAN),
    _Numbering(("ABCDEFGH", "ＡＢＣＤＥＦＧＨ"), _AFTER_BREAK + "(?= )"),
    _Numbering(("123456789", "１２３４５６７８９"), _AFTER_BREAK + "(?= )"),
)
# Everything that an option may hold beside its labels.
_FILLER = re.compile(
    r"[^\w\ue129-\ue12e㈠-㈧]|[僅仅只唯]有?|以?及|[和與与跟]|[二兩两三四五][者項项]|[皆都均]|正[確确]|[是對对可]|而已"
    # A dash, as OCR and typists give it.
    "|(?<=[①-⑩])一(?=[①-⑩])"
    f"|{_LABELLED}"
)
_ARROW = re.compile("[→⇒➔➝>＞<＜]")
_ORDER_WORD = re.compile("[順顺]序|排[列序]|依[序次]|先[後后]|[過过流]程|步[驟骤]")
_ASKS = re.compile(
    "[請请][問问依將将按選选]|以上|上[述列]|其中|下列|哪|何者|[順顺]序|排[列序]|先[後后]|正[確确]的"
)
_HARD_STOP = re.compile(r"[。？?！!；;]|\n")
_SOFT_STOP = re.compile(r"[，,\s]")
_TRIM = " \t\r\n\u3000、，,；;。.：:"


def read_combination(question: Question) -> Combination | None:
    """Expand the options into the items that they name; None for any other question."""
    roles = [role_of(option) for option in question.options]
    labels = [
        _FILLER.sub("", mend(option))
        for option, role in zip(question.options, roles, strict=True)
        if role is Role.ORDINARY
    ]
    # Options that are only 1, 2, 3 count things; they do not name them.
    if len(labels) < 2 or not all(labels) or _are_counts(question.options, labels):
        return None
    numbering = next((n for n in _NUMBERINGS if set("".join(labels)) <= n.places.keys()), None)
    if numbering is None:
        return None
    named = [tuple(numbering.places[label] for label in option) for option in labels]
    if any(len(set(choice)) < len(choice) for choice in named):
        return None

    needed = max(2, 1 + max(map(max, named)))
    if listed := _find_list(question.stem, numbering, needed):
        items, stem = listed
    elif listed := _find_list(question.passage, numbering, needed):
        items, stem = listed[0], question.stem
    else:
        return None
    fixed = {Role.ALL: tuple(range(len(items))), Role.NONE: ()}
    ordinary = iter(named)
    choices = tuple(fixed[role] if role in fixed else next(ordinary) for role in roles)
    return Combination(stem, items, choices, _is_ordered(stem, question.options, named))


def _are_counts(options: Sequence[str], labels: Sequence[str]) -> bool:
    return all(len(label) == 1 for label in labels) and options[0].strip().isdecimal()


def _is_ordered(stem: str, options: Sequence[str], named: Sequence[tuple[int, ...]]) -> bool:
    if any(_ARROW.search(option) for option in options):
        return True
    if len(set(map(frozenset, named))) < len(set(named)):
        return True
    return any(list(choice) != sorted(choice) for choice in named) and bool(
        _ORDER_WORD.search(stem)
    )


def _find_list(text: str, numbering: _Numbering, needed: int) -> tuple[tuple[str, ...], str] | None:
    """The last list of at least `needed` items, and the text without it."""
    found = None
    for run, limit in _runs(text, numbering):
        if len(run) < needed:
            continue
        spans = [text[one.end() : following.start()] for one, following in pairwise(run)]
        last = _last_item(text[run[-1].end() : limit], spans)
        items = tuple(" ".join(span.strip(_TRIM).split()) for span in (*spans, last))
        # 图中①、②、③三地 names places on a figure and lists nothing.
        if all(item and item not in "和與与及或" for item in items):
            found = items, run[0].start(), run[-1].end() + len(last)
    if found is None:
        return None
    items, start, end = found
    before, after = text[:start].rstrip(), text[end:].lstrip(_TRIM).rstrip()
    if not after.strip("？?") and before.endswith(("？", "?")):
        after = ""
    joint = "，" if after and before[-1:].isalnum() else ""
    return items, before + joint + after


def _runs(text: str, numbering: _Numbering) -> Iterator[tuple[list[re.Match[str]], int]]:
    """Each run of markers that counts up from the first label, and where the next run starts."""
    run: list[re.Match[str]] = []
    for marker in numbering.marker.finditer(text):
        place = numbering.places[marker[marker.lastindex or 0]]
        if place == 0:
            yield run, marker.start()
            run = [marker]
        elif place == len(run):
            run.append(marker)
    yield run, len(text)


def _last_item(rest: str, earlier: Sequence[str]) -> str:
    """No marker ends the last item: it ends with its sentence, or where the question resumes."""
    start = len(rest) - len(rest.lstrip())
    stop = _HARD_STOP.search(rest, start)
    end = stop.start() if stop else len(rest)
    pauses = [pause.start() for pause in _SOFT_STOP.finditer(rest, start, end)]
    if asks := _ASKS.search(rest, pauses[0] if pauses else end, end):
        if not any(_SOFT_STOP.search(span.strip(_TRIM)) for span in earlier):
            return rest[: pauses[0]]
        return rest[: max(pause for pause in pauses if pause < asks.start())]
    return rest[:end]
