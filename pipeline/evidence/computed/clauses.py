"""A text cut into clauses, and which of them each of its quantities speaks of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pipeline.text.aligned import aligned
from pipeline.text.folding import sentences
from pipeline.text.overlap import terms_of
from pipeline.text.quantities.quantity import MOMENTS, PERIOD, Dimension, Quantity
from pipeline.text.quantities.reading import quantities

LISTED = "、"
"""The unit of a count that comes from a list."""

_BREAK = re.compile(r"(?<!\d)[,:]|[,:](?!\d)|(?P<weak>[、和与及到至]|(?<=\)))")
_LIST = re.compile("(?:[^,:;。、]{1,14}、)+[^,:;。、]+(?:,(?:以及|还有)[^,:;。]+)?")
_LAST_ITEM = re.compile("(?<=[^、])(?:以?及|还有|[和与或])(?=[^、]+$)")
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


def key_of(quantity: Quantity) -> str:
    """A term that is the same for 民國34年 and 1945年."""
    return f"{quantity.dimension.name}:{quantity.low:.6g}"


@lru_cache(maxsize=1024)
def clauses_of(text: str) -> tuple[Clause, ...]:
    folded, found = aligned(text), quantities(text)
    clauses, offset = [], 0
    for number, sentence in enumerate(sentences(text)):
        end = offset + len(sentence)
        inside = [quantity for quantity in found if offset <= quantity.start < end]
        lists = list(_counts(folded, offset, end))
        for start, stop in _cuts(folded, offset, end, inside):
            own = [quantity for quantity in (*inside, *lists) if start <= quantity.start < stop]
            terms = terms_of(text[start:stop]).union(map(key_of, own))
            clauses.append(
                Clause(start, folded[start:stop], sentence.strip(), number, terms, tuple(own))
            )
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
        blocked = False
        for at in range(place + step, place + step * _FARTHEST, step):
            if not 0 <= at < len(clauses):
                break
            apart = abs(clauses[at].sentence_number - home.sentence_number)
            blocked = blocked or _has_rival(clauses[at], quantity)
            # The clauses after an earlier date are that date's.
            taken = blocked or (is_date and step == -1 and _is_governed(clauses, at, quantity))
            if not apart:
                closeness = (0.45 if step == -1 else 0.3) if taken else 0.9 if leads else 0.7
            else:
                closeness = 0.25 if taken or apart > 1 else 0.55 if leads else 0.4
            found.append((at, closeness * 0.98 ** abs(at - place)))
    return found


def _has_rival(clause: Clause, quantity: Quantity) -> bool:
    return any(
        other.dimension is quantity.dimension
        and other.low != quantity.low
        and (other.unit != PERIOD or quantity.unit == PERIOD)
        and (other.unit == LISTED) == (quantity.unit == LISTED)
        for other in clause.quantities
    )


def _is_governed(clauses: Sequence[Clause], at: int, quantity: Quantity) -> bool:
    number = clauses[at].sentence_number
    return any(
        clause.sentence_number == number and _has_rival(clause, quantity)
        for clause in clauses[max(0, at - _FARTHEST) : at]
    )


def _cuts(text: str, start: int, end: int, found: Sequence[Quantity]) -> Iterator[tuple[int, int]]:
    """Commas always cut. 、 and 和 cut only between two quantities that have words of their own."""
    marks = list(_BREAK.finditer(text, start, end))
    for mark in marks:
        if mark["weak"] is not None:
            limit = next(
                (m.start() for m in marks if m["weak"] is None and m.end() > mark.end()), end
            )
            before = [q for q in found if start <= q.start and q.end <= mark.start()]
            after = [q for q in found if mark.end() <= q.start < limit]
            if not before or not after or before[-1].dimension is not after[0].dimension:
                continue
            if before[-1].low == after[0].low or after[0].start - before[-1].end < 3:
                continue
        if start < mark.end() < end:
            yield start, mark.end()
            start = mark.end()
    yield start, end


def _counts(text: str, start: int, end: int) -> Iterator[Quantity]:
    for listing in _LIST.finditer(text, start, end):
        items = re.sub(r"\([^)]*\)", "", listing[0])
        count = items.count("、") + 1 + bool(_LAST_ITEM.search(items))
        at = listing.start()
        yield Quantity(Dimension.COUNT, count, count, unit=LISTED, number=count, start=at, end=at)
