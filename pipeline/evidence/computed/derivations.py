"""Every way to reach a quantity of the asked kind from the evidence and the question's numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from pipeline.evidence.computed import cues, scaling
from pipeline.evidence.computed.facts import Fact
from pipeline.evidence.computed.implied import EACH, LISTED, SPANNED
from pipeline.evidence.computed.operands import (
    COUNTABLE,
    SLIGHT,
    UNCALLED,
    UNLIKELY,
    Derivation,
    Operands,
)
from pipeline.evidence.computed.reckoning import Operation
from pipeline.text.quantities.quantity import AGO, MOMENTS, Dimension
from pipeline.text.quantities.units import DAYS_IN_YEAR

_STRETCHES = (Dimension.DURATION, Dimension.AGE)
_IN_YEARS = {
    Dimension.TIME: 1,
    Dimension.AGE: 1,
    Dimension.DAY: 1 / DAYS_IN_YEAR,
    Dimension.CLOCK: 1 / DAYS_IN_YEAR / 24,
}
_IMPLIED = {LISTED: Operation.COUNT, SPANNED: Operation.DIFFERENCE}


def derive(operands: Operands) -> list[Derivation]:
    """The best first."""
    if operands.asked.dimension in MOMENTS:
        ways = [_lookups, _shifts]
    else:
        ways = [_lookups, _spans, _differences, _sums, scaling.ratios]
        ways += [] if operands.stated else [scaling.products, scaling.parts]
    found = (derivation for way in ways for derivation in way(operands))
    return sorted(found, key=lambda derivation: -derivation.score)


def _lookups(operands: Operands) -> Iterator[Derivation]:
    asked, wording = operands.asked, operands.wording
    doubt = (
        UNLIKELY if cues.DIFFERS.search(wording) else UNCALLED * bool(cues.REMAINS.search(wording))
    )
    doubt *= asked.dimension not in MOMENTS
    for fact in operands.read:
        found = fact.quantity
        both_count = found.dimension in COUNTABLE and asked.dimension in COUNTABLE
        if (both_count or found.dimension is asked.dimension) and found.unit != EACH:
            both_people = found.dimension == asked.dimension == Dimension.PEOPLE
            unlike = UNCALLED * (both_count and not both_people and found.unit != asked.unit)
            operation = _IMPLIED.get(found.unit, Operation.VALUE)
            yield Derivation(found, operation, (fact,), fact.tie - doubt - unlike)
    # 民国57年是西元几年 converts what the question itself gives.
    for fact in () if operands.stated else operands.given:
        if fact.quantity.dimension is asked.dimension and fact.quantity.unit != asked.unit:
            yield Derivation(fact.quantity, Operation.VALUE, (fact,), fact.tie - UNCALLED)


def _shifts(operands: Operands) -> Iterator[Derivation]:
    """A date some time after or before another."""
    dimension = operands.asked.dimension
    backwards = bool(cues.BACKWARDS.search(operands.wording))
    is_called = bool(cues.SHIFTS.search(operands.wording))
    stretches = [fact for kind in _STRETCHES for fact in operands.of(kind)]
    for moment, stretch in product(operands.of(dimension), stretches):
        step = stretch.quantity.value / _IN_YEARS[dimension]
        is_given = is_called and stretch.ground is None
        if step >= 1 and stretch.quantity.unit != EACH and (is_given or not operands.stated):
            is_age = stretch.quantity.dimension is Dimension.AGE
            unasked = 0 if is_given else UNCALLED if is_age else UNLIKELY
            for sign in (1, -1):
                doubt = unasked + UNCALLED * ((sign < 0) != backwards)
                result = moment.quantity.value + sign * step
                yield operands.derived(result, Operation.SUM, (moment, stretch), doubt)


def _spans(operands: Operands) -> Iterator[Derivation]:
    """The time between two dates or two ages."""
    dimension, wording = operands.asked.dimension, operands.wording
    is_called = cues.DIFFERS.search(wording) or cues.SPANS.search(wording)
    doubt = UNLIKELY if cues.COMPARES_LENGTHS.search(wording) else SLIGHT if is_called else UNCALLED
    for kind, size in _IN_YEARS.items():
        if dimension in _STRETCHES and kind is not dimension:
            for pair in operands.groups(kind, 2):
                if gap := _gap(pair):
                    yield operands.derived(size * gap, Operation.DIFFERENCE, pair, doubt)


def _differences(operands: Operands) -> Iterator[Derivation]:
    dimension, wording = operands.asked.dimension, operands.wording
    remains = cues.REMAINS.search(wording)
    if remains or cues.DIFFERS.search(wording):
        # 早几年 is between two dates, and 多几年 between two lengths of time.
        of_dates = dimension is Dimension.DURATION and not cues.COMPARES_LENGTHS.search(wording)
        for pair in operands.groups(dimension, 2):
            if gap := _gap(pair):
                yield operands.derived(gap, Operation.DIFFERENCE, pair, UNCALLED * of_dates)
    if remains and dimension is Dimension.SHARE:
        for parts in operands.groups(dimension, 1, 2):
            yield operands.derived(1 - _total(parts), Operation.DIFFERENCE, parts, SLIGHT)
    for fact in operands.of(dimension) if cues.WIDTH.search(wording) else ():
        if width := fact.quantity.high - fact.quantity.low:
            yield operands.derived(width, Operation.DIFFERENCE, [fact], 0)


def _sums(operands: Operands) -> Iterator[Derivation]:
    if cues.ADDS.search(operands.wording):
        for parts in operands.groups(operands.asked.dimension, 2, 3, 4):
            yield operands.derived(_total(parts), Operation.SUM, parts, SLIGHT * len(parts))


def _gap(pair: Sequence[Fact]) -> float:
    first, second = (fact.quantity for fact in pair)
    gap = abs(first.value - second.value)
    turns_year = any(fact.ground and cues.NEXT_YEAR.search(fact.ground[1]) for fact in pair)
    if first.dimension is Dimension.DAY and turns_year:
        return DAYS_IN_YEAR - gap
    # There was no year 0.
    crosses = first.dimension is Dimension.TIME and first.value * second.value < 0
    return gap - (crosses and AGO not in (first.unit, second.unit))


def _total(parts: Sequence[Fact]) -> float:
    return sum(fact.quantity.value for fact in parts)
