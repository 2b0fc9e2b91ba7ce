"""Quantities that a sentence implies without a number: a list's length, a span's, a rate's unit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pipeline.text.quantities.amounts import TO
from pipeline.text.quantities.numerals import NUMERAL, value_of
from pipeline.text.quantities.quantity import PERIOD, Dimension, Quantity
from pipeline.text.quantities.units import DAYS_IN_YEAR, UNIT, UNITS

LISTED, SPANNED, EACH, TERMS = "、", "~", "每", "连任"
"""The unit of each kind. 连任一次 implies two terms of office."""

_LIST = re.compile("(?:[^,:;。、]{1,14}、)+[^,:;。、]+(?:,(?:以及|还有)[^,:;。]+)?")
_LAST_ITEM = re.compile("(?<=[^、])(?:以?及|还有|[和与或])(?=[^、]+$)")
_UNTIL = re.compile(
    f"(?:[初中底起间,]*(?:开始)?,?一?直?{TO}|(?:开始|出现|建立|兴起),[至到]?)(?:[隔次翌]年的?)?"
)
_REELECTED = re.compile(f"连任({NUMERAL})[次届]")
_EACH = re.compile(f"每({UNIT}|月)")


def implied(text: str, start: int, end: int, stated: Sequence[Quantity]) -> Iterator[Quantity]:
    """Those of the sentence between these offsets of the folded text."""
    for listing in _LIST.finditer(text, start, end):
        items = re.sub(r"\([^)]*\)", "", listing[0])
        count = items.count("、") + 1 + bool(_LAST_ITEM.search(items))
        yield _at(listing.start(), Dimension.COUNT, count, LISTED)
    for rate in _EACH.finditer(text, start, end):
        yield _at(rate.start(), *UNITS["个月" if rate[1] == "月" else rate[1]], EACH)
    for again in _REELECTED.finditer(text, start, end):
        yield _at(again.start(), Dimension.MULTIPLE, value_of(again[1]) + 1, TERMS)
    for first, last in ranges(text, stated):
        if first.dimension is Dimension.TIME:
            yield _at(first.start, Dimension.DURATION, last.value - first.value, SPANNED)
        elif first.low < first.high:
            # 十月到隔年四月 takes in both months, but 六月中 only half of its own.
            months = (last.number - first.number) % 12 + (text[first.end] != "中")
            yield _at(first.start, Dimension.DURATION, months / 12, SPANNED)
        else:
            length = (last.low - first.low) % DAYS_IN_YEAR + 1
            yield _at(first.start, Dimension.DURATION, length / DAYS_IN_YEAR, SPANNED)


def ranges(text: str, stated: Sequence[Quantity]) -> Iterator[tuple[Quantity, Quantity]]:
    """The two ends of each stretch such as 1624至1662年."""
    for dimension in (Dimension.TIME, Dimension.DAY):
        dates = [one for one in stated if one.dimension is dimension and one.unit != PERIOD]
        for first, last in pairwise(dates):
            if _UNTIL.fullmatch(text, first.end, last.start):
                yield first, last


def _at(offset: int, dimension: Dimension, value: float, unit: str) -> Quantity:
    return Quantity(dimension, value, value, unit=unit, number=value, start=offset, end=offset)
