"""Every way to reach a quantity of the asked kind from the evidence and the question's numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product

from pipeline.evidence.computed import cues
from pipeline.evidence.computed.facts import Digest, Fact, given_facts, subject_terms
from pipeline.evidence.computed.implied import EACH, LISTED, SPANNED, TERMS
from pipeline.evidence.computed.reckoning import Operation
from pipeline.text.aligned import aligned
from pipeline.text.quantities.quantity import AGO, MOMENTS, PERIOD, Bound, Dimension, Quantity
from pipeline.text.quantities.units import DAYS_IN_YEAR

COUNTABLE = (Dimension.COUNT, Dimension.PEOPLE, Dimension.NUMBER)
_STRETCHES = (Dimension.DURATION, Dimension.AGE)
_IN_YEARS = {
    Dimension.TIME: 1,
    Dimension.AGE: 1,
    Dimension.DAY: 1 / DAYS_IN_YEAR,
    Dimension.CLOCK: 1 / DAYS_IN_YEAR / 24,
}
_MOST_OPERANDS = 8
# What a derivation loses as the question's wording calls for it less.
_SLIGHT, _UNCALLED, _UNLIKELY = 0.03, 0.1, 0.25


@dataclass(frozen=True, slots=True)
class Derivation:
    result: Quantity
    operation: Operation
    operands: tuple[Fact, ...]
    score: float
    """How much of the question its operands account for, less any doubt about the operation."""


def derive(text: str, asked: Quantity, digest: Digest, stated: bool) -> list[Derivation]:
    """Best first. `asked` is an option, or, if `stated`, the quantity of `text` to be checked."""
    search = _Search(text, asked, digest, stated)
    if asked.dimension in MOMENTS:
        found = [*search.lookups(), *search.shifts()]
    else:
        found = [*search.lookups(), *search.differences(), *search.sums(), *search.ratios()]
        found += () if stated else [*search.products(), *search.parts()]
    return sorted(found, key=lambda derivation: -derivation.score)


class _Search:
    def __init__(self, text: str, asked: Quantity, digest: Digest, stated: bool) -> None:
        self._wording, self._asked, self._stated = aligned(text), asked, stated
        subject = digest.weigh(subject_terms(text, asked if stated else None))
        self._given = [
            fact for fact in given_facts(text, subject) if not (stated and fact.quantity == asked)
        ]
        self._facts = digest.facts(subject)
        if asked.dimension is Dimension.NUMBER:
            self._facts += [_as_number(fact) for fact in self._facts if _has_unit(fact.quantity)]
            self._facts.sort(key=lambda fact: -fact.tie)
        self._differs = bool(cues.DIFFERS.search(self._wording))

    def lookups(self) -> Iterator[Derivation]:
        asked = self._asked
        doubt = _UNLIKELY * (self._differs and asked.dimension not in MOMENTS)
        for fact in self._facts:
            found = fact.quantity
            alike = found.dimension in COUNTABLE and asked.dimension in COUNTABLE
            if (alike or found.dimension is asked.dimension) and found.unit != EACH:
                is_other = alike and found.unit != asked.unit
                is_other &= not found.dimension == asked.dimension == Dimension.PEOPLE
                operation = {LISTED: Operation.COUNT, SPANNED: Operation.DIFFERENCE}.get(
                    found.unit, Operation.VALUE
                )
                yield Derivation(found, operation, (fact,), fact.tie - doubt - _UNCALLED * is_other)
        # 民国57年是西元几年 converts what the question itself gives.
        for fact in () if self._stated else self._given:
            if fact.quantity.dimension is asked.dimension and fact.quantity.unit != asked.unit:
                yield Derivation(fact.quantity, Operation.VALUE, (fact,), fact.tie - _UNCALLED)

    def shifts(self) -> Iterator[Derivation]:
        """A date some time after or before another."""
        dimension = self._asked.dimension
        backwards = bool(cues.BACKWARDS.search(self._wording))
        is_called = bool(cues.SHIFTS.search(self._wording))
        stretches = [fact for kind in _STRETCHES for fact in self._operands(kind)]
        for moment, stretch in product(self._operands(dimension), stretches):
            step = stretch.quantity.value / _IN_YEARS[dimension]
            is_given = is_called and stretch.ground is None
            if step >= 1 and stretch.quantity.unit != EACH and (is_given or not self._stated):
                for sign in (1, -1):
                    doubt = (0 if is_given else _UNLIKELY) + _UNCALLED * ((sign < 0) != backwards)
                    result = moment.quantity.value + sign * step
                    yield self._derived(result, Operation.SUM, (moment, stretch), doubt)

    def differences(self) -> Iterator[Derivation]:
        dimension = self._asked.dimension
        of_lengths = bool(cues.COMPARES_LENGTHS.search(self._wording))
        if dimension in _STRETCHES:
            is_called = self._differs or cues.SPANS.search(self._wording)
            doubt = _UNLIKELY if of_lengths else _SLIGHT if is_called else _UNCALLED
            for kind, size in _IN_YEARS.items():
                for pair in () if kind is dimension else self._groups(kind, [2]):
                    if gap := _gap(pair):
                        yield self._derived(size * gap, Operation.DIFFERENCE, pair, doubt)
        if self._differs:
            doubt = _UNCALLED * (dimension is Dimension.DURATION and not of_lengths)
            for pair in self._groups(dimension, [2]):
                if gap := _gap(pair):
                    yield self._derived(gap, Operation.DIFFERENCE, pair, doubt)
        if dimension is Dimension.SHARE and cues.REMAINS.search(self._wording):
            for parts in self._groups(dimension, [1, 2]):
                yield self._derived(1 - _total(parts), Operation.DIFFERENCE, parts, _SLIGHT)

    def sums(self) -> Iterator[Derivation]:
        if cues.ADDS.search(self._wording):
            for parts in self._groups(self._asked.dimension, [2, 3, 4]):
                yield self._derived(_total(parts), Operation.SUM, parts, _SLIGHT * len(parts))

    def ratios(self) -> Iterator[Derivation]:
        dimension = self._asked.dimension
        is_share = dimension is Dimension.SHARE and bool(cues.SHARES.search(self._wording))
        if is_share or dimension is Dimension.MULTIPLE:
            kinds = [kind for kind in Dimension if kind not in (*MOMENTS, dimension)]
            for a, b in (pair for kind in kinds for pair in permutations(self._operands(kind), 2)):
                ratio = a.quantity.value / b.quantity.value
                if ratio != 1 and (ratio < 1) == is_share:
                    yield self._derived(ratio, Operation.RATIO, (a, b), _UNCALLED)

    def products(self) -> Iterator[Derivation]:
        """What a number of the question comes to, at a rate or a share that the evidence gives."""
        dimension = self._asked.dimension
        for given in self._given:
            kind, value = given.quantity.dimension, given.quantity.value
            if kind in MOMENTS:
                continue
            scales = value != 1 and kind in (*COUNTABLE, Dimension.SHARE, Dimension.MULTIPLE)
            factors = self._operands(dimension) if scales else []
            factors += self._operands(Dimension.SHARE) if kind is dimension else []
            for fact in factors:
                if fact is not given:
                    result = value * fact.quantity.value
                    yield self._derived(result, Operation.PRODUCT, (fact, given), 1.5 * _UNCALLED)
            for each in self._operands(kind):
                if each is not given:
                    yield from self._at_rate(given, each)

    def parts(self) -> Iterator[Derivation]:
        """An amount times a share or a number of terms, where one passage gives both."""
        factors = self._operands(Dimension.SHARE)
        if cues.UTMOST.search(self._wording):
            factors += [one for one in self._facts if one.quantity.unit == TERMS]
        for whole, factor in product(self._operands(self._asked.dimension), factors):
            if whole.ground and factor.ground and whole.ground[0] == factor.ground[0]:
                result = whole.quantity.value * factor.quantity.value
                doubt = _UNCALLED * (factor.quantity.unit != TERMS)
                yield self._derived(result, Operation.PRODUCT, (whole, factor), doubt)

    def _at_rate(self, given: Fact, each: Fact) -> Iterator[Derivation]:
        """每1000公尺降6度: how often `each` goes into what is given, and what that comes to."""
        dimension = self._asked.dimension
        times = given.quantity.value / each.quantity.value
        if dimension in COUNTABLE and each.quantity.unit != EACH:
            yield self._derived(times, Operation.RATIO, (each, given), 2 * _UNCALLED)
        bases = [one for one in self._given if one.quantity.dimension is dimension]
        for fact in self._operands(dimension):
            if fact.ground == each.ground and fact not in (each, given):
                change, operands = times * fact.quantity.value, (fact, each, given)
                yield self._derived(change, Operation.PRODUCT, operands, _SLIGHT)
                for base, sign in product(bases, (-1, 1)):
                    if base not in operands:
                        result = base.quantity.value + sign * change
                        yield self._derived(result, Operation.PRODUCT, (*operands, base), _SLIGHT)

    def _operands(self, dimension: Dimension) -> list[Fact]:
        return [
            fact
            for fact in (*self._given, *self._facts)
            if fact.quantity.dimension is dimension and fact.quantity.value
            if fact.quantity.unit != PERIOD
        ][:_MOST_OPERANDS]

    def _groups(self, dimension: Dimension, sizes: Sequence[int]) -> Iterator[tuple[Fact, ...]]:
        operands = [fact for fact in self._operands(dimension) if fact.quantity.unit != EACH]
        return (group for size in sizes for group in combinations(operands, size))

    def _derived(
        self, value: float, operation: Operation, operands: tuple[Fact, ...], doubt: float
    ) -> Derivation:
        together = sum(map(max, zip(*(fact.cover for fact in operands), strict=True)))
        # An operand that the question never mentions must not ride on the others.
        read = [fact.tie for fact in operands if fact.ground] or [together]
        doubt += _SLIGHT * sum(fact.quantity.unit == LISTED for fact in operands)
        score = 0.75 * together + 0.3 * min(read) - doubt
        rough = operation is Operation.RATIO or any(_is_rough(one.quantity) for one in operands)
        bound = Bound.ABOUT if rough else Bound.EXACT
        result = replace(self._asked, low=value, high=value, bound=bound, number=0)
        return Derivation(result, operation, operands, score)


def _has_unit(quantity: Quantity) -> bool:
    return quantity.dimension is not Dimension.NUMBER and quantity.unit not in (PERIOD, EACH)


def _as_number(fact: Fact) -> Fact:
    number = fact.quantity.number
    return replace(fact, quantity=Quantity(Dimension.NUMBER, number, number, number=number))


def _is_rough(quantity: Quantity) -> bool:
    loose = quantity.bound is not Bound.EXACT and not quantity.is_open
    return loose or quantity.low < quantity.high or quantity.unit == AGO


def _gap(pair: Sequence[Fact]) -> float:
    first, second = (fact.quantity for fact in pair)
    # There was no year 0.
    crosses = first.dimension is Dimension.TIME and first.value * second.value < 0
    return abs(first.value - second.value) - (crosses and AGO not in (first.unit, second.unit))


def _total(parts: Sequence[Fact]) -> float:
    return sum(fact.quantity.value for fact in parts)
