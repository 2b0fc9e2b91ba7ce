"""Options and questions that repeat each other. The work grows in step with the bank."""

from __future__ import annotations

import re
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

from pipeline.checking import marking
from pipeline.checking.records import Finding, Quote, Remark
from pipeline.checking.spelling import essence, likeness
from pipeline.exams.blanks import BLANK
from pipeline.exams.draft import SHOWN_PICTURE
from pipeline.planning.catch_all import Role, role_of
from pipeline.records import LETTERS, Flag, Item, Question, QuestionType
from pipeline.text.folding import grams
from pipeline.text.quantities.numerals import NUMERAL, value_of
from pipeline.words import Words

# The chances that an editor acts on each. Banks keep variants of a question on purpose.
_SAME_OPTIONS, _LIKE_OPTIONS = 0.9, 0.5
_COPY, _ORIGINAL, _VARIANT, _KEYS_DIFFER = 0.5, 0.05, 0.03, 0.5
# How alike two stems must be. The more the rest of the questions agrees, the less.
_STATEMENTS_ALIKE, _STEMS_ALIKE, _STEMS_ALIKE_OVER_SAME_OPTIONS = 0.7, 0.6, 0.45
# A question is filed under its rarest terms, and meets only the latest few filed under each.
_FILED_UNDER, _LATEST, _COMPARED = 8, 16, 4
_NUMBER = re.compile(NUMERAL)
_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_PARTICLES = re.compile("(?<=.)[的了之]")


@dataclass(frozen=True, slots=True)
class _Print:
    """A question as it is compared, whatever the order of its options."""

    passage: str
    stem: str
    options: tuple[str, ...]
    keyed: tuple[str, ...] | None
    """The text of the key."""
    unspoken: object
    """Tells apart two questions whose words are the same."""


def repeated_options(question: Question) -> Iterator[Remark]:
    spelt = {
        letter: text
        for letter, option in zip(LETTERS, question.options, strict=False)
        if SHOWN_PICTURE not in option and (text := essence(option) or option.strip())
    }
    loose = {letter: _loosely(text) for letter, text in spelt.items()}
    for a, b in combinations(spelt, 2):
        one, other = question.bracketed(a), question.bracketed(b)
        if spelt[a] == spelt[b]:
            words = Words(
                f"Options {one} and {other} are the same.", f"選項 {one} 與 {other} 相同。"
            )
            yield Remark(Finding.DUPLICATE_OPTIONS, words, doubt=_SAME_OPTIONS)
        elif loose[a] == loose[b]:
            words = Words(
                f"Options {one} and {other} say the same in nearly the same words.",
                f"選項 {one} 與 {other} 只有寫法略有不同。",
            )
            yield Remark(Finding.DUPLICATE_OPTIONS, words, doubt=_LIKE_OPTIONS)


def repeated_questions(items: Sequence[Item]) -> dict[int, Remark]:
    """A remark for each question that has a twin, by its place in `items`."""
    prints = list(map(_print, items))
    copies: defaultdict[object, list[int]] = defaultdict(list)
    for at, one in enumerate(prints):
        copies[one.passage, one.stem, one.options, one.unspoken].append(at)
    found: dict[int, Remark] = {}
    for first, *later in copies.values():
        for at in later:
            differ = len({prints[at].keyed, prints[first].keyed} - {None}) > 1
            found[at] = _copy_of(items[first], differ, _COPY)
            if differ or first not in found:
                found[first] = _copy_of(items[at], differ, _ORIGINAL)
    kin: defaultdict[object, list[int]] = defaultdict(list)
    for first, *_ in copies.values():
        kin[_family(items[first], prints[first])].append(first)
    for family in kin.values():
        for earlier, at in _variants(family, prints) if len(family) > 1 else ():
            found.setdefault(at, _variant_of(items[earlier]))
            found.setdefault(earlier, _variant_of(items[at]))
    return found


def _loosely(text: str) -> str:
    """三百公尺 is 300公尺, and 政府的政策 is 政府政策."""
    return _PARTICLES.sub("", _NUMBER.sub(lambda number: f"<{value_of(number[0])}>", text))


def _print(item: Item) -> _Print:
    question = item.question
    options = [essence(option) or option for option in question.options]
    keyed = None
    if item.key:
        letters = sorted(set("".join(item.key.accepted)))
        texts = (options[LETTERS.index(letter)] for letter in letters)
        keyed = tuple(sorted(texts if options else map(essence, item.key.accepted)))
    # The questions of one sentence with several blanks differ only in where their blank is.
    fills = question.type is QuestionType.FILL_IN
    stem = essence(question.stem.replace(BLANK, "□") if fills else question.stem)
    # A picture that we were not given may be any picture, and a cloze with no stem any gap.
    unknown = not stem or any(SHOWN_PICTURE in text for text in (question.stem, *question.options))
    unspoken = question.figures or (question.id if unknown else None)
    return _Print(essence(question.passage), stem, tuple(sorted(options)), keyed, unspoken)


def _family(item: Item, one: _Print) -> object:
    """What variants of a question share: they ask about the same numbers, for the same answer."""
    question = item.question
    telling = one.keyed and all(role_of(text) is Role.ORDINARY for text in one.keyed)
    answer = one.keyed if telling else (one.keyed, one.options)
    pictured = one.stem if Flag.NEEDS_FIGURE in question.flags else None
    statement = question.type is QuestionType.TRUE_FALSE
    return statement, one.passage, one.unspoken, pictured, answer, *_DIGITS.findall(one.stem)


def _variants(family: Sequence[int], prints: Sequence[_Print]) -> Iterator[tuple[int, int]]:
    """Each question with an earlier one whose stem is nearly its own, if there is any."""
    terms = {at: tuple(dict.fromkeys(map(sys.intern, grams(prints[at].stem)))) for at in family}
    holders = Counter(chain.from_iterable(terms.values()))
    filed: defaultdict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_LATEST))
    for at, own in terms.items():
        shared = (term for term in own if holders[term] > 1)
        rarest = sorted(shared, key=lambda term: (holders[term], term))[:_FILED_UNDER]
        met, mine = Counter(chain.from_iterable(filed[term] for term in rarest)), set(own)
        for other, _ in met.most_common(_COMPARED):
            if likeness(mine, set(terms[other])) >= _least_likeness(prints[at], prints[other]):
                yield other, at
                break
        for term in rarest:
            filed[term].append(at)


def _least_likeness(one: _Print, other: _Print) -> float:
    if not one.options:
        return _STATEMENTS_ALIKE
    return _STEMS_ALIKE_OVER_SAME_OPTIONS if one.options == other.options else _STEMS_ALIKE


def _copy_of(twin: Item, keys_differ: bool, doubt: float) -> Remark:
    name = twin.question.id
    if keys_differ:
        words = Words(
            f"Question {name} is the same, and has another key.",
            f"與第 {name} 題相同，解答卻不一樣。",
        )
        return Remark(Finding.DUPLICATE_QUESTION, words, doubt=_KEYS_DIFFER)
    words = Words(f"Question {name} is the same.", f"與第 {name} 題相同。")
    return Remark(Finding.DUPLICATE_QUESTION, words, doubt=doubt)


def _variant_of(twin: Item) -> Remark:
    name = twin.question.id
    return Remark(
        Finding.DUPLICATE_QUESTION,
        Words(f"Question {name} asks nearly the same.", f"與第 {name} 題幾乎相同。"),
        (Quote(Words(f"Question {name}", f"第 {name} 題"), marking.plain(twin.question.stem)),),
        _VARIANT,
    )
