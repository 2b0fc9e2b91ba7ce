"""A text cut into clauses, and which of them each of its quantities speaks of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pipeline.evidence.computed.implied import EACH, LISTED, implied, ranges
from pipeline.text.aligned import aligned
from pipeline.text.folding import sentences
from pipeline.text.overlap import terms_of
from pipeline.text.quantities.quantity import MOMENTS, PERIOD, Dimension, Quantity
from pipeline.text.quantities.reading import quantities

_BREAK = re.compile(r"(?<!\d)[,:]|[,:](?!\d)|\||(?P<weak>[、和与及到至]|(?<=\)))")
_BEFORE_A_DATE = re.compile("[并又]?(?:[于在到至]|直到)?")
_BEGINNING, _ENDING = "出生 诞生 开始 起始", "去世 逝世 过世 辞世 死亡 结束 终止 灭亡"
LIFE_WORDS = frozenset(f"{_BEGINNING} {_ENDING}".split())
_SHORTEST_LIFE = 15
_FARTHEST = 12


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    folded: str
    sentence: str
    """As written."""
    sentence_number: int
    terms: frozenset[str]
    """With the key of each of its quantities."""
    quantities: tuple[Quantity, ...]
    is_aside: bool = False
    """Its dates are someone's life, as in 某人（1836～1896）, and say nothing of other clauses."""


def key_of(quantity: Quantity) -> str:
    """A term that is the same for 民國34年 and 1945年."""
    return f"{quantity.dimension.name}:{quantity.low:.6g}"


@lru_cache(maxsize=512)
def clauses_of(text: str) -> tuple[Clause, ...]:
    """A clause with a range of years comes twice: once for each end, with words for that end."""
    folded, found = aligned(text), quantities(text)
    clauses: list[Clause] = []
    offset = 0
    header: list[str] = []
    for number, sentence in enumerate(sentences(text)):
        end = offset + len(sentence)
        stated = [quantity for quantity in found if offset <= quantity.start < end]
        if sentence.startswith("|") and not header:
            header = sentence.split("|")
        every = [*stated, *implied(folded, offset, end, stated)]
        for start, stop in _cuts(folded, offset, end, stated):
            own = tuple(quantity for quantity in every if start <= quantity.start < stop)
            terms = terms_of(text[start:stop]).union(key_of(one) for one in own if one in stated)
            # A table's cell speaks of what its column is headed with.
            column = text.count("|", text.rfind("\n", 0, start) + 1, start)
            terms = terms.union(*map(terms_of, header[column : column + 1]))
            terms |= _subject_left_out(folded, offset, start, stated)
            clause = Clause(start, folded[start:stop], sentence.strip(), number, terms, own)
            clauses += _by_end(clause, folded)
        offset = end
    return tuple(clauses)


def reach(clauses: Sequence[Clause], place: int, quantity: Quantity) -> list[tuple[int, float]]:
    """The clauses near a quantity, each with how surely the quantity speaks of it.

    A date governs what follows it, and an amount describes what went before, in both cases as far
    as the next quantity of its kind.
    """
    home = clauses[place]
    is_date = quantity.dimension in MOMENTS
    found = [(place, 1.0)]
    for step in (-1, 1):
        leads = (step == 1) == is_date
        blocked = home.is_aside
        for at in range(place + step, place + step * _FARTHEST, step):
            if not 0 <= at < len(clauses):
                break
            if clauses[at].start == home.start:
                continue
            apart = abs(clauses[at].sentence_number - home.sentence_number)
            blocked = blocked or _has_rival(clauses[at], quantity)
            # The clauses after an earlier date are that date's.
            taken = blocked or (is_date and step == -1 and _is_governed(clauses, at, quantity))
            if not apart:
                closeness = (0.45 if step == -1 else 0.3) if taken else 0.9 if leads else 0.7
            else:
                closeness = 0.25 if taken or apart > 1 else 0.6 if leads else 0.4
            found.append((at, closeness * 0.98 ** abs(at - place)))
    return found


def _subject_left_out(
    text: str, sentence: int, clause: int, stated: Sequence[Quantity]
) -> frozenset[str]:
    """In 大圳于1920年动工,1930年完工, the clause that opens with a later date is of 大圳 too."""
    dates = [one.start for one in stated if one.dimension is Dimension.TIME]
    if not any(at >= clause and _BEFORE_A_DATE.fullmatch(text, clause, at) for at in dates[1:]):
        return frozenset()
    opening = text[sentence : dates[0]]
    return frozenset() if opening.endswith("(") else terms_of(opening.partition(",")[0])


def _has_rival(clause: Clause, quantity: Quantity) -> bool:
    return not clause.is_aside and any(
        other.dimension is quantity.dimension
        and other.low != quantity.low
        and (other.unit not in (PERIOD, LISTED, EACH) or other.unit == quantity.unit)
        for other in clause.quantities
    )


def _is_governed(clauses: Sequence[Clause], at: int, quantity: Quantity) -> bool:
    number = clauses[at].sentence_number
    return any(
        clause.sentence_number == number and _has_rival(clause, quantity)
        for clause in clauses[max(0, at - _FARTHEST) : at]
    )


def _by_end(clause: Clause, text: str) -> list[Clause]:
    for first, last in ranges(text, clause.quantities):
        if first.dimension is Dimension.TIME:
            is_aside = text.endswith("(", 0, first.start) and last.low - first.low > _SHORTEST_LIFE
            return [
                replace(
                    clause,
                    terms=clause.terms | terms_of(words.replace(" ", "、")),
                    quantities=tuple(one for one in clause.quantities if one is not other),
                    is_aside=is_aside,
                )
                for words, other in ((_BEGINNING, last), (_ENDING, first))
            ]
    return [clause]


def _cuts(text: str, start: int, end: int, found: Sequence[Quantity]) -> Iterator[tuple[int, int]]:
    """Commas always cut. 、 and 和 cut only between two quantities that have words of their own."""
    marks = list(_BREAK.finditer(text, start, end))
    for mark in marks:
        if mark["weak"] is not None:
            later = (one.start() for one in marks if one["weak"] is None and one.end() > mark.end())
            limit = next(later, end)
            before = [one for one in found if start <= one.start and one.end <= mark.start()]
            after = [one for one in found if mark.end() <= one.start < limit]
            closes_dates = before and not mark["weak"] and len(before) > 1
            if not (
                closes_dates or (before and after and _stand_apart(before[-1], after[0], text))
            ):
                continue
        if start < mark.end() < end:
            yield start, mark.end()
            start = mark.end()
    yield start, end


def _stand_apart(first: Quantity, second: Quantity, text: str) -> bool:
    rivals = first.dimension is second.dimension and first.low != second.low
    return rivals and second.start - first.end > 2 and not any(ranges(text, [first, second]))
